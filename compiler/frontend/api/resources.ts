// What a program has claimed of the brick, from which its set-up code is made.
import type { ts } from "ts-morph";
import type { SensorType } from "../../bytecode/machine.js";
import type { Operand, Variable } from "../../ir/ir.js";
import type { Argument, Value } from "../values.js";

export type SensorKind = Exclude<keyof typeof SensorType, "none">;

export interface DeclaredTask {
  name?: string;
  readonly body: Argument;
  readonly site: ts.Node;
}

export interface DeclaredShared {
  readonly variable: Variable;
  readonly initial: Operand;
}

export class Resources {
  /** A bit for each output that the program drives. */
  outputs: number = 0;
  /** By input, counting from 0. */
  readonly sensors = new Map<number, SensorKind>();
  /** Task 1 onward. */
  readonly tasks: DeclaredTask[] = [];
  readonly shared = new Map<Value, DeclaredShared>();
  datalogSize: number | undefined;
  readsMessages: boolean = false;
  /** How many variables had been made when the main task first started another. */
  variablesAtFirstStart: number = Number.POSITIVE_INFINITY;
}
