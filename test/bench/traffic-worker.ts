// One process of the traffic benchmark. It drives each lot that it is sent, and answers with the outcome.
import { busyLot, lotOfTwoWays } from "../support/busy-lots.js";
import { AGV_FILE, buildFile } from "../support/programs.js";
import { setUpTrip } from "../support/trip.js";

const NAVIGATORS = { blind: { cameras: [] }, replanning: { planner: "astar" }, forecast: {} };
const agv = buildFile(AGV_FILE);

process.on("message", async ({ traffic, navigator, seed }) => {
  const { world, to } = traffic === "two ways" ? lotOfTwoWays(seed) : { world: busyLot(seed, traffic) };
  const { drive } = await setUpTrip(agv, { world, seed });
  const { reallyArrived, bumps, seconds, rides, reason, missMm } = await drive(to, NAVIGATORS[navigator]);
  const failure = reallyArrived ? undefined : (reason ?? `stopped ${Math.round(missMm)} mm off`);
  process.send({ seed, bumps, failure, seconds: seconds / (rides?.length ?? 1) });
});
