import { seededRandom } from "../../../common/random.js";
import type { Frame, FrameSource } from "../../vision/frame.js";
import type { Lot } from "../../world/lot.js";
import type { Engine } from "../engine.js";
import { groundOf } from "../physics/ground.js";
import { Renderer } from "./renderer.js";

const FRAME_MS = 250;

/** One for each of the lot's cameras, whatever its source. They have their own random streams, and leave the run as it is. */
export function simulatedCameras(
  lot: Lot,
  engine: Pick<Engine, "nowMs" | "traffic" | "robots" | "things" | "patrols">,
  seed: number,
): FrameSource[] {
  const ground = groundOf(lot, seed);
  return lot.cameras.map((camera, index) => {
    const renderer = new Renderer(lot, camera, seededRandom(seed ^ Math.imul(index + 1, 0x51ed270b)), ground);
    let shown: number | undefined;
    return {
      reference: camera.reference === undefined ? undefined : renderer.render([], []),
      latestFrame(): Frame | undefined {
        const due = Math.floor(engine.nowMs / FRAME_MS);
        if (due === shown) return undefined;
        shown = due;
        const cars = engine.traffic.cars.filter(({ isPresent }) => isPresent);
        return renderer.render(
          cars,
          engine.robots.map(({ pose }) => pose),
          [...engine.patrols, ...engine.things].map(({ shape }) => shape),
        );
      },
    };
  });
}
