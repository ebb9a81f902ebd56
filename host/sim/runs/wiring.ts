// Where what a program takes to be on the brick's inputs and outputs is not what the world has there.
import { OUTPUT_NAMES, SensorType } from "../../../compiler/bytecode/machine.js";
import { SensorMode } from "../../../compiler/bytecode/settings.js";
import type { Input } from "../brick/inputs.js";
import type { Machine } from "../brick/machine.js";
import { isRunning } from "../brick/outputs.js";
import type { Body } from "../physics/body.js";

const READ_KINDS = ["touch", "light", "rotation", "temperature"] as const;

/** It watches the brick and not the source, so it serves for an image too. */
export class WiringCheck {
  private readonly driven = new Set<number>();
  private wasRunning: boolean = true;

  constructor(
    private readonly machine: Machine,
    private readonly body: Body,
    /** As a message names it. */
    private readonly robot: string,
  ) {}

  /** Driving by hand, with no program running, does not count. */
  sample(): void {
    const { machine, wasRunning } = this;
    this.wasRunning = machine.isRunning;
    if (!wasRunning && !this.wasRunning) return;
    for (const [output, drive] of machine.drives.entries()) if (isRunning(drive)) this.driven.add(output);
  }

  /** `overridden` are the inputs, from 0, that are held at a level, so that their sensors do not matter. */
  warnings(overridden: readonly number[] = []): string[] {
    const ofInputs = this.machine.inputs.flatMap((input, number) =>
      overridden.includes(number) ? [] : this.inputWarnings(input, number),
    );
    return [...ofInputs, ...this.outputWarnings()];
  }

  private inputWarnings({ type, mode }: Input, number: number): string[] {
    const { mounted } = this.body;
    const wanted = READ_KINDS.find((kind) => SensorType[kind] === type);
    const present = mounted.filter(({ input }) => input === number).map(({ kind }) => kind);
    if (!wanted || present.some((kind) => kind === wanted)) return [];
    // The firmware has no type for a range sensor. One that needs power is set up as a light sensor that is read raw.
    if (present.includes("range") && wanted === "light" && mode === SensorMode.raw) return [];
    const has = present.map((kind) => `a ${kind} sensor`).join(" and ") || "nothing";
    const spare = mounted.flatMap(({ kind, input }) =>
      kind === wanted && input !== undefined && this.machine.inputs[input].type !== type ? [input + 1] : [],
    );
    // Nothing in the program's bytes tells which wheel it means.
    const whichWheel = wanted === "rotation" ? ", with the wheel that it counts: left or right" : "";
    const inWorld = `give the robot { kind: ${wanted}, input: ${number + 1} } in its sensors${whichWheel}`;
    const fix =
      wanted === "temperature"
        ? "A world has no temperature, so run the program without one"
        : `${spare.length > 0 ? `Read input ${spare.join(" or ")}` : "Change the program"}, or ${inWorld}`;
    return [`The program reads a ${wanted} sensor on input ${number + 1}, where ${this.robot} has ${has}. ${fix}.`];
  }

  /** A third motor beside both wheels is an arm or the like, and no mistake. */
  private outputWarnings(): string[] {
    const wheels = [this.body.left.output, this.body.right.output];
    const stray = [...this.driven].find((output) => !wheels.includes(output));
    const idle = wheels.filter((output) => !this.driven.has(output));
    if (stray === undefined || idle.length === 0) return [];
    const [left, right] = wheels.map((output) => OUTPUT_NAMES[output]);
    const [newLeft, newRight] = wheels.map((output) => OUTPUT_NAMES[output === idle[0] ? stray : output]);
    const unused = idle.map((output) => OUTPUT_NAMES[output]).join(" or ");
    return [
      `The program drives output ${OUTPUT_NAMES[stray]} and never ${unused}, but ${this.robot} has its wheels on ${left} and ${right}. ` +
        `Drive ${left} and ${right}, or give the robot wheels: { left: ${newLeft}, right: ${newRight} }.`,
    ];
  }
}
