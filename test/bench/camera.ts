// How often the camera is right about a road, and how long a frame takes it.
import { roadName } from "../../host/planning/grid.js";
import { parseWorld } from "../../host/planning/lot.js";
import { seededRandom } from "../../host/sim/random.js";
import { Judge } from "../../host/vision/judge.js";
import { decodePicture } from "../../host/vision/pictures.js";
import { filming, jpegOf } from "../support/frames.js";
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
const GOALS = { right: 99.5, ms: 1 };

const random = seededRandom(1);
const moved = (corners, reach) => corners.map((corner) => corner.map((at) => at + (2 * random() - 1) * reach));
const throughJpeg = (frame) => decodePicture(jpegOf(frame, 50 + Math.floor(40 * random())));
const tallies = { "by dark tape": { wrong: 0, timesMs: [] }, "by a reference": { wrong: 0, timesMs: [] } };
let roads = 0;

for (let seed = 1; seed <= SET_UPS; seed++) {
  const camera = { source: "sim", size: [352, 288], corners: moved(CORNERS, AIM) };
  const film = filming({ cameras: [camera] }, { seed });
  const lot = parseWorld({ cameras: [{ ...camera, corners: moved(camera.corners, MISREADING) }] });
  const judges = [undefined, throughJpeg(film())].map((empty) => new Judge(lot.cameras[0], lot.spacing, empty));
  for (const judge of judges) judge.layoutFor(film());
  for (let count = 0; count < FRAMES_OF_EACH; count++) {
    const cars = lot.cameras[0].zones
      .filter(() => random() < BLOCKED_SHARE)
      .map(({ road }) => ({ road: roadName(road), shade: random() < 0.5 ? "light" : "dark" }));
    const robot = { x: 500 * Math.floor(4 * random()), y: 500 * Math.floor(3 * random()), angle: 7 * random() };
    const frame = throughJpeg(film(cars, [robot]));
    const truthOf = (road) => (cars.some((car) => car.road === roadName(road)) ? "blocked" : "free");
    roads += lot.cameras[0].zones.length;
    for (const [index, tally] of Object.values(tallies).entries()) {
      const startMs = performance.now();
      const { verdicts } = judges[index].judge(frame);
      tally.timesMs.push(performance.now() - startMs);
      tally.wrong += verdicts.filter(({ road, state }) => state !== truthOf(road)).length;
    }
  }
}

note(`${SET_UPS * FRAMES_OF_EACH} frames, ${roads} roads, default thresholds`);
for (const [rule, { wrong, timesMs }] of Object.entries(tallies)) {
  const right = 100 * (1 - wrong / roads);
  const meanMs = timesMs.reduce((sum, ms) => sum + ms) / timesMs.length;
  report(right >= GOALS.right, `${rule}: ${right.toFixed(2)}% right, ${wrong} wrong (goal: ${GOALS.right}%)`);
  report(meanMs <= GOALS.ms, `${rule}: ${meanMs.toFixed(3)} ms a frame (goal: ${GOALS.ms})`);
}
