/** `rcx1` is firmware 0309. `rcx2` is firmware 0328 or 0332. */
export type Target = "rcx1" | "rcx2";
export const TARGETS: readonly Target[] = ["rcx1", "rcx2"];

/** The later firmwares run code for the first, but not the other way round. */
export function runsOn(builtFor: Target, brick: Target): boolean {
  return builtFor !== "rcx2" || brick !== "rcx1";
}

export const SLOT_COUNT = 5;
export const TASK_COUNT = 10;
export const SUB_COUNT = 8;
export const CHUNK_COUNTS = { task: TASK_COUNT, sub: SUB_COUNT } as const;
export const TIMER_COUNT = 4;
export const GLOBAL_COUNT = 32;
/** On rcx2, the first variables are also counters. */
export const COUNTER_COUNT = 3;
/** Task-locals are numbered from `GLOBAL_COUNT` upward. */
export const LOCAL_COUNT: Readonly<Record<Target, number>> = { rcx1: 0, rcx2: 16 };
/** What an empty brick accepts, measured on all three firmwares. The five slots and the datalog share it. */
export const MEMORY_BYTES = 6100;
export const DATALOG_ENTRY_BYTES = 3;
/** Waits and tones are counted in ticks of this length. */
export const TICK_MS = 10;
/** A round takes `roundMs`, and `taskMs` more for each task that executes an instruction in it. Fitted to measurements. */
export const ROUND_TIMES: Readonly<Record<Target, { readonly roundMs: number; readonly taskMs: number }>> = {
  rcx1: { roundMs: 1.75, taskMs: 0.18 },
  rcx2: { roundMs: 2.65, taskMs: 0.25 },
};
export const MAX_POWER = 7;

export const OUTPUT_NAMES: readonly string[] = ["A", "B", "C"];
/** The resources of `acquire`, which has the sound where every other instruction has output C. */
export const Access = { A: 0b0001, B: 0b0010, sound: 0b0100, C: 0b1000 } as const;
export const ALL_OUTPUTS = 0b111;
/** The top two bits of the operands of `setOutput` and `setDirection`. */
export const OutputMode = { coast: 0x00, brake: 0x40, on: 0x80 } as const;
export const OutputDirection = { reverse: 0x00, flip: 0x40, forward: 0x80 } as const;

export const SensorType = { none: 0, touch: 1, temperature: 2, light: 3, rotation: 4 } as const;

/** The top two bits of a test's first operand. There is no strict comparison. */
export const TestRelation = { "<=": 0x00, ">=": 0x40, "!=": 0x80, "==": 0xc0 } as const;

/** Where a value comes from. An operand is one of these and an argument. */
export const Source = {
  variable: 0,
  timer: 1,
  constant: 2,
  outputStatus: 3,
  random: 4,
  slot: 8,
  sensorValue: 9,
  sensorType: 10,
  sensorMode: 11,
  sensorRaw: 12,
  sensorBoolean: 13,
  watch: 14,
  message: 15,
  globalOutputStatus: 17,
  counter: 21,
  triggeredEvents: 23,
  eventState: 25,
  fastTimer: 26,
  clickCounter: 27,
  upperThreshold: 28,
  lowerThreshold: 29,
  hysteresis: 30,
  clickTime: 31,
  uart: 33,
  battery: 34,
  firmwareVersion: 35,
  indirect: 36,
  datalogTypeIndirect: 37,
  datalogType: 38,
  datalogValueIndirect: 39,
  datalogValue: 40,
  datalogByteIndirect: 41,
  datalogByte: 42,
} as const;
export type SourceName = keyof typeof Source;

/** The key under which a table of this file lists `value`. */
export function nameOf(table: Readonly<Record<string, number>>, value: number): string {
  return Object.keys(table).find((name) => table[name] === value) ?? String(value);
}

export const MIN_INT = -32768;
export const MAX_INT = 32767;

export function wrap16(value: number): number {
  return (value << 16) >> 16;
}
