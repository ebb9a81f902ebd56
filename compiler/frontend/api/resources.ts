// What a program has claimed of the brick, from which its set-up code is made.

import type { ts } from "ts-morph";
import type { Piece } from "../../bytecode/console.js";
import type { SensorType } from "../../bytecode/machine.js";
import type { SensorModeName } from "../../bytecode/settings.js";
import type { Effect, Guard, Operand, Range, Variable } from "../../ir/ir.js";
import type { Argument, Value } from "../values/values.js";

export interface InputSetting {
  /** What an error calls this kind of sensor. */
  readonly name: string;
  readonly type: keyof typeof SensorType;
  readonly mode: SensorModeName;
  readonly slope: number;
  readonly counts: boolean;
}

/** Something whose level an event can watch. */
export interface EventSource {
  /** A sensor's input, counting from 0, or a timer. */
  readonly input: number | Variable;
  readonly levels: Range;
}

export interface DeclaredTask {
  name?: string;
  readonly body: Argument;
  readonly site: ts.Node;
  isStarted?: boolean;
  mayBeRestarted?: boolean;
  /** It may be stopped or started afresh while it runs. */
  mayBeCut?: boolean;
}

/** A call of `console.log`. For each of its values, `digits` has the decimals that `toFixed` asks for. */
export interface DeclaredLine {
  readonly pieces: readonly Piece[];
  readonly digits: readonly (number | undefined)[];
}

export interface DeclaredShared {
  readonly variable: Variable;
  readonly initial: Operand;
}

export class Resources {
  /** A bit for each output that the program drives. */
  outputs: number = 0;
  /** It switches a motor on without setting its direction. */
  keepsDirections: boolean = false;
  /** A bit for each output that it sets limits on. */
  limitedOutputs: number = 0;
  /** Each with the bits of its outputs. */
  readonly motors = new Map<Value, number>();
  /** By input, counting from 0. */
  readonly sensors = new Map<number, InputSetting>();
  readonly eventSources = new Map<Value, EventSource>();
  /** The sensors in boolean mode, each with its input. */
  readonly buttons = new Map<Value, number>();
  /** The touch sensors that share an input with a light sensor. */
  readonly stackedButtons = new Set<Value>();
  /** Each with its bit. */
  readonly events = new Map<Value, number>();
  readonly eventSetUp: Effect[] = [];
  /** The kind of region that is around the present code. */
  openRegion: Guard["op"] | undefined;
  /** The variables that the LCD follows, by the number of decimals. */
  readonly displayed = new Map<number, Variable>();
  usesDisplay: boolean = false;
  usesSound: boolean = false;
  /** Task 1 onward. */
  readonly tasks: DeclaredTask[] = [];
  readonly shared = new Map<Value, DeclaredShared>();
  datalogSize: number | undefined;
  /** The keys of the objects that are added to the datalog. */
  readonly sampleKeys = new Set<string>();
  readonly lines: DeclaredLine[] = [];
  /** A line of `console.log` has reached a task, so the console makes the datalog. */
  prints: boolean = false;
  readsMessages: boolean = false;
  /** How many variables had been made when the main task first started another. */
  variablesAtFirstStart: number = Number.POSITIVE_INFINITY;
}
