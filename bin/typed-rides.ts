// Rides as people type them: `gate:terminal`, after --ride or on standard input.
import { createInterface } from "node:readline";
import { UserError } from "../compiler/user-error.js";
import type { RideQueue } from "../host/navigator/rides.js";
import type { Ride } from "../host/planning/world-schema.js";

export function parseRideText(text: string): Ride {
  const [from, to, ...more] = text.split(":").map((end) => end.trim());
  if (from && to && more.length === 0) return { from, to };
  throw new UserError(`"${text}" is not a ride. Write two places or crossings, such as gate:3,2.`);
}

/**
 * Adds a ride for each line, and closes the queue when the input ends. A mistake costs only its own line. Gives the
 * way to stop reading, which tells how many lines were refused.
 */
export function readRides(queue: RideQueue): () => number {
  if (process.stdin.isTTY) console.error("Type a ride, such as 0,0:3,2, and press Enter. Ctrl-D ends the queue.");
  const lines = createInterface({ input: process.stdin });
  let [count, refused] = [0, 0];
  lines.on("line", (line) => {
    count++;
    try {
      if (line.trim() !== "") queue.add(parseRideText(line.trim()));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused++;
      console.error(`Line ${count} is left out. ${error.message}`);
    }
  });
  lines.on("close", () => queue.close());
  return (): number => {
    lines.close();
    process.stdin.destroy();
    return refused;
  };
}
