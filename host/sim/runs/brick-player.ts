import { FINGERPRINT_VARIABLE, fingerprintOf, type Program } from "../../../compiler/bytecode/program.js";
import type { Machine } from "../brick/machine.js";
import type { Engine } from "../engine.js";
import { type FailedCheck, watchRuntimeChecks } from "../runtime-checks.js";

/** A program that is running on a robot's brick. */
export class BrickPlayer {
  readonly machine: Machine;
  readonly failedChecks: readonly FailedCheck[];
  /** Until the program has published its names, its variables hold nothing of its own. */
  private isPublished: boolean = false;

  constructor(
    private readonly engine: Engine,
    number: number,
    readonly program: Program,
    private readonly given: Readonly<Record<string, number>> = {},
  ) {
    this.machine = engine.bricks[number].run(program.chunks);
    this.failedChecks = watchRuntimeChecks(this.machine, program);
    this.giveSharedValues();
  }

  /** For a program that has just been started. It gets the world's values once it has set its own first ones. */
  giveSharedValues(): void {
    const { engine, program, given } = this;
    if (program.shared.length === 0) return;
    const { variables } = this.machine;
    const fingerprint = fingerprintOf(program.shared);
    variables[FINGERPRINT_VARIABLE] = 0;
    this.isPublished = false;
    const writeOncePublished = (): void => {
      if (variables[FINGERPRINT_VARIABLE] !== fingerprint) return;
      for (const [name, value] of Object.entries(given)) variables[program.shared.indexOf(name)] = value;
      this.isPublished = true;
      engine.watchers.delete(writeOncePublished);
    };
    engine.watchers.add(writeOncePublished);
  }

  get hasEnded(): boolean {
    return !this.machine.isRunning;
  }

  get shared(): Record<string, number> {
    const names = this.isPublished ? this.program.shared : [];
    return Object.fromEntries(names.map((name, variable) => [name, this.machine.variables[variable]]));
  }
}
