// Several real bricks in view of one tower. They garble each other's replies, so nothing is read from any of them.
import { sleep } from "../../../common/timers.js";
import { UserError } from "../../../common/user-error.js";
import { pressStopButton } from "../../link/stop.js";
import { type ListedProgram, listSource } from "../../programs/listed-program.js";
import type { FleetRig } from "../../setup/rig.js";
import type { BrickView, Sample, State } from "../protocol.js";
import type { BrickController } from "./brick-controller.js";
import { TowerSocket } from "./tower-socket.js";

const WATCH_MS = 200;

export const needsOneBrick = (): UserError =>
  new UserError("That needs one brick alone in view, since a brick has no address and all of these would answer.");

export class RealFleet implements BrickController {
  readonly tower: TowerSocket;
  readonly listed: ListedProgram = listSource("the fleet", [], true);
  readonly millivolts: undefined;
  readonly samples: readonly Sample[] = [];
  readonly datalog: State["datalog"] = [];
  readonly console: null = null;

  constructor(private readonly rig: FleetRig) {
    this.tower = new TowerSocket(rig.fleet.link, rig.openTower);
  }

  view(): BrickView {
    return { inputs: [], outputs: [], variables: [], warnings: [] };
  }

  /** It only listens, which shows whether the tower is still there. */
  async watch(signal: AbortSignal, notify: (text: string) => void): Promise<void> {
    const { tower } = this;
    while (!signal.aborted) {
      try {
        const wasUnplugged = tower.isUnplugged;
        await tower.awaitReturn(signal, notify);
        await (wasUnplugged ? this.stop() : this.rig.fleet.wait(1));
      } catch (error) {
        tower.noteUnplugging(error);
      }
      await sleep(WATCH_MS, signal);
    }
  }

  /** A shift has each of its robots confirm a stop. This one is for any program, and gets no reply. */
  stop(): Promise<void> {
    return this.tower.insist(() => this.rig.fleet.link.exclusively(pressStopButton));
  }

  place(): void {
    // Real robots are the user's to place.
  }

  download(): Promise<void> {
    return Promise.reject(needsOneBrick());
  }

  run(): Promise<void> {
    return Promise.reject(needsOneBrick());
  }

  write(): Promise<void> {
    return Promise.reject(needsOneBrick());
  }
}
