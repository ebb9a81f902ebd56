import { UserError } from "../../common/user-error.js";
import { type Lot, parseRide } from "../world/lot.js";
import type { EndsOf } from "./ride-list.js";

export function endsIn(lot: Lot): EndsOf {
  return (ride) => {
    try {
      const { from, to } = parseRide(ride, lot);
      return { from, to };
    } catch (error) {
      // Pressing Go reports the error.
      if (error instanceof UserError) return undefined;
      throw error;
    }
  };
}
