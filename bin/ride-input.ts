// Rides as people type them: `gate:terminal`, after --ride or on standard input.
import { UserError } from "../common/user-error.js";
import type { RideQueue } from "../host/navigator/rides.js";
import type { Ride } from "../host/world/schema/world.js";
import { readLines } from "./read-lines.js";

export function parseRideText(text: string): Ride {
  const [from, to, ...more] = text.split(":").map((end) => end.trim());
  if (from && to && more.length === 0) return { from, to };
  throw new UserError(`"${text}" is not a ride. Write two places or crossings, such as gate:3,2.`);
}

/**
 * Adds a ride for each line, and closes the queue when the input ends. A mistake costs only its own line. Gives a
 * function that stops the reading, and returns how many lines were refused.
 */
export function readRides(queue: RideQueue): () => number {
  if (process.stdin.isTTY) console.error("Type a ride, such as 0,0:3,2, and press Enter. Ctrl-D ends the queue.");
  let count = 0;
  let refused = 0;
  const addRide = (line: string): void => {
    count++;
    try {
      if (line.trim() !== "") queue.add(parseRideText(line.trim()));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused++;
      console.error(`Line ${count} is left out. ${error.message}`);
    }
  };
  readLines(process.stdin, addRide, () => queue.close());
  return (): number => {
    queue.close();
    process.stdin.destroy();
    return refused;
  };
}
