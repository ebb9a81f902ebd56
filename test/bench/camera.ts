// How often the camera is right about a road, and how long a frame takes it.

import { seededRandom } from "../../common/random.js";
import { decodePicture } from "../../host/node/pictures.js";
import { FrameClassifier } from "../../host/vision/frame-classifier.js";
import { roadName } from "../../host/world/grid.js";
import { parseLot } from "../../host/world/lot.js";
import { filming, jpegOf } from "../support/frames.js";
import { studio } from "../support/photos.js";
import { note, report } from "./report.js";

const [SET_UPS, FRAMES_OF_EACH] = [100, 10];
const CORNERS = [
  [31, 250],
  [322, 255],
  [300, 40],
  [52, 37],
];
/** In pixels, each way: how far a set-up's corners lie from those above, and how far its user misreads them. */
const [AIM, MISREADING] = [12, 1];
const BLOCKED_SHARE = 0.3;
const TRIP_FRAMES = 100;
const PHOTOS_OF_EACH = 4;

const random = seededRandom(1);
const moved = (corners, reach) => corners.map((corner) => corner.map((at) => at + (2 * random() - 1) * reach));
const throughJpeg = async (frame) => decodePicture(await jpegOf(frame, 50 + Math.floor(40 * random())));
const RULES = ["dark tape", "reference"];

/** Judges each frame by both rules. `shots` gives a lot, its empty picture, and frames with their blocked roads. */
async function measure(title, setUps, shots, goals) {
  const tallies = RULES.map(() => ({ right: 0, unknown: 0, free: 0, blocked: 0, timesMs: [] }));
  for (let seed = 1; seed <= setUps; seed++) {
    const { world, empty, frames, isRaw } = shots(seed);
    const { cameras, spacing } = parseLot(world);
    const judges = [undefined, await throughJpeg(empty)].map((it) => new FrameClassifier(cameras[0], spacing, it));
    for (const judge of judges) judge.zoneMapFor(empty);
    for (const { frame, cars } of frames) {
      const decoded = isRaw ? frame : await throughJpeg(frame);
      for (const [index, tally] of tallies.entries()) {
        const startMs = performance.now();
        const { verdicts } = judges[index].classify(decoded);
        tally.timesMs.push(performance.now() - startMs);
        for (const { road, state } of verdicts) {
          const truth = cars.some((car) => car.road === roadName(road)) ? "blocked" : "free";
          tally[state === truth ? "right" : state]++;
        }
      }
    }
  }
  note(`${title}: ${tallies[0].timesMs.length} frames`);
  for (const [index, { right, unknown, free, blocked, timesMs }] of tallies.entries()) {
    const roads = right + unknown + free + blocked;
    const percent = (100 * right) / roads;
    const meanMs = timesMs.reduce((sum, ms) => sum + ms) / timesMs.length;
    const isMet = percent >= goals.right && (100 * (free + blocked)) / roads <= goals.wrong && meanMs <= goals.ms;
    const counts = `${unknown} unknown, ${free} wrongly free, ${blocked} wrongly blocked`;
    report(
      isMet,
      `${RULES[index]}: ${percent.toFixed(2)}% of ${roads} right, ${counts}, ${meanMs.toFixed(2)} ms a frame`,
    );
  }
  note(`goals: ${goals.right}% right, at most ${goals.wrong}% wrong, ${goals.ms} ms`);
}

/** In a trip the cars stay and the robot turns, and no frame goes through JPEG. Otherwise all is new in each frame. */
const simulated = (isTrip) => (seed) => {
  const camera = { source: "sim", size: [352, 288], corners: moved(CORNERS, AIM) };
  const film = filming({ cameras: [camera] }, { seed });
  const world = { cameras: [{ ...camera, corners: moved(camera.corners, MISREADING) }] };
  const [{ zones }] = parseLot(world).cameras;
  const someCars = () =>
    zones
      .filter(() => random() < BLOCKED_SHARE)
      .map(({ road }) => ({ road: roadName(road), shade: random() < 0.5 ? "light" : "dark" }));
  const somePlace = () => ({ x: 500 * Math.floor(4 * random()), y: 500 * Math.floor(3 * random()) });
  const parked = { cars: someCars(), place: somePlace() };
  const frames = Array.from({ length: isTrip ? TRIP_FRAMES : FRAMES_OF_EACH }, () => {
    const { cars, place } = isTrip ? parked : { cars: someCars(), place: somePlace() };
    return { cars, frame: film(cars, [{ ...place, angle: 7 * random() }]) };
  });
  return { world, frames, empty: film(), isRaw: isTrip };
};

/** `sceneOf` gives the nudge and the shadows, which are new in each frame. */
const photographed = (sceneOf, options) => (seed) => {
  const set = studio(seed, options);
  const frames = Array.from({ length: PHOTOS_OF_EACH }, () => {
    const cars = set.someCars();
    return { cars, frame: set.photograph({ things: cars, ...sceneOf(set) }) };
  });
  return { world: set.world, frames, empty: set.photograph() };
};
const withNudge = ({ someNudge }) => ({ nudge: someNudge() });
const withShadows = ({ someShadow }) => ({ shadows: [someShadow(), someShadow()] });
const withBoth = (set) => ({ ...withNudge(set), ...withShadows(set) });
const withDeepShadow = ({ someShadow, between }) => ({ shadows: [someShadow(between(0.1, 0.3))] });
function withKnock({ between }) {
  const angle = between(0, 2 * Math.PI);
  const share = between(0.08, 0.4);
  return { nudge: { right: share * Math.cos(angle), down: share * Math.sin(angle), degrees: between(-10, 10) } };
}

const GOALS = { right: 99.5, wrong: 0.1, ms: 1 };
const SEARCHING = { ...GOALS, ms: 10 };
await measure("Simulated, new cars in each frame", SET_UPS, simulated(false), SEARCHING);
await measure("Simulated, only the robot moves", 10, simulated(true), GOALS);
await measure("Nudged", 50, photographed(withNudge), SEARCHING);
await measure("Hard shadows", 50, photographed(withShadows), SEARCHING);
await measure("Both", 50, photographed(withBoth), SEARCHING);
await measure("Both, on 9x7", 10, photographed(withBoth, { columns: 9, rows: 7, size: [960, 720] }), {
  ...GOALS,
  ms: 100,
});
await measure("Shadows that leave 10% to 30%", 50, photographed(withDeepShadow), { right: 0, wrong: 0.5, ms: 10 });
await measure("Moved by 8% to 40%", 50, photographed(withKnock), { right: 0, wrong: 0, ms: 50 });
