// The numbers by which instructions choose a sensor's mode, the LCD's view, the infrared range, an event and more.
import { Source } from "./machine.js";

/** The top three bits of `setSensorMode`'s operand. The slope is below them. */
export const SensorMode = {
  raw: 0x00,
  boolean: 0x20,
  edges: 0x40,
  pulses: 0x60,
  percent: 0x80,
  celsius: 0xa0,
  fahrenheit: 0xc0,
  angle: 0xe0,
} as const;
export type SensorModeName = keyof typeof SensorMode;
export const MAX_SLOPE = 0x1f;
/** The mode that setting a sensor's type also sets, by type. */
export const DEFAULT_MODES: readonly SensorModeName[] = ["raw", "boolean", "celsius", "percent", "angle"];

/** A reading of an output's status has its mode, this bit and its power. */
export const STATUS_FORWARD_BIT = 0x08;

export const VIEWS = ["watch", 1, 2, 3, "A", "B", "C"] as const;
export type View = (typeof VIEWS)[number];
export const INFRARED_RANGES = ["short", "long"] as const;
export type IrRange = (typeof INFRARED_RANGES)[number];
export const DEFAULT_IDLE_MINUTES = 15;

export const EVENT_COUNT = 16;
/** Where each kind of event input begins. The sensors come first. */
export const EventInput = { timers: 3, message: 7, counters: 8 } as const;
export const EventType = {
  pressed: 0,
  released: 1,
  pulse: 2,
  edge: 3,
  fastChange: 7,
  low: 8,
  normal: 9,
  high: 10,
  click: 11,
  doubleClick: 12,
  message: 14,
  none: 16,
} as const;

/** The type byte of a datalog's first entry, which counts them all. */
export const DATALOG_HEADER = 0xff;
/** A datalog entry's type byte is one of these plus the number of what was logged. */
export const LOG_TYPES = { variable: 0x00, timer: 0x20, input: 0x40, watch: 0x80 } as const;
/** What can be logged, by its source. */
export const LOGGED_SOURCES: Readonly<Record<number, keyof typeof LOG_TYPES>> = {
  [Source.variable]: "variable",
  [Source.timer]: "timer",
  [Source.sensorValue]: "input",
  [Source.watch]: "watch",
};
