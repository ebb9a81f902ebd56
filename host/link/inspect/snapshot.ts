// What a brick's inputs, outputs, variables and tasks are at about one moment. Looking changes nothing on it.

import {
  MAX_POWER,
  nameOf,
  OUTPUT_NAMES,
  OutputMode,
  SensorType,
  Source,
  wrap16,
} from "../../../compiler/bytecode/machine.js";
import { MAX_SLOPE, SensorMode, STATUS_FORWARD_BIT } from "../../../compiler/bytecode/settings.js";
import type { ShownValue } from "../../../compiler/bytecode/value-type.js";
import { NEXT_INSTRUCTION_ADDRESSES, VARIABLES_ADDRESSES } from "../../protocol/ram.js";
import type { ConnectedBrick } from "../connected-brick.js";
import { readWords } from "../memory.js";
import { hasStarted, type Identified, variablesOf } from "./identify.js";
import { positionIn, type TaskLine, taskLines } from "./task-lines.js";
import { type CodeLocation, isUnset, nameAmong, shownValueOf } from "./variable-values.js";

const INPUTS: readonly number[] = [0, 1, 2];
/** Reading this many words of memory takes as long as one poll. */
const WORDS_PER_POLL = 5;

export interface InputReading {
  readonly input: number;
  readonly type: string;
  readonly mode: string;
  readonly raw: number;
  readonly value: number;
}

export interface Snapshot {
  readonly slot: number;
  readonly inputs: readonly InputReading[];
  /** A, B and C, such as `forward 7` or `brake`. */
  readonly outputs: readonly string[];
  /** With a program: false if it is known not to be the one last started. Then nothing more is told of it. */
  readonly started?: boolean;
  /** Null for one that has no value yet. */
  readonly variables: Readonly<Record<string, ShownValue | null>>;
  /** The variables that have no place in which a host can read them. */
  readonly optimisedAway: readonly string[];
  /** Empty on firmware 0309, which cannot tell. */
  readonly tasks: readonly TaskLine[];
}

export class Inspector {
  /** An input's type and mode seldom change, so each snapshot asks for those of one. */
  private readonly settings: { type: number; mode: number }[] = [];
  private count: number = 0;
  private firstSlot: number | undefined;

  constructor(
    private readonly brick: ConnectedBrick,
    private readonly identified: Identified | undefined,
    private readonly signal?: AbortSignal,
  ) {}

  async snapshot(): Promise<Snapshot> {
    const slot = await this.brick.slots.selected({ signal: this.signal });
    this.firstSlot ??= slot;
    const inputs: InputReading[] = [];
    for (const input of INPUTS) inputs.push(await this.input(input));
    const outputs: string[] = [];
    for (const output of OUTPUT_NAMES.keys())
      outputs.push(describeStatus(await this.poll(Source.outputStatus, output)));
    this.count++;
    const { brick, identified, signal } = this;
    const isCurrent =
      identified && slot === this.firstSlot && (await hasStarted(brick, identified.program, { signal }));
    const named = isCurrent ? variablesOf(identified) : [];
    // A task that is past a declaration now will still be when the variables are read.
    const positions = isCurrent ? await this.positions(identified) : [];
    const running = positions.filter((it) => it !== undefined);
    return {
      slot,
      inputs,
      outputs,
      started: isCurrent,
      variables: isCurrent ? await this.values(identified, running) : {},
      optimisedAway: named
        .filter((it) => it.place === undefined && it.constant === undefined)
        .map((it) => nameAmong(named, it)),
      tasks: isCurrent && positions.length > 0 ? taskLines(identified.program, positions) : [],
    };
  }

  /** The tasks run on between two requests, so only a place that holds nothing else can be trusted. */
  private async values(identified: Identified, running: readonly CodeLocation[]): Promise<Snapshot["variables"]> {
    const named = variablesOf(identified);
    const places = named.flatMap(({ place }) => place ?? []);
    const words = await this.variables(places);
    const entries = named.flatMap((variable): [string, ShownValue | null][] => {
      const value = variable.place === undefined ? variable.constant : words[places.indexOf(variable.place)];
      if (value === undefined) return [];
      const shown = isUnset(variable, running) ? undefined : shownValueOf(identified.program, variable, value);
      return [[nameAmong(named, variable), shown ?? null]];
    });
    return Object.fromEntries(entries);
  }

  private async input(input: number): Promise<InputReading> {
    if (!this.settings[input] || this.count % INPUTS.length === input) {
      this.settings[input] = {
        type: await this.poll(Source.sensorType, input),
        mode: (await this.poll(Source.sensorMode, input)) & ~MAX_SLOPE,
      };
    }
    const { type, mode } = this.settings[input];
    const raw = await this.poll(Source.sensorRaw, input);
    const value = mode === SensorMode.raw ? raw : await this.poll(Source.sensorValue, input);
    return { input: input + 1, type: nameOf(SensorType, type), mode: nameOf(SensorMode, mode), raw, value };
  }

  private async variables(places: readonly number[]): Promise<number[]> {
    const first = Math.min(...places);
    const last = Math.max(...places);
    if (this.brick.target === "rcx2" && places.length > 1 && last - first < (places.length - 1) * WORDS_PER_POLL) {
      const words = await this.readWords(VARIABLES_ADDRESSES[this.brick.firmware] + 2 * first, last - first + 1);
      return places.map((place) => wrap16(words[place - first]));
    }
    const values: number[] = [];
    for (const place of places) values.push(await this.poll(Source.variable, place));
    return values;
  }

  private async positions(identified: Identified): Promise<(CodeLocation | undefined)[]> {
    if (this.brick.target !== "rcx2" || !identified.stored || identified.program.sourceMap.length === 0) return [];
    const { program, stored } = identified;
    const count = 1 + Math.max(...program.chunks.map(({ kind, number }) => (kind === "task" ? number : 0)));
    const words = await this.readWords(NEXT_INSTRUCTION_ADDRESSES, count);
    return Array.from({ length: count }, (_, task) => positionIn(stored, task, words[task]));
  }

  private readWords(address: number, count: number): Promise<number[]> {
    return readWords(this.brick.link, address, count, { signal: this.signal });
  }

  private poll(source: number, argument: number): Promise<number> {
    return this.brick.link.poll(source, argument, { signal: this.signal });
  }
}

function describeStatus(status: number): string {
  if (status & OutputMode.on) return `${status & STATUS_FORWARD_BIT ? "forward" : "reverse"} ${status & MAX_POWER}`;
  return status & OutputMode.brake ? "brake" : "coast";
}
