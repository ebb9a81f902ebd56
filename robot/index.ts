// The API of programs that run on the brick. The compiler turns each call into bytecode; Node cannot run them.

/** An output of the brick. */
export type Output = "A" | "B" | "C";

/** An input of the brick. */
export type Input = 1 | 2 | 3;

/** One output or several together. Each starts forward at power 7, and stays as it is when the program ends. */
export interface Motor {
  /** Runs forward, at `power` (0 to 7) if given, and otherwise at the power last set. */
  forward(power?: number): void;
  /** Runs in reverse, at `power` (0 to 7) if given, and otherwise at the power last set. */
  reverse(power?: number): void;
  /** Stops quickly and resists turning. */
  brake(): void;
  /** Cuts the power and lets the motor run out. */
  coast(): void;
  /** Swaps the direction. A motor that is off stays off. */
  flip(): void;
  /** Sets the power, 0 to 7, without switching on. Power 0 is weak, not off. */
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

export interface Timer {
  /** Tenths of a second since the timer was made or reset. The first one comes after 0 to 100 ms. */
  tenths(): number;
  /** Counts from 0 again. */
  reset(): void;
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
  /** Appends a value. A full log ignores it. */
  add(value: number): void;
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

/** The touch sensor on this input. */
export const touchSensor: (input: Input) => TouchSensor = onlyOnTheBrick("touchSensor");

/** The rotation sensor on this input. */
export const rotationSensor: (input: Input) => RotationSensor = onlyOnTheBrick("rotationSensor");

/** The temperature sensor on this input. */
export const temperatureSensor: (input: Input) => TemperatureSensor = onlyOnTheBrick("temperatureSensor");

/** Pauses this task. The time rounds down to 10 ms, and may be up to 327,670 ms if it is constant. */
export const sleep: (ms: number) => void = onlyOnTheBrick("sleep");

/** Pauses this task until the condition holds, testing it over and over. */
export const waitUntil: (condition: () => boolean) => void = onlyOnTheBrick("waitUntil");

/** A timer that starts from 0 now. Four can be in use at once. */
export const timer: () => Timer = onlyOnTheBrick("timer");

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

/** Broadcasts 1 to 255 by infrared. That takes 41 ms; one message can wait its turn, and a later one replaces it. */
export const sendMessage: (message: number) => void = onlyOnTheBrick("sendMessage");

/** The last infrared message, or 0 if none has come since the start or `clearMessage`. */
export const message: () => number = onlyOnTheBrick("message");

/** Forgets the last message. */
export const clearMessage: () => void = onlyOnTheBrick("clearMessage");

/** The brick's one datalog, empty, with room for a constant number of values. Each takes 3 bytes of memory. */
export const datalog: (size: number) => Datalog = onlyOnTheBrick("datalog");

/** A random whole number from 0 to `max` inclusive. `max` is a constant. */
export const random: (max: number) => number = onlyOnTheBrick("random");
