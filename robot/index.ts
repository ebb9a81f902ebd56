// The API of programs that run on the brick. The compiler turns each call into bytecode; Node cannot run them.

/** An output of the brick. */
export type Output = "A" | "B" | "C";

/** An input of the brick. */
export type Input = 1 | 2 | 3;

/**
 * One output or several together. Each starts forward at power 7, and stays as it is when the program ends. A power
 * that is a fraction rounds as by `Math.round`.
 */
export interface Motor {
  /** Runs forward, at `power` (0 to 7) if given, and otherwise at the power last set. */
  forward(power?: number): void;
  /** Runs in reverse, at `power` (0 to 7) if given, and otherwise at the power last set. */
  reverse(power?: number): void;
  /** Runs in the direction that it has, at `power` (0 to 7) if given, and otherwise at the power last set. */
  run(power?: number): void;
  /** Runs as `run` does, pauses this task as `sleep(ms)` does, and then brakes. */
  runFor(ms: number, power?: number): void;
  /** Stops quickly and resists turning. */
  brake(): void;
  /** Cuts the power and lets the motor run out. */
  coast(): void;
  /** Swaps the direction. A motor that is off stays off. */
  flip(): void;
  /** Sets the direction without switching on. A motor that is running turns round at once. */
  setDirection(direction: "forward" | "reverse"): void;
  /** Sets the power, 0 to 7, without switching on. Power 0 is weak, not off. A fraction rounds as by `Math.round`. */
  setPower(power: number): void;
}

export interface LightSensor {
  /** Brightness, from 0 (dark) to 100 (bright). */
  percent(): number;
  /** The finer reading behind `percent`, from 0 to 1023. Darker is higher. */
  raw(): number;
}

export interface TouchSensor {
  /** Whether the button is down at this moment. */
  pressed(): boolean;
}

export interface RotationSensor {
  /** How far the axle has turned since the start or the last reset: 16 to a turn, negative the other way. */
  ticks(): number;
  /** Counts from 0 again. */
  reset(): void;
}

export interface TemperatureSensor {
  /** The temperature in tenths of a degree Celsius. */
  celsiusTenths(): number;
}

export interface RangeSensor {
  /** The distance to what is in view, to the nearest millimetre. It stays between the two ends of the mapping. */
  millimetres(): number;
  /** The level behind `millimetres`, from 0 to 1023. Note it at known distances to make a mapping. */
  raw(): number;
}

/** A raw level, 0 to 1023, and the distance at which a range sensor gives it, 0 to 30,000. */
export interface RangePoint {
  readonly raw: number;
  readonly millimetres: number;
}

/** Constant points, joined by straight lines. The raw level may rise or fall with distance, but not both. */
export interface RangeMapping {
  /** The shortest distance that the sensor tells. */
  readonly near: RangePoint;
  /** For a sensor that is not linear: up to 14 more points, nearest first. */
  readonly between?: readonly RangePoint[];
  /** The longest distance that it tells. */
  readonly far: RangePoint;
}

/**
 * What a `sensor` measures.
 * - `"raw"`: the input's level, 0 to 1023. A closed switch or a bright light is low.
 * - `"boolean"`: 1 while it is `pressed()`, and otherwise 0.
 * - `"edges"`: how often `pressed()` has changed. It ignores further changes for about 300 ms after each.
 * - `"pulses"`: one count for every two edges, such as a press and its release.
 * - `"percent"`: 0 to 100. A closed switch or a bright light is high.
 * - `"celsius"`, `"fahrenheit"`: tenths of a degree, from a temperature sensor.
 * - `"angle"`: 16 to a turn, from a rotation sensor.
 */
export type SensorMode = "raw" | "boolean" | "edges" | "pulses" | "percent" | "celsius" | "fahrenheit" | "angle";

export interface SensorOptions {
  /** Feeds the sensor, as a light sensor needs. A constant. Without it the input is passive, except for `"angle"`. */
  readonly powered?: boolean;
  /**
   * Makes `pressed()` follow sudden changes: it turns true when the raw level falls by more than this in 3 ms, and
   * false when it rises by as much. A constant up to 31. With 0, the default, it turns true under 460 and false over 562.
   */
  readonly slope?: number;
}

export interface Sensor {
  /** The reading in the sensor's mode. A count starts from 0 with the program. */
  value(): number;
  /** The input's level, from 0 to 1023, in any mode. */
  raw(): number;
  /** Whether the level is low, as from a closed switch or a bright light, in any mode. */
  pressed(): boolean;
  /** Counts from 0 again. Only for the modes `"edges"`, `"pulses"` and `"angle"`. */
  reset(): void;
}

/** Limits that apply on top of whatever any task tells a motor. They act at once, on a running motor too. */
export interface OutputLimits {
  /** Caps the power, 0 to 7. The motor remembers the power that it was given, for when the cap is raised. */
  setMaxPower(power: number): void;
  /** While true, forward and reverse are swapped, as for a motor that is mounted the other way round. */
  setInverted(inverted: boolean): void;
  /** Lets the motor coast, and ignores `forward`, `reverse` and `brake` until `enable`. */
  disable(): void;
  /** Obeys the next `forward`, `reverse` or `brake` again. It does not switch the motor on. */
  enable(): void;
}

export interface Timer {
  /** Tenths of a second since the timer was made or reset. The first one comes after 0 to 100 ms. */
  tenths(): number;
  /** Counts from 0 again. */
  reset(): void;
}

export interface FastTimer extends Timer {
  /**
   * Hundredths of a second since the timer was made or reset. It starts anywhere from 0 to 9 and wraps after 327 s,
   * so measure a span as the difference of two readings.
   */
  hundredths(): number;
}

export interface Task {
  /** Runs the task beside the others, from its beginning, even if it is running already. */
  start(): void;
  /** Stops the task wherever it is. Its motors keep running. */
  stop(): void;
}

export interface Shared<T> {
  /** The value at this moment. */
  get(): T;
  /** Replaces the value in one store. */
  set(value: T): void;
}

export interface Datalog {
  /**
   * Appends a value, or each field of a sample such as `{ light, heat }`, rounded as by `Math.round`. A full log ignores
   * it. Values that are always added in the same turn become the columns of `rcxc datalog FILE`.
   */
  add(value: number | { readonly [channel: string]: number }): void;
}

/** Something that happens at one moment. It is lost unless a `runUntil` or `waitFor` is watching for it just then. */
export interface RobotEvent {
  /** Makes it happen now, for every task that is watching for it. */
  fire(): void;
}

/** What a level can be set on. The level is in the unit of its `percent`, `ticks`, `celsiusTenths`, `value` or `tenths`. */
export type Gauge = LightSensor | RotationSensor | TemperatureSensor | Sensor | Timer;

/** How a `runUntil` or `waitFor` ended. */
export interface RunOutcome {
  /** Whether the body came to its end before any of the events. */
  finished(): boolean;
  /** Whether this event ended it. Several can happen at once. */
  endedBy(event: RobotEvent): boolean;
}

/** How a `hold` ended. If it was neither finished nor refused, another task took over part of the way through. */
export interface HoldOutcome {
  /** Whether the body came to its end. */
  finished(): boolean;
  /** Whether the body never began, because another task came first. */
  refused(): boolean;
}

/** The brick's built-in sounds. */
export enum Sound {
  /** A short click. */
  Click,
  /** Two beeps. */
  Beep,
  /** A falling sweep. */
  Down,
  /** A rising sweep. */
  Up,
  /** A low buzz. */
  Buzz,
  /** A fast rising sweep. */
  FastUp,
}

function onlyOnTheBrick(name: string): () => never {
  return (): never => {
    throw new Error(`${name}() works only on a brick. Run this file with "rcxc sim" or "rcxc download".`);
  };
}

/** The motors on these outputs, such as `motor("B", "C")`. */
export const motor: (...outputs: readonly Output[]) => Motor = onlyOnTheBrick("motor");

/** The light sensor on this input. */
export const lightSensor: (input: Input) => LightSensor = onlyOnTheBrick("lightSensor");

/** The touch sensor on this input. It may be stacked on a light sensor, which reads 100 percent while it is pressed. */
export const touchSensor: (input: Input) => TouchSensor = onlyOnTheBrick("touchSensor");

/** The rotation sensor on this input. */
export const rotationSensor: (input: Input) => RotationSensor = onlyOnTheBrick("rotationSensor");

/** The temperature sensor on this input. */
export const temperatureSensor: (input: Input) => TemperatureSensor = onlyOnTheBrick("temperatureSensor");

/**
 * A home-made or third-party analogue distance sensor on this input. With no mapping, raw 100 is 0 mm and raw 1000 is
 * 300 mm. The input feeds it, as it does a light sensor, unless `powered` is false.
 */
export const rangeSensor: (
  input: Input,
  mapping?: RangeMapping,
  options?: { readonly powered?: boolean },
) => RangeSensor = onlyOnTheBrick("rangeSensor");

/**
 * Any sensor in any of the firmware's modes, such as `sensor(2, "pulses")` to count presses, or `sensor(1, "raw")` for
 * a home-made one. The mode is a constant, and an input keeps one mode for the whole program.
 */
export const sensor: (input: Input, mode: SensorMode, options?: SensorOptions) => Sensor = onlyOnTheBrick("sensor");

/**
 * The limits of these outputs. A program that uses any starts with none on its outputs. They outlast it, so lift them
 * before the end if other programs are to run. Needs rcx2.
 */
export const outputLimits: (...outputs: readonly Output[]) => OutputLimits = onlyOnTheBrick("outputLimits");

/** Pauses this task. The time rounds down to 10 ms, and may be up to 327,670 ms, constant or not. */
export const sleep: (ms: number) => void = onlyOnTheBrick("sleep");

/** Pauses this task until the condition holds, testing it over and over. */
export const waitUntil: (condition: () => boolean) => void = onlyOnTheBrick("waitUntil");

/** A timer that starts from 0 now. Four can be in use at once. */
export const timer: () => Timer = onlyOnTheBrick("timer");

/** A timer that also counts hundredths of a second. It is one of the four timers. Needs rcx2. */
export const fastTimer: () => FastTimer = onlyOnTheBrick("fastTimer");

/** The time on the brick's watch, in minutes: 0 to 1439. It runs from 0:00 when the brick is switched on. */
export const watchMinutes: () => number = onlyOnTheBrick("watchMinutes");

/** Sets the brick's watch. Both are constants: `hours` 0 to 23, and `minutes` 0 to 59. */
export const setWatch: (hours: number, minutes: number) => void = onlyOnTheBrick("setWatch");

/** A task, which runs beside the main program once it is started. A program can have nine. */
export const task: (body: () => void) => Task = onlyOnTheBrick("task");

/** Ends the program: stops every task, this one included, and brakes all outputs. */
export const stopAllTasks: () => void = onlyOnTheBrick("stopAllTasks");

/** A number, boolean or enum that the host may read or change at any moment. Export it to give it a name. */
export const shared: <T>(initial: T) => Shared<T> = onlyOnTheBrick("shared");

/** Queues a tone and returns at once. `ms` is a constant up to 2,550. On rcx1, `hz` is a constant too. */
export const playTone: (hz: number, ms: number) => void = onlyOnTheBrick("playTone");

/** Queues a built-in sound, which must be a constant, and returns at once. */
export const playSound: (sound: Sound) => void = onlyOnTheBrick("playSound");

/** Drops the sounds and tones that are queued. Needs rcx2. */
export const clearSounds: () => void = onlyOnTheBrick("clearSounds");

/** Drops the queued sounds, and all later ones until `unmuteSounds`, even those of other programs. Needs rcx2. */
export const muteSounds: () => void = onlyOnTheBrick("muteSounds");

/** Lets sounds play again. A program that uses this or `muteSounds` starts unmuted. Needs rcx2. */
export const unmuteSounds: () => void = onlyOnTheBrick("unmuteSounds");

/**
 * Shows a number from -9999 to 9999 on the LCD, until the next `display` or `selectView`. `decimals`, a constant from
 * 0 to 3, places a point: `display(215, 1)` shows 21.5. Needs rcx2.
 */
export const display: (value: number, decimals?: number) => void = onlyOnTheBrick("display");

/** Makes the LCD follow the watch, an input or an output, as the View button does. The choice is a constant. */
export const selectView: (view: "watch" | Input | Output) => void = onlyOnTheBrick("selectView");

/**
 * Broadcasts 0 to 255 by infrared. That takes 41 ms; one message can wait its turn, and a later one replaces it.
 * A brick that hears 0 reads it as no message.
 */
export const sendMessage: (message: number) => void = onlyOnTheBrick("sendMessage");

/** The last infrared message, or 0 if none has come since the start or `clearMessage`. */
export const message: () => number = onlyOnTheBrick("message");

/** Forgets the last message. */
export const clearMessage: () => void = onlyOnTheBrick("clearMessage");

/** How far the brick's infrared carries, a constant. Long range uses more power. The choice outlasts the program. */
export const setInfraredRange: (range: "short" | "long") => void = onlyOnTheBrick("setInfraredRange");

/** The brick's one datalog, empty, with room for a constant number of values. Each takes 3 bytes of memory. */
export const datalog: (size: number) => Datalog = onlyOnTheBrick("datalog");

/** A random whole number from 0 to `max` inclusive. `max` is a constant. `Math.random()` gives steps of 1/32768. */
export const random: (max: number) => number = onlyOnTheBrick("random");

/** `x` wrapped to a signed 16-bit integer, as a checksum needs. A fraction is dropped first. It costs nothing. */
export const int16: (x: number) => number = (x) => (x << 16) >> 16;

/** Restarts `random` and `Math.random`, so that the same seed gives the same numbers again. Needs rcx2. */
export const setRandomSeed: (seed: number) => void = onlyOnTheBrick("setRandomSeed");

/** The battery's voltage in millivolts, about 9,000 when fresh. Needs rcx2. */
export const batteryMillivolts: () => number = onlyOnTheBrick("batteryMillivolts");

/** How long the brick stays on when left alone: a constant up to 255, or 0 for ever. It outlasts the program. */
export const setIdleMinutes: (minutes: number) => void = onlyOnTheBrick("setIdleMinutes");

/** Switches the brick off. It first sets the idle time to the usual 15 minutes, since with 0 the brick would stay on. */
export const powerOff: () => void = onlyOnTheBrick("powerOff");

/** The moment when a touch sensor, or a `sensor` in the mode `"boolean"`, becomes pressed. Needs rcx2. */
export const whenPressed: (button: TouchSensor) => RobotEvent = onlyOnTheBrick("whenPressed");

/** The moment when a touch sensor, or a `sensor` in the mode `"boolean"`, is let go. Needs rcx2. */
export const whenReleased: (button: TouchSensor) => RobotEvent = onlyOnTheBrick("whenReleased");

/**
 * The moment when a sensor or timer rises above `level`. It can happen again once the reading has been down to
 * `level - hysteresis`. A timer that is used here stays in use for the whole run. Needs rcx2.
 */
export const whenAbove: (gauge: Gauge, level: number, hysteresis?: number) => RobotEvent = onlyOnTheBrick("whenAbove");

/**
 * The moment when a sensor or timer falls below `level`. It can happen again once the reading has been up to
 * `level + hysteresis`. Needs rcx2.
 */
export const whenBelow: (gauge: Gauge, level: number, hysteresis?: number) => RobotEvent = onlyOnTheBrick("whenBelow");

/**
 * The moment when a sensor or timer comes into the band from `low` to `high` inclusive, by at least `hysteresis`.
 * Needs rcx2.
 */
export const whenBetween: (gauge: Gauge, low: number, high: number, hysteresis?: number) => RobotEvent =
  onlyOnTheBrick("whenBetween");

/** The moment when an infrared message arrives, even one equal to the last. `message()` then gives it. Needs rcx2. */
export const whenMessage: () => RobotEvent = onlyOnTheBrick("whenMessage");

/** An event that happens only when a task calls its `fire()`. Create it once, outside loops and tasks. Needs rcx2. */
export const signal: () => RobotEvent = onlyOnTheBrick("signal");

/**
 * Runs `body`, and abandons it wherever it is, even in a `sleep`, when one of the events happens. Motors stay as the
 * body left them. A program can have 16 events. The body cannot use `runUntil`, `waitFor` or `hold`. Needs rcx2.
 */
export const runUntil: (events: RobotEvent | readonly RobotEvent[], body: () => void) => RunOutcome =
  onlyOnTheBrick("runUntil");

/** Pauses this task until one of the events happens. It cannot be used inside `runUntil` or `hold`. Needs rcx2. */
export const waitFor: (events: RobotEvent | readonly RobotEvent[]) => RunOutcome = onlyOnTheBrick("waitFor");

/**
 * Runs `body` while this task holds the motors, or the sound. `priority` is a constant from 0, which comes first, to
 * 255. The body never begins if a task with a lower number holds any of them, and is abandoned wherever it is when a
 * task with the same or a lower number asks for one. Only tasks that use `hold` take turns, and motors stay as the
 * body left them. The body cannot use `runUntil`, `waitFor` or `hold`. Needs rcx2.
 */
export const hold: (
  what: Motor | "sound" | readonly (Motor | "sound")[],
  priority: number,
  body: () => void,
) => HoldOutcome = onlyOnTheBrick("hold");
