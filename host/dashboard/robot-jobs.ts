// The jobs that a session gives its robots: trips, stops, downloads, calibration and driving by hand.
import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { OUTPUT_NAMES } from "../../compiler/bytecode/machine.js";
import type { ConnectedBrick } from "../link/connected-brick.js";
import type { Move } from "../link/remote-control.js";
import { checkSpeaksProtocol, speaksProtocol } from "../navigator/navigate.js";
import { assessCalibration, runCalibration } from "../setup/calibration.js";
import { type AnyRig, robotsOf } from "../setup/rig.js";
import { CALIBRATING, DOWNLOADING, DRIVING, FREE_DRIVING } from "./activities.js";
import type { BrickController } from "./brick/brick-controller.js";
import type { PolledBrick } from "./brick/polled-brick.js";
import { needsOneBrick } from "./brick/real-fleet.js";
import { type Builds, DOES_NOT_BUILD } from "./builds.js";
import { FreeDriving } from "./free-driving.js";
import type { Job, JobContext, Jobs } from "./jobs.js";
import type { LotEditor } from "./lot-editor.js";

export const NO_FLEET_HERE =
  "This lot has several robots, and one brick is connected. To guide them all, see A fleet, under Tower.";
const NOT_ALL_AGVS = "The navigator guides a world only if all of its robots run the AGV. Use rcxc navigate.";

interface Parts {
  readonly files: Files;
  readonly rig: AnyRig;
  readonly brick: BrickController;
  /** The same as `brick`, if that is a lone real one. */
  readonly polled: PolledBrick | undefined;
  readonly jobs: Jobs;
  readonly builds: Builds;
}

export class RobotJobs {
  readonly freeDriving: FreeDriving = new FreeDriving();
  /** None for a brick on a bench. */
  editor: LotEditor | undefined;
  /** These jobs have set a robot going, and have not tried to stop it since. */
  mayMove: boolean = false;

  constructor(private readonly parts: Parts) {}

  /** For the commands that need a lot. */
  get inLot(): LotEditor {
    if (this.editor) return this.editor;
    throw new UserError("The brick lies on a bench. Start rcxc again with a lot, such as --grid 4x3.");
  }

  /** Of the bricks that the tower is known to have in view. */
  get robotCount(): number {
    const { simulation, fleet } = this.parts.rig;
    return simulation?.simulator.engine.bricks.length ?? ((fleet && this.editor?.draft.lot.robots.length) || 1);
  }

  go(): void {
    const { rig, brick, jobs } = this.parts;
    // The second click of a double click asks for what is being done.
    if (jobs.activity === DRIVING) return;
    const program = rig.fleet ? undefined : brick.listed.program;
    if (program) checkSpeaksProtocol(program);
    const { trips, draft } = this.inLot;
    if (!rig.fleet && draft.lot.robots.length > 1) throw new UserError(rig.simulation ? NOT_ALL_AGVS : NO_FLEET_HERE);
    trips.checkCanGo();
    this.startMoving(DRIVING, ({ signal }) => trips.go(program, signal));
  }

  /** It is a job that has to take the place of any other. */
  async stop(): Promise<string> {
    const { rig, brick } = this.parts;
    const { trips } = this.editor ?? {};
    const cancelled = trips?.cancelled;
    if (trips) trips.cancelled = undefined;
    // A stop that fails is owed, and is tried until it gets through.
    this.mayMove = false;
    await brick.stop();
    if (rig.fleet && cancelled?.stopFailure) throw new UserError(cancelled.stopFailure);
    if (rig.fleet && cancelled) return `Stopped all ${this.robotCount} robots, and each has confirmed it.`;
    if (rig.fleet && !rig.simulation) return "Sent a stop to every brick in view.";
    if (this.robotCount > 1) return `Stopped all ${this.robotCount} robots.`;
    const isOffStart = !rig.simulation && trips?.standings.areOnStarts === false;
    return `Stopped, with the motors braked.${isOffStart ? " Put the robot on its start before you press Go." : ""}`;
  }

  download(slot: number | undefined, runs: boolean | undefined): void {
    if (!this.parts.rig.brick) throw needsOneBrick();
    if (!runs) this.start(DOWNLOADING, (context) => this.downloadNow(context, slot));
    else
      this.startMoving(DOWNLOADING, async (context) => {
        const downloaded = await this.downloadNow(context, slot);
        return `${downloaded} ${(await this.runNow(context, undefined)) ?? ""}`.trim();
      });
  }

  run(robot: number | undefined): void {
    if (this.parts.builds.current.failure) throw new UserError(DOES_NOT_BUILD);
    this.startMoving("Starting", (context) => this.runNow(context, robot));
  }

  readDatalog(): void {
    this.start("Reading the datalog", async (context) => void (await this.parts.polled?.readDatalog(context)));
  }

  /** Measures the robot in view, and puts the figures in the lot, as those of `robot`. */
  calibrate(robot: number): void {
    const { files, jobs } = this.parts;
    jobs.checkIdle();
    const brick = this.loneBrick();
    this.checkTower();
    const { inLot } = this;
    const { lot } = inLot.draft;
    if (robot >= Math.max(1, lot.robotEntries.length))
      throw new UserError(`Robot ${robot + 1} has no entry of its own in the lot's robots. Give it one.`);
    inLot.trips.standings.setOnStarts(false);
    this.startMoving(CALIBRATING, async (context) => {
      const measurement = await runCalibration(files, brick, lot, {
        ...context,
        robot: lot.robots.length > 1 ? robot + 1 : undefined,
      });
      const { calibration, remedies, warnings, unchecked } = assessCalibration(measurement);
      if (remedies.length > 0) throw new UserError(remedies.join(" "));
      inLot.setCalibration(calibration, robot);
      const { leftEye, rightEye, speed } = calibration;
      const figures = `floor ${leftEye.floor} and ${rightEye.floor}, tape ${leftEye.tape} and ${rightEye.tape}, ${speed} mm/s`;
      return [`Calibrated: ${figures}. Save the lot to keep them.`, ...warnings, ...unchecked].join(" ");
    });
  }

  drive(move: Move | undefined): void {
    this.freeDriving.request(move);
    if (!move || this.parts.jobs.activity === FREE_DRIVING) return;
    const brick = this.loneBrick();
    this.startMoving(FREE_DRIVING, async ({ signal }) => {
      this.editor?.trips.standings.setOnStarts(false);
      const { left, right } = this.editor?.draft.lot.robots[0].wheels ?? { left: 1, right: 2 };
      await this.freeDriving.drive(brick, [OUTPUT_NAMES[left], OUTPUT_NAMES[right]], signal);
      return undefined;
    });
  }

  private loneBrick(): ConnectedBrick {
    const { brick } = this.parts.rig;
    if (brick && this.robotCount === 1) return brick;
    throw new UserError("A brick has no address, so all of these would answer. Use a world with one robot.");
  }

  private checkTower(): void {
    if (this.parts.brick.tower?.isUnplugged) throw new UserError("That needs the tower. Plug it in, and try again.");
  }

  private start(activity: string, job: Job): void {
    this.checkTower();
    this.parts.jobs.start(activity, job);
  }

  private startMoving(activity: string, job: Job): void {
    const { rig, polled } = this.parts;
    this.start(activity, (context) =>
      job(context).finally(() => {
        if (polled) polled.isStopPending = !robotsOf(rig).link.isSynchronised;
      }),
    );
    this.mayMove = true;
    rig.simulation?.setPaused(false);
  }

  private async downloadNow(context: JobContext, slot: number | undefined): Promise<string> {
    const { rig, brick, builds } = this.parts;
    const build = await builds.load();
    await brick.download(build, context, slot);
    builds.current = build;
    if (rig.simulation) this.editor?.trips.reset(false);
    if (this.robotCount > 1) return `All ${this.robotCount} robots have their programs, and wait at their starts.`;
    return `${brick.listed.listing.name} is on the brick: ${brick.listed.listing.bytes} bytes.`;
  }

  private async runNow(context: JobContext, robot: number | undefined): Promise<string | undefined> {
    const { rig, brick } = this.parts;
    await brick.run(context, robot);
    if (!speaksProtocol(brick.listed.program)) this.editor?.trips.standings.setOnStarts(false);
    if (this.robotCount > 1)
      return robot === undefined ? `Started all ${this.robotCount} robots.` : `Started robot #${robot + 1}.`;
    // A real brick cannot report whether it runs.
    return rig.simulation ? undefined : `${brick.listed.listing.name} has been started.`;
  }
}
