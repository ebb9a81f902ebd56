// An instruction as text for people.
import { isBranch } from "./encoding.js";
import {
  Access,
  ALL_OUTPUTS,
  nameOf,
  OUTPUT_NAMES,
  OutputDirection,
  OutputMode,
  SensorType,
  Source,
  TestRelation,
  TICK_MS,
} from "./machine.js";
import { type Instruction, type OpName, specOf } from "./opcodes.js";
import { EventInput, EventType, MAX_SLOPE, SensorMode } from "./settings.js";

/** Is asked about every variable, task and sub that an instruction mentions. */
export type Namer = (kind: "variable" | "task" | "sub", number: number) => string | undefined;

type Table = Readonly<Record<string, number>>;

const OF_AN_INPUT: readonly number[] = [
  Source.sensorValue,
  Source.sensorType,
  Source.sensorMode,
  Source.sensorRaw,
  Source.sensorBoolean,
];
const OF_AN_OUTPUT: readonly number[] = [Source.outputStatus, Source.globalOutputStatus];
/** Their argument is the number of a variable. */
const THROUGH_A_VARIABLE: readonly number[] = [
  Source.counter,
  Source.datalogTypeIndirect,
  Source.datalogValueIndirect,
  Source.datalogByteIndirect,
];
const TOP_TWO_BITS = 0xc0;

const bits = (byte: number): string => `0x${byte.toString(16).padStart(2, "0")}`;
const input = (index: number): string => `input ${index + 1}`;
const duration = (ticks: number): string => `${ticks * TICK_MS} ms`;

function outputs(mask: number): string {
  if (mask === 0 || mask > ALL_OUTPUTS) return bits(mask);
  return OUTPUT_NAMES.filter((_, index) => mask & (1 << index)).join("+");
}

/** The four resources that a program may define for itself have no names, and are shown as bits. */
function resources(mask: number): string {
  const names = (["A", "B", "C", "sound"] as const).filter((name) => mask & Access[name]);
  const others = names.reduce((rest, name) => rest & ~Access[name], mask);
  return [...names, ...(others !== 0 || mask === 0 ? [bits(others)] : [])].join("+");
}

function outputSetting(byte: number, table: Table): string {
  const setting = byte & TOP_TWO_BITS;
  return Object.values(table).includes(setting) ? `${outputs(byte - setting)} ${nameOf(table, setting)}` : bits(byte);
}

function eventInput(number: number): string {
  if (number < EventInput.timers) return input(number);
  if (number < EventInput.message) return `timer(${number - EventInput.timers})`;
  return number === EventInput.message ? "message" : `counter(${number - EventInput.counters})`;
}

function value(source: number, argument: number, name: Namer): string {
  const variable = (): string => `${name("variable", argument) ?? "var"}[${argument}]`;
  if (source === Source.constant) return String(argument);
  if (source === Source.variable) return variable();
  if (source === Source.indirect) return `var[${variable()}]`;
  if (!Object.values<number>(Source).includes(source)) return `source${source}(${argument})`;
  const label = nameOf(Source, source);
  if (THROUGH_A_VARIABLE.includes(source)) return `${label}(${variable()})`;
  if (OF_AN_INPUT.includes(source)) return `${label}(${input(argument)})`;
  return `${label}(${(OF_AN_OUTPUT.includes(source) && OUTPUT_NAMES[argument]) || argument})`;
}

/** The operands of the instructions whose fields do not say what they mean. */
function specialOperands(op: OpName, args: readonly number[], name: Namer): string[] | undefined {
  const [first, second, third] = args;
  const numbered = (kind: "task" | "sub"): string[] => {
    const known = name(kind, first);
    return [known ? `${first} (${known})` : String(first)];
  };
  switch (op) {
    case "test":
    case "testFar": {
      const relation = nameOf(TestRelation, first & TOP_TWO_BITS);
      const left = value(first & ~TOP_TWO_BITS, third, name);
      const right = value(second, args[3], name);
      return [`${left} ${relation} ${right}`, `@${args[4]}`];
    }
    case "setOutput":
    case "setGlobalOutput":
      return [outputSetting(first, OutputMode)];
    case "setDirection":
    case "setGlobalDirection":
      return [outputSetting(first, OutputDirection)];
    case "setPower":
    case "setMaxPower":
      return [outputs(first), value(second, third, name)];
    case "acquire":
      return [resources(first), `@${second}`];
    case "setSensorType":
      return [input(first), nameOf(SensorType, second)];
    case "setSensorMode": {
      const slope = second & MAX_SLOPE;
      return [input(first), nameOf(SensorMode, second - slope), ...(slope ? [`slope ${slope}`] : [])];
    }
    case "clearSensor":
      return [input(first)];
    case "setEvent":
      return [String(first), eventInput(second), nameOf(EventType, third)];
    case "incrementCounter":
    case "decrementCounter":
    case "clearCounter":
      return [value(Source.variable, first, name)];
    case "wait":
      return [first === Source.constant ? duration(second) : `${value(first, second, name)} x ${duration(1)}`];
    case "playTone":
      return [`${first} Hz`, duration(second)];
    case "playVariableTone":
      return [`${value(Source.variable, first, name)} Hz`, duration(second)];
    case "call":
      return numbered("sub");
    case "startTask":
    case "stopTask":
      return numbered("task");
    default:
      return undefined;
  }
}

export function formatInstruction({ op, args }: Instruction, name: Namer): string {
  const { fields } = specOf(op);
  const operands =
    specialOperands(op, args, name) ??
    fields.flatMap((field, index): string[] => {
      if (fields[index - 1] === "source") return [];
      if (field === "source") return [value(args[index], args[index + 1], name)];
      if (field === "variable") return [value(Source.variable, args[index], name)];
      if (field === "bits") return [bits(args[index])];
      return [isBranch(field) ? `@${args[index]}` : String(args[index])];
    });
  return `${op} ${operands.join(", ")}`.trimEnd();
}
