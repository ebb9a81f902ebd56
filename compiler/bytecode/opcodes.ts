// The one description of the instruction set. The assembler, the disassembler, the link and the virtual brick read it.
import { DATALOG_ENTRY_BYTES, type Target } from "./machine.js";

/** Branch offsets count from their own first byte. `near` and `far` are sign and magnitude. */
export type BranchField = "near" | "far" | "forward8" | "forward16" | "relative16";
/** A `source` is followed by its argument, except in a test, which has both sources first. */
export type Field = "byte" | "bits" | "variable" | "source" | "word" | "signed" | BranchField;

/** Where a firmware obeys an opcode: in stored code, as a request over infrared, or both. */
type Use = "program" | "request" | "both" | "absent";

export interface OpSpec extends Readonly<Record<Target, Use>> {
  readonly code: number;
  readonly fields: readonly Field[];
  /** The bytes after the reply's opcode: 0 by default, `none` if no reply comes, or the counts that the arguments allow. */
  readonly reply?: number | "none" | ((args: readonly number[]) => number[]);
  /** For a branch, the opcode that the assembler takes when this one does not reach. */
  readonly far?: string;
  /** It assigns its variable without reading it first. */
  readonly overwrites?: true;
  /** It plays a sound, which muting silences. */
  readonly audible?: true;
  /** An output's override would show in it, or any override in other code that it lets run. */
  readonly showsOverrides?: true;
  /** It would spoil a download, erase something or move the robot, so a block's data must not spell it. */
  readonly harmful?: true;
  /** It is not idempotent, so `raw` must not have it executed twice. */
  readonly cumulative?: true;
  /** The brick executes it even if its opcode byte repeats the last request's. */
  readonly uncached?: true;
  /** A brick with no firmware answers it too. */
  readonly rom?: true;
}

const EVERYWHERE = { rcx1: "both", rcx2: "both" } as const;
const PROGRAM = { rcx1: "program", rcx2: "program" } as const;
const REQUEST = { rcx1: "request", rcx2: "request" } as const;
const RCX2 = { rcx1: "absent", rcx2: "both" } as const;
const RCX2_PROGRAM = { rcx1: "absent", rcx2: "program" } as const;

const ASSIGNMENT = ["variable", "source", "signed"] as const;
const CONDITION = ["bits", "byte", "signed", "byte"] as const;
const KEY = ["byte", "byte", "byte", "byte", "byte"] as const;
/** A range that is not in the datalog gets an empty reply. */
const DATALOG_REPLY = ([, count]: readonly number[]): number[] => [count * DATALOG_ENTRY_BYTES, 0];
const MEMORY_REPLY = ([, count]: readonly number[]): number[] => [count];

export const OPS = {
  set: { code: 0x14, fields: ASSIGNMENT, ...EVERYWHERE, overwrites: true },
  add: { code: 0x24, fields: ASSIGNMENT, ...EVERYWHERE, cumulative: true },
  subtract: { code: 0x34, fields: ASSIGNMENT, ...EVERYWHERE, cumulative: true },
  divide: { code: 0x44, fields: ASSIGNMENT, ...EVERYWHERE, cumulative: true },
  multiply: { code: 0x54, fields: ASSIGNMENT, ...EVERYWHERE, cumulative: true },
  sign: { code: 0x64, fields: ASSIGNMENT, ...EVERYWHERE, overwrites: true },
  abs: { code: 0x74, fields: ASSIGNMENT, ...EVERYWHERE, overwrites: true },
  and: { code: 0x84, fields: ASSIGNMENT, ...EVERYWHERE },
  or: { code: 0x94, fields: ASSIGNMENT, ...EVERYWHERE },
  setSource: { code: 0x05, fields: ["source", "byte", "source", "signed"], ...RCX2, harmful: true },

  jump: { code: 0x27, fields: ["near"], ...PROGRAM, far: "jumpFar" },
  jumpFar: { code: 0x72, fields: ["far"], ...PROGRAM },
  test: { code: 0x85, fields: [...CONDITION, "forward8"], ...PROGRAM, far: "testFar" },
  testFar: { code: 0x95, fields: [...CONDITION, "relative16"], ...PROGRAM },
  pushCounter: { code: 0x82, fields: ["source", "byte"], ...PROGRAM },
  countDown: { code: 0x37, fields: ["forward8"], ...PROGRAM, far: "countDownFar" },
  countDownFar: { code: 0x92, fields: ["forward16"], ...PROGRAM },
  decrementJump: { code: 0xf2, fields: ["variable", "near"], ...RCX2_PROGRAM, far: "decrementJumpFar" },
  decrementJumpFar: { code: 0xf3, fields: ["variable", "far"], ...RCX2_PROGRAM },
  call: { code: 0x17, fields: ["byte"], ...PROGRAM, showsOverrides: true },
  return: { code: 0xf6, fields: [], ...PROGRAM, showsOverrides: true },
  wait: { code: 0x43, fields: ["source", "signed"], ...PROGRAM },
  startTask: { code: 0x71, fields: ["byte"], ...EVERYWHERE, showsOverrides: true, harmful: true, cumulative: true },
  stopTask: { code: 0x81, fields: ["byte"], ...EVERYWHERE, showsOverrides: true },
  stopAllTasks: { code: 0x50, fields: [], ...EVERYWHERE, showsOverrides: true },
  selectSlot: { code: 0x91, fields: ["byte"], ...EVERYWHERE, harmful: true },

  setOutput: { code: 0x21, fields: ["bits"], ...EVERYWHERE, showsOverrides: true, harmful: true },
  setDirection: { code: 0xe1, fields: ["bits"], ...EVERYWHERE, cumulative: true },
  setPower: { code: 0x13, fields: ["bits", "source", "byte"], ...EVERYWHERE },
  setGlobalOutput: { code: 0x67, fields: ["bits"], ...RCX2 },
  setGlobalDirection: { code: 0x77, fields: ["bits"], ...RCX2, cumulative: true },
  setMaxPower: { code: 0xa3, fields: ["bits", "source", "byte"], ...RCX2 },
  setSensorType: { code: 0x32, fields: ["byte", "byte"], ...EVERYWHERE },
  setSensorMode: { code: 0x42, fields: ["byte", "bits"], ...EVERYWHERE },
  clearSensor: { code: 0xd1, fields: ["byte"], ...EVERYWHERE },
  clearTimer: { code: 0xa1, fields: ["byte"], ...EVERYWHERE },
  setWatch: { code: 0x22, fields: ["byte", "byte"], ...EVERYWHERE },

  playSound: { code: 0x51, fields: ["byte"], ...EVERYWHERE, audible: true, cumulative: true },
  playTone: { code: 0x23, fields: ["word", "byte"], ...EVERYWHERE, audible: true, cumulative: true },
  playVariableTone: { code: 0x02, fields: ["variable", "byte"], ...RCX2, audible: true, cumulative: true },
  clearSounds: { code: 0x80, fields: [], ...RCX2 },
  mute: { code: 0xd0, fields: [], ...RCX2 },
  unmute: { code: 0xe0, fields: [], ...RCX2 },
  selectView: { code: 0x33, fields: ["source", "signed"], ...EVERYWHERE },
  display: { code: 0xe5, fields: ["byte", "byte", "source", "signed"], ...RCX2 },
  createDatalog: { code: 0x52, fields: ["word"], reply: 1, ...EVERYWHERE, harmful: true },
  log: { code: 0x62, fields: ["source", "byte"], reply: 1, ...EVERYWHERE, cumulative: true },

  setEvent: { code: 0x93, fields: ["byte", "byte", "byte"], ...RCX2 },
  clearEvents: { code: 0x06, fields: [], ...RCX2 },
  calibrateEvent: { code: 0x04, fields: ["byte", "byte", "byte", "byte"], ...RCX2 },
  fireEvents: { code: 0x03, fields: ["source", "signed"], ...RCX2, cumulative: true },
  monitor: { code: 0xb4, fields: ["source", "signed", "near"], ...RCX2_PROGRAM, far: "monitorFar" },
  monitorFar: { code: 0xb5, fields: ["source", "signed", "far"], ...RCX2_PROGRAM },
  endMonitor: { code: 0xb0, fields: [], ...RCX2_PROGRAM },
  incrementCounter: { code: 0x97, fields: ["byte"], ...RCX2, cumulative: true },
  decrementCounter: { code: 0xa7, fields: ["byte"], ...RCX2, cumulative: true },
  clearCounter: { code: 0xb7, fields: ["byte"], ...RCX2 },
  acquire: { code: 0x73, fields: ["bits", "far"], ...RCX2_PROGRAM, far: "acquire" },
  release: { code: 0xa0, fields: [], ...RCX2_PROGRAM },
  setPriority: { code: 0xd7, fields: ["byte"], ...RCX2_PROGRAM },

  sendMessage: { code: 0xb2, fields: ["source", "byte"], ...PROGRAM },
  setMessage: { code: 0xf7, fields: ["byte"], reply: "none", ...EVERYWHERE, uncached: true },
  clearMessage: { code: 0x90, fields: [], rcx1: "program", rcx2: "both" },
  sendUart: { code: 0xc2, fields: ["byte", "byte"], reply: "none", ...RCX2 },
  remote: { code: 0xd2, fields: ["bits", "bits"], reply: "none", ...REQUEST, harmful: true, uncached: true },
  setRange: { code: 0x31, fields: ["byte"], ...EVERYWHERE, harmful: true },
  setIdleTime: { code: 0xb1, fields: ["byte"], ...EVERYWHERE },
  powerOff: { code: 0x60, fields: [], ...EVERYWHERE, harmful: true },
  ping: { code: 0x10, fields: [], rcx1: "request", rcx2: "both", rom: true },

  poll: { code: 0x12, fields: ["source", "byte"], reply: 2, ...REQUEST },
  versions: { code: 0x15, fields: KEY, reply: 8, ...REQUEST, rom: true },
  battery: { code: 0x30, fields: [], reply: 2, ...REQUEST },
  memoryMap: { code: 0x20, fields: [], reply: 188, ...REQUEST },
  readMemory: { code: 0x63, fields: ["word", "byte"], reply: MEMORY_REPLY, rcx1: "absent", rcx2: "request" },
  readDatalog: { code: 0xa4, fields: ["word", "word"], reply: DATALOG_REPLY, ...REQUEST },
  deleteTasks: { code: 0x40, fields: [], ...REQUEST, harmful: true },
  deleteTask: { code: 0x61, fields: ["byte"], ...REQUEST, harmful: true },
  deleteSubs: { code: 0x70, fields: [], ...REQUEST, harmful: true },
  deleteSub: { code: 0xc1, fields: ["byte"], ...REQUEST, harmful: true },
  beginTask: { code: 0x25, fields: ["byte", "word", "word"], reply: 1, ...REQUEST, harmful: true },
  beginSub: { code: 0x35, fields: ["byte", "word", "word"], reply: 1, ...REQUEST, harmful: true },
  /** Sequence number and length; the data and its sum follow. */
  block: { code: 0x45, fields: ["word", "word"], reply: 1, ...REQUEST, rom: true },
  deleteFirmware: { code: 0x65, fields: KEY, ...REQUEST, rom: true },
  beginFirmware: { code: 0x75, fields: ["word", "word", "byte"], reply: 1, ...REQUEST, harmful: true, rom: true },
  unlockFirmware: { code: 0xa5, fields: KEY, reply: 25, ...REQUEST, rom: true },
} as const satisfies Record<string, OpSpec>;

export type OpName = keyof typeof OPS;
/** The opcodes whose rows have these columns. */
export type OpsWith<Columns> = { [Op in OpName]: (typeof OPS)[Op] extends Columns ? Op : never }[OpName];

type Numbers<Fields> = { readonly [Index in keyof Fields]: number };
/** One number for each field of an opcode. */
export type Args<Op extends OpName> = Numbers<(typeof OPS)[Op]["fields"]>;

/** A branch field holds its target's address in the chunk, not the offset. */
export interface Instruction {
  readonly op: OpName;
  readonly args: readonly number[];
}

export function instruction<Op extends OpName>(op: Op, ...args: Args<Op> & readonly number[]): Instruction {
  return { op, args };
}

export function specOf(op: OpName): OpSpec {
  return OPS[op];
}

const OP_NAMES = Object.keys(OPS) as OpName[];
const NAMES_BY_CODE: ReadonlyMap<number, OpName> = new Map(OP_NAMES.map((name) => [OPS[name].code, name]));

export function opNamed(code: number): OpName | undefined {
  return NAMES_BY_CODE.get(code);
}

export function isObeyed(op: OpName, target: Target, use: "program" | "request"): boolean {
  return OPS[op][target] === "both" || OPS[op][target] === use;
}

/** The lengths that the payload of a request's reply may have. Empty if no reply comes. */
export function replyLengthsOf({ op, args }: Instruction): number[] {
  const { reply = 0 } = specOf(op);
  if (reply === "none") return [];
  return typeof reply === "number" ? [reply] : reply(args);
}

export const OVERWRITING: ReadonlySet<string> = new Set(OP_NAMES.filter((op) => specOf(op).overwrites));
