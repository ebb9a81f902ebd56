import { MAX_POWER, OutputDirection, OutputMode } from "../../../compiler/bytecode/machine.js";
import { STATUS_FORWARD_BIT } from "../../../compiler/bytecode/settings.js";

/** What an output does to its motor. */
export interface Drive {
  readonly kind: "forward" | "reverse" | "brake" | "coast";
  readonly power: number;
}

export function isRunning({ kind }: Drive): boolean {
  return kind === "forward" || kind === "reverse";
}

/** `brake`, `coast`, `forward 7` or `reverse 3`. */
export function describeDrive(drive: Drive): string {
  return isRunning(drive) ? `${drive.kind} ${drive.power}` : drive.kind;
}

/** The layout of a status reading, which the ordinary and the global settings share. */
class OutputState {
  forward: boolean = true;
  power: number = MAX_POWER;

  constructor(public mode: number) {}

  get on(): boolean {
    return (this.mode & OutputMode.on) !== 0;
  }

  setDirection(bits: number): void {
    this.forward = bits === OutputDirection.flip ? !this.forward : bits !== OutputDirection.reverse;
  }

  status(): number {
    return this.mode | (this.forward ? STATUS_FORWARD_BIT : 0) | this.power;
  }
}

export class Output {
  readonly own: OutputState = new OutputState(OutputMode.brake);
  /** Firmware 2.0's overrides: whether the output may run, whether it is inverted, and its highest power. */
  readonly global: OutputState = new OutputState(OutputMode.on);

  setMode(mode: number): void {
    // A disabled output can only brake, and only if it was disabled by braking: switched on, it coasts.
    this.own.mode = this.global.on ? mode : mode & this.global.mode;
  }

  /** `offBrakes` is false on firmware 0332, which lets the motor coast. */
  setGlobalMode(mode: number, offBrakes: boolean): void {
    this.global.mode = mode;
    if (!this.global.on) this.own.mode = offBrakes ? mode : OutputMode.coast;
  }

  drive(): Drive {
    const { own, global } = this;
    if (!own.on) return { kind: own.mode === OutputMode.brake ? "brake" : "coast", power: 0 };
    return { kind: own.forward === global.forward ? "forward" : "reverse", power: Math.min(own.power, global.power) };
  }
}
