// The one description of the instruction set. The assembler, the disassembler, the link and the virtual brick read it.
import type { Target } from "./machine.js";

/** Branch offsets count from their own first byte. `near` and `far` are sign and magnitude. */
export type BranchField = "near" | "far" | "forward8" | "forward16" | "relative16";
/** A `source` is followed by its argument, except in a test, which has both sources first. */
export type Field = "byte" | "bits" | "variable" | "source" | "word" | "signed" | BranchField;

/** Where a firmware obeys an opcode: in stored code, as a request over infrared, or both. */
type Use = "program" | "request" | "both" | "absent";

export interface OpSpec extends Readonly<Record<Target, Use>> {
  readonly code: number;
  readonly fields: readonly Field[];
  /** Bytes after the reply's opcode, if any; `silent` if no reply comes; `varies` if the request says how many. */
  readonly reply?: number | "silent" | "varies";
}

const EVERYWHERE = { rcx1: "both", rcx2: "both" } as const;
const PROGRAM = { rcx1: "program", rcx2: "program" } as const;
const REQUEST = { rcx1: "request", rcx2: "request" } as const;
const RCX2 = { rcx1: "absent", rcx2: "both" } as const;
const RCX2_PROGRAM = { rcx1: "absent", rcx2: "program" } as const;

const ASSIGNMENT = ["variable", "source", "signed"] as const;
const CONDITION = ["bits", "byte", "signed", "byte"] as const;
const KEY = ["byte", "byte", "byte", "byte", "byte"] as const;

export const OPS = {
  set: { code: 0x14, fields: ASSIGNMENT, ...EVERYWHERE },
  add: { code: 0x24, fields: ASSIGNMENT, ...EVERYWHERE },
  subtract: { code: 0x34, fields: ASSIGNMENT, ...EVERYWHERE },
  divide: { code: 0x44, fields: ASSIGNMENT, ...EVERYWHERE },
  multiply: { code: 0x54, fields: ASSIGNMENT, ...EVERYWHERE },
  sign: { code: 0x64, fields: ASSIGNMENT, ...EVERYWHERE },
  abs: { code: 0x74, fields: ASSIGNMENT, ...EVERYWHERE },
  and: { code: 0x84, fields: ASSIGNMENT, ...EVERYWHERE },
  or: { code: 0x94, fields: ASSIGNMENT, ...EVERYWHERE },
  setSource: { code: 0x05, fields: ["source", "byte", "source", "signed"], ...RCX2 },

  jump: { code: 0x27, fields: ["near"], ...PROGRAM },
  jumpFar: { code: 0x72, fields: ["far"], ...PROGRAM },
  test: { code: 0x85, fields: [...CONDITION, "forward8"], ...PROGRAM },
  testFar: { code: 0x95, fields: [...CONDITION, "relative16"], ...PROGRAM },
  pushCounter: { code: 0x82, fields: ["source", "byte"], ...PROGRAM },
  countDown: { code: 0x37, fields: ["forward8"], ...PROGRAM },
  countDownFar: { code: 0x92, fields: ["forward16"], ...PROGRAM },
  decrementJump: { code: 0xf2, fields: ["variable", "near"], ...RCX2_PROGRAM },
  decrementJumpFar: { code: 0xf3, fields: ["variable", "far"], ...RCX2_PROGRAM },
  call: { code: 0x17, fields: ["byte"], ...PROGRAM },
  return: { code: 0xf6, fields: [], ...PROGRAM },
  wait: { code: 0x43, fields: ["source", "signed"], ...PROGRAM },
  startTask: { code: 0x71, fields: ["byte"], ...EVERYWHERE },
  stopTask: { code: 0x81, fields: ["byte"], ...EVERYWHERE },
  stopAllTasks: { code: 0x50, fields: [], ...EVERYWHERE },
  selectSlot: { code: 0x91, fields: ["byte"], ...EVERYWHERE },

  setOutput: { code: 0x21, fields: ["bits"], ...EVERYWHERE },
  setDirection: { code: 0xe1, fields: ["bits"], ...EVERYWHERE },
  setPower: { code: 0x13, fields: ["bits", "source", "byte"], ...EVERYWHERE },
  setGlobalOutput: { code: 0x67, fields: ["bits"], ...RCX2 },
  setGlobalDirection: { code: 0x77, fields: ["bits"], ...RCX2 },
  setMaxPower: { code: 0xa3, fields: ["bits", "source", "byte"], ...RCX2 },
  setSensorType: { code: 0x32, fields: ["byte", "byte"], ...EVERYWHERE },
  setSensorMode: { code: 0x42, fields: ["byte", "bits"], ...EVERYWHERE },
  clearSensor: { code: 0xd1, fields: ["byte"], ...EVERYWHERE },
  clearTimer: { code: 0xa1, fields: ["byte"], ...EVERYWHERE },
  setWatch: { code: 0x22, fields: ["byte", "byte"], ...EVERYWHERE },

  playSound: { code: 0x51, fields: ["byte"], ...EVERYWHERE },
  playTone: { code: 0x23, fields: ["word", "byte"], ...EVERYWHERE },
  playVariableTone: { code: 0x02, fields: ["variable", "byte"], ...RCX2 },
  clearSounds: { code: 0x80, fields: [], ...RCX2 },
  mute: { code: 0xd0, fields: [], ...RCX2 },
  unmute: { code: 0xe0, fields: [], ...RCX2 },
  selectView: { code: 0x33, fields: ["source", "signed"], ...EVERYWHERE },
  display: { code: 0xe5, fields: ["byte", "byte", "source", "signed"], ...RCX2 },
  createDatalog: { code: 0x52, fields: ["word"], reply: 1, ...EVERYWHERE },
  log: { code: 0x62, fields: ["source", "byte"], reply: 1, ...EVERYWHERE },

  setEvent: { code: 0x93, fields: ["byte", "byte", "byte"], ...RCX2 },
  clearEvents: { code: 0x06, fields: [], ...RCX2 },
  calibrateEvent: { code: 0x04, fields: ["byte", "byte", "byte", "byte"], ...RCX2 },
  fireEvents: { code: 0x03, fields: ["source", "signed"], ...RCX2 },
  monitor: { code: 0xb4, fields: ["source", "signed", "near"], ...RCX2_PROGRAM },
  monitorFar: { code: 0xb5, fields: ["source", "signed", "far"], ...RCX2_PROGRAM },
  endMonitor: { code: 0xb0, fields: [], ...RCX2_PROGRAM },
  incrementCounter: { code: 0x97, fields: ["byte"], ...RCX2 },
  decrementCounter: { code: 0xa7, fields: ["byte"], ...RCX2 },
  clearCounter: { code: 0xb7, fields: ["byte"], ...RCX2 },
  acquire: { code: 0x73, fields: ["bits", "far"], ...RCX2_PROGRAM },
  release: { code: 0xa0, fields: [], ...RCX2_PROGRAM },
  setPriority: { code: 0xd7, fields: ["byte"], ...RCX2_PROGRAM },

  sendMessage: { code: 0xb2, fields: ["source", "byte"], ...PROGRAM },
  setMessage: { code: 0xf7, fields: ["byte"], reply: "silent", ...EVERYWHERE },
  clearMessage: { code: 0x90, fields: [], rcx1: "program", rcx2: "both" },
  sendUart: { code: 0xc2, fields: ["byte", "byte"], reply: "silent", ...RCX2 },
  remote: { code: 0xd2, fields: ["bits", "bits"], reply: "silent", ...REQUEST },
  setRange: { code: 0x31, fields: ["byte"], ...EVERYWHERE },
  setIdleTime: { code: 0xb1, fields: ["byte"], ...EVERYWHERE },
  powerOff: { code: 0x60, fields: [], ...EVERYWHERE },
  ping: { code: 0x10, fields: [], rcx1: "request", rcx2: "both" },

  poll: { code: 0x12, fields: ["source", "byte"], reply: 2, ...REQUEST },
  versions: { code: 0x15, fields: KEY, reply: 8, ...REQUEST },
  battery: { code: 0x30, fields: [], reply: 2, ...REQUEST },
  memoryMap: { code: 0x20, fields: [], reply: 188, ...REQUEST },
  readMemory: { code: 0x63, fields: ["word", "byte"], reply: "varies", rcx1: "absent", rcx2: "request" },
  readDatalog: { code: 0xa4, fields: ["word", "word"], reply: "varies", ...REQUEST },
  deleteTasks: { code: 0x40, fields: [], ...REQUEST },
  deleteTask: { code: 0x61, fields: ["byte"], ...REQUEST },
  deleteSubs: { code: 0x70, fields: [], ...REQUEST },
  deleteSub: { code: 0xc1, fields: ["byte"], ...REQUEST },
  beginTask: { code: 0x25, fields: ["byte", "word", "word"], reply: 1, ...REQUEST },
  beginSub: { code: 0x35, fields: ["byte", "word", "word"], reply: 1, ...REQUEST },
  /** Sequence number and length; the data and its sum follow. */
  block: { code: 0x45, fields: ["word", "word"], reply: 1, ...REQUEST },
  deleteFirmware: { code: 0x65, fields: KEY, ...REQUEST },
  beginFirmware: { code: 0x75, fields: ["word", "word", "byte"], reply: 1, ...REQUEST },
  unlockFirmware: { code: 0xa5, fields: KEY, reply: 25, ...REQUEST },
} as const satisfies Record<string, OpSpec>;

export type OpName = keyof typeof OPS;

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

const NAMES_BY_CODE: ReadonlyMap<number, OpName> = new Map(
  (Object.keys(OPS) as OpName[]).map((name) => [OPS[name].code, name]),
);

export function opNamed(code: number): OpName | undefined {
  return NAMES_BY_CODE.get(code);
}

export function isObeyed(op: OpName, target: Target, use: "program" | "request"): boolean {
  return OPS[op][target] === "both" || OPS[op][target] === use;
}

/** The assignments that do not read their variable first. */
export const OVERWRITING: ReadonlySet<string> = new Set<OpName>(["set", "abs", "sign"]);
