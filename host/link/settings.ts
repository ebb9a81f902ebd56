// The brick's settings that outlast a program.

import { UserError } from "../../common/user-error.js";
import { type Instruction, instruction } from "../../compiler/bytecode/opcodes.js";
import { INFRARED_RANGES, type IrRange } from "../../compiler/bytecode/settings.js";

export interface Settings {
  /** The time of day, such as `14:30`. */
  readonly clock?: string;
  /** How long the brick stays on when left alone: up to 255, or 0 for ever. */
  readonly idleMinutes?: number;
  /** Of the brick's own infrared. */
  readonly range?: IrRange;
}

export function clockText(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

/** Checks every setting, so that none is sent if one is wrong. */
export function requestsFor({ clock, idleMinutes, range }: Settings): Instruction[] {
  const requests: Instruction[] = [];
  if (clock !== undefined) {
    const [, hours, minutes] = /^\s*([01]?\d|2[0-3])[:.]?([0-5]\d)\s*$/.exec(clock) ?? [];
    if (hours === undefined) throw new UserError(`"${clock}" is not a time of day. Write 00:00 to 23:59.`);
    requests.push(instruction("setWatch", Number(hours), Number(minutes)));
  }
  if (idleMinutes !== undefined) {
    if (!Number.isInteger(idleMinutes) || idleMinutes < 0 || idleMinutes > 255)
      throw new UserError(`The idle time cannot be ${idleMinutes}. Use 1 to 255 minutes, or 0 to stay on.`);
    requests.push(instruction("setIdleTime", idleMinutes));
  }
  // Last, since the short range may not reach the tower.
  if (range !== undefined) {
    if (!INFRARED_RANGES.includes(range)) throw new UserError(`There is no range "${range}". Use short or long.`);
    requests.push(instruction("setRange", INFRARED_RANGES.indexOf(range)));
  }
  return requests;
}
