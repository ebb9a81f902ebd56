// One run of the dashboard: what the page is shown, and what its commands do.

import type { Files } from "../../common/files.js";
import { causeOf, UserError } from "../../common/user-error.js";
import { OUTPUT_NAMES } from "../../compiler/bytecode/machine.js";
import { parseValue } from "../../compiler/bytecode/value-type.js";
import { typeOfShared } from "../link/inspect/variable-values.js";
import type { Move } from "../link/remote-control.js";
import { checkSpeaksProtocol, speaksProtocol } from "../navigator/navigate.js";
import { type Build, isSameBuild } from "../programs/load-build.js";
import { assessCalibration, runCalibration } from "../setup/calibration.js";
import type { LiveSimulation } from "../setup/live-simulation.js";
import type { Rig } from "../setup/rig.js";
import { CALIBRATING, DOWNLOADING, DRIVING, FREE_DRIVING, TAKING_OVER } from "./activities.js";
import type { BrickController } from "./brick/brick-controller.js";
import { PolledBrick } from "./brick/polled-brick.js";
import { checkRobot, SimulatedBrick } from "./brick/simulated-brick.js";
import { simulationView } from "./brick/simulation-view.js";
import type { Command } from "./commands.js";
import { FreeDriving } from "./free-driving.js";
import { type Job, type JobContext, Jobs } from "./jobs.js";
import { Journal } from "./journal.js";
import { loadProject } from "./load-project.js";
import type { LotDraft } from "./lot-draft.js";
import { LotEditor } from "./lot-editor.js";
import { STOPPING, type State } from "./protocol.js";
import { rangesOf } from "./ranges.js";
import { statusOf } from "./status.js";
import { TripController, type TripSettings } from "./trip-controller.js";

const REAL_SAMPLE_MS = 100;
/** These leave the last notice standing. */
const PASSIVE_COMMANDS: readonly Command["kind"][] = ["setSpeed", "pause", "drive", "lookAt"];
const DOES_NOT_BUILD = "The program does not build. Mend its errors, and try again.";

export interface SessionOptions {
  readonly files: Files;
  readonly rig: Rig;
  readonly build: Build;
  /** None for a brick on a bench. */
  readonly draft: LotDraft | undefined;
  readonly trips: TripSettings;
}

export class Session {
  readonly jobs: Jobs;
  /** This session has set the robot going, and has not tried to stop it since. */
  mayMove: boolean = false;
  private readonly rig: Rig;
  private readonly simulation: LiveSimulation | undefined;
  private readonly brick: BrickController;
  /** The same as `brick`, if that is a real one. */
  private readonly polled: PolledBrick | undefined;
  private readonly journal = new Journal();
  private readonly freeDriving = new FreeDriving();
  private editor: LotEditor | undefined;
  private readonly timer: ReturnType<typeof setInterval> | undefined;
  private build: Build;
  private buildError: string | null = null;
  private pages: number = 0;

  constructor(private options: SessionOptions) {
    const { rig, build, trips } = options;
    this.rig = rig;
    this.build = build;
    this.simulation = rig.simulation;
    if (rig.simulation) this.brick = new SimulatedBrick(rig.simulation, () => this.sample());
    else {
      this.brick = this.polled = new PolledBrick(rig, build, trips.slot);
      this.timer = setInterval(() => this.sample(), REAL_SAMPLE_MS);
    }
    this.jobs = new Jobs(
      async ({ signal }) => void (await this.polled?.watch(signal, (text) => this.jobs.notify(text))),
    );
    this.takeProject();
  }

  /** Gives a real brick's session another program and lot. No job but a stop should be running. */
  open(project: Pick<SessionOptions, "build" | "draft" | "trips">): void {
    const hasLeftStart = this.editor?.trips.hasLeftStart;
    this.options = { ...this.options, ...project };
    this.build = project.build;
    this.polled?.expect(project.build);
    this.journal.trail = [];
    this.journal.dialogue = [];
    this.takeProject();
    if (this.editor && hasLeftStart) this.editor.trips.isOnStart = false;
    this.jobs.rewatch();
  }

  /** With a real brick, after the source has changed. It takes away errors that have been mended. */
  async recheck(): Promise<void> {
    if (this.buildError === null) return;
    const build = await this.load().catch(() => undefined);
    if (!build || !this.build.failure) return;
    this.build = build;
    this.polled?.expect(build);
    this.jobs.rewatch();
  }

  /** Call it when a real brick's slots have been changed from outside the session. */
  forgetSlots(): void {
    this.polled?.expect(this.build);
  }

  private takeProject(): void {
    const { rig, build, draft, trips } = this.options;
    this.buildError = build.failure ? this.describeFailure(build.failure) : null;
    const tripController = draft && new TripController(draft, rig, this.brick, this.journal, trips);
    this.editor = tripController && new LotEditor(draft, tripController, this.jobs, () => this.restart());
  }

  state(): State {
    const { brick, journal, simulation } = this;
    const { draft, trips, history } = this.editor ?? {};
    const status = statusOf(this.rig, brick, this.jobs, draft?.lot);
    const isTakingOver = status.activity === FREE_DRIVING && !this.freeDriving.isInControl;
    return {
      status: isTakingOver ? { ...status, activity: TAKING_OVER } : status,
      lot: draft?.view ?? null,
      history: history?.view ?? {},
      ...(trips?.views() ?? { trip: null, roads: null, search: null }),
      trail: journal.trail,
      dialogue: journal.dialogue,
      cameras: trips?.cameras.views() ?? [],
      brick: brick.view(),
      ranges: rangesOf(draft?.lot.robots[simulation?.focus ?? 0]),
      samples: brick.samples,
      datalog: brick.datalog,
      console: brick.console,
      program: brick.listed.listing,
      buildError: this.buildError ?? simulation?.failure ?? null,
      simulation: simulation ? simulationView(simulation) : null,
    };
  }

  /** A camera's latest picture, for the page to draw. */
  frame(camera: number): Uint8Array | undefined {
    return this.editor?.trips.cameras.frameBytes(camera);
  }

  /** Call it whenever a page opens or closes. */
  setPages(count: number): void {
    if (count < this.pages) this.freeDriving.request(undefined);
    if (this.polled) this.polled.isWatched = count > 0;
    this.pages = count;
  }

  /** A command that is refused has changed nothing, so it leaves the notice standing. */
  async handle(command: Command): Promise<void> {
    const { jobs, polled } = this;
    const { notice } = jobs;
    const mayStillMove = polled?.isStopPending || polled?.isUnplugged;
    if (!mayStillMove && !PASSIVE_COMMANDS.includes(command.kind)) jobs.notice = undefined;
    try {
      await this.perform(command);
    } catch (error) {
      jobs.notice ??= notice;
      throw error;
    }
  }

  private async perform(command: Command): Promise<void> {
    const { jobs, brick } = this;
    switch (command.kind) {
      case "go":
        // The second click of a double click asks for what is being done.
        if (jobs.activity === DRIVING) return;
        checkSpeaksProtocol(brick.listed.program);
        this.inLot.trips.checkCanGo();
        return this.startMoving(DRIVING, ({ signal }) => this.inLot.trips.go(brick.listed.program, signal));
      case "stop":
        return this.interrupt(STOPPING, () => this.stop());
      case "setGoal":
        jobs.checkIdle();
        return this.inLot.trips.setGoal(command.goal);
      case "setPlanner":
        return this.inLot.trips.setPlanner(command.planner);
      case "mark":
        return this.inLot.trips.mark(command.road, command.state);
      case "saveLot":
        return this.inLot.draft.save();
      case "download":
        if (!command.runs) return this.start(DOWNLOADING, (context) => this.download(context, command.slot));
        return this.startMoving(DOWNLOADING, async (context) => {
          const downloaded = await this.download(context, command.slot);
          return `${downloaded} ${(await this.run(context, undefined)) ?? ""}`.trim();
        });
      case "run":
        if (this.build.failure) throw new UserError(DOES_NOT_BUILD);
        return this.startMoving("Starting", (context) => this.run(context, command.robot));
      case "calibrate":
        jobs.checkIdle();
        this.checkAlone();
        this.checkTower();
        this.inLot.trips.isOnStart = false;
        return this.startMoving(CALIBRATING, (context) => this.calibrate(context));
      case "readDatalog":
        return this.start("Reading the datalog", async (context) => void (await this.polled?.readDatalog(context)));
      case "write":
        // Other jobs have another program on the brick, or none.
        if (jobs.activity !== DRIVING) jobs.checkIdle();
        return brick.write(
          command.name,
          parseValue(command.name, String(command.value), typeOfShared(brick.listed.program, command.name)),
        );
      case "drive":
        return this.drive(command.move);
      case "pause":
        return this.simulated.setPaused(command.isPaused);
      case "setSpeed":
        this.simulated.pacer.speed = command.speed;
        return;
      case "restart":
        return this.simulated && this.restartWith(undefined, this.options.draft?.staleness);
      case "lookAt":
        jobs.checkIdle();
        this.journal.trail = [];
        return this.simulated.setFocus(checkRobot(this.simulated, command.robot));
      case "step":
        return this.simulated.beginStep(command.task, command.unit);
      case "setBreakpoint":
        return void this.simulated.debugger.breakpoints[command.isSet ? "add" : "delete"](command.at);
      case "setDebug":
        return this.simulated && this.rebuild(command.isDebug);
      case "setInput":
        return this.simulated.setInput(command.input, command.raw);
      default:
        return this.inLot.handle(command);
    }
  }

  /** In simulation, after the source has been saved. If it does not build, the old program runs on. */
  async rebuild(debug: boolean | undefined, onlyIfChanged: boolean = false): Promise<void> {
    const build = await this.load(debug).catch(() => undefined);
    if (!build || (onlyIfChanged && isSameBuild(build, this.build))) return;
    await this.restartWith(build, "Rebuilt and restarted.");
  }

  /** Leaves the motors braked if it `stops` or a stop is owed, and throws if it cannot. */
  async close(stops: boolean = true): Promise<void> {
    clearInterval(this.timer);
    await this.whileTimeRuns(
      this.jobs.close(async () => (stops || this.polled?.isStopPending ? this.stop() : undefined)),
    );
    if (this.jobs.notice?.isError) throw new UserError(this.jobs.notice.text);
  }

  /** For the commands that need a lot. */
  private get inLot(): LotEditor {
    if (this.editor) return this.editor;
    throw new UserError("The brick lies on a bench. Start rcxc again with a lot, such as --grid 4x3.");
  }

  private get robotCount(): number {
    return this.simulation?.simulator.engine.bricks.length ?? 1;
  }

  private get simulated(): LiveSimulation {
    if (this.simulation) return this.simulation;
    throw new UserError("Only a simulated brick can do that. Leave out --port.");
  }

  private checkAlone(): void {
    if (this.robotCount > 1)
      throw new UserError("A brick has no address, so all of these would answer. Use a world with one robot.");
  }

  private checkTower(): void {
    if (this.polled?.isUnplugged) throw new UserError("That needs the tower. Plug it in, and try again.");
  }

  private sample(): void {
    const { simulation } = this;
    this.editor?.trips.checkCameras();
    const pose = simulation
      ? simulation.simulator.engine.robots.at(simulation.focus)?.pose
      : this.editor?.trips.believedPose();
    if (pose) this.journal.trace(pose);
  }

  private start(activity: string, job: Job): void {
    this.checkTower();
    this.jobs.start(activity, job);
  }

  private startMoving(activity: string, job: Job): void {
    this.start(activity, (context) =>
      job(context).finally(() => {
        if (this.polled) this.polled.isStopPending = !this.rig.brick.link.isSynchronised;
      }),
    );
    this.mayMove = true;
    this.simulation?.setPaused(false);
  }

  private interrupt(activity: string, job: Job): Promise<void> {
    this.freeDriving.request(undefined);
    return this.whileTimeRuns(this.jobs.replace(activity, job));
  }

  private whileTimeRuns(job: Promise<void>): Promise<void> {
    return this.simulation?.pacer.hurry(job) ?? job;
  }

  private async stop(): Promise<string> {
    // A stop that fails is owed, and is tried until it gets through.
    this.mayMove = false;
    await this.brick.stop();
    if (this.robotCount > 1) return `Stopped all ${this.robotCount} robots.`;
    const isOffStart = !this.simulation && this.editor?.trips.isOnStart === false;
    return `Stopped, with the motors braked.${isOffStart ? " Put the robot on its start before you press Go." : ""}`;
  }

  private restartWith(build: Build | undefined, notice: string | undefined): Promise<void> {
    return this.interrupt("Restarting", async () => {
      this.restart(build);
      return notice;
    });
  }

  private restart(build: Build = this.build): void {
    this.simulation?.restart(this.options.draft?.simulatedLot(build.project), build);
    this.build = build;
    this.editor?.trips.reset(!this.simulation);
  }

  private async load(debug: boolean | undefined = this.build.project.debug): Promise<Build> {
    try {
      const build = await loadProject(this.options.files, { ...this.build.project, debug });
      this.buildError = null;
      return build;
    } catch (error) {
      this.buildError = this.describeFailure(causeOf(error));
      if (!this.jobs.notice?.isError) this.jobs.notice = undefined;
      throw new UserError(DOES_NOT_BUILD);
    }
  }

  private describeFailure(cause: string): string {
    const consequence = this.build.failure
      ? "nothing runs until it is mended"
      : "the brick keeps the program that it had";
    return `The source does not build, so ${consequence}.\n\n${cause}`;
  }

  private async download(context: JobContext, slot: number | undefined): Promise<string> {
    const { brick, robotCount } = this;
    const build = await this.load();
    await brick.download(build, context, slot);
    this.build = build;
    if (this.simulation) this.editor?.trips.reset(false);
    if (robotCount > 1) return `All ${robotCount} robots have their programs, and wait at their starts.`;
    return `${brick.listed.listing.name} is on the brick: ${brick.listed.listing.bytes} bytes.`;
  }

  private async run(context: JobContext, robot: number | undefined): Promise<string | undefined> {
    await this.brick.run(context, robot);
    if (this.editor && !speaksProtocol(this.brick.listed.program)) this.editor.trips.isOnStart = false;
    if (this.robotCount > 1)
      return robot === undefined ? `Started all ${this.robotCount} robots.` : `Started robot #${robot + 1}.`;
    // A real brick cannot report whether it runs.
    return this.simulation ? undefined : `${this.brick.listed.listing.name} has been started.`;
  }

  /** Measures the robot, and puts the figures in the lot. */
  private async calibrate(context: JobContext): Promise<string> {
    const measurement = await runCalibration(this.options.files, this.rig.brick, this.inLot.draft.lot, context);
    const { calibration, remedies, warnings, unchecked } = assessCalibration(measurement);
    if (remedies.length > 0) throw new UserError(remedies.join(" "));
    this.inLot.setCalibration(calibration);
    const { leftEye, rightEye, speed } = calibration;
    const figures = `floor ${leftEye.floor} and ${rightEye.floor}, tape ${leftEye.tape} and ${rightEye.tape}, ${speed} mm/s`;
    return [`Calibrated: ${figures}. Save the lot to keep them.`, ...warnings, ...unchecked].join(" ");
  }

  private drive(move: Move | undefined): void {
    this.freeDriving.request(move);
    if (!move || this.jobs.activity === FREE_DRIVING) return;
    this.checkAlone();
    this.startMoving(FREE_DRIVING, async ({ signal }) => {
      if (this.editor) this.editor.trips.isOnStart = false;
      const { left, right } = this.options.draft?.lot.robots[0].wheels ?? { left: 1, right: 2 };
      await this.freeDriving.drive(this.rig.brick, [OUTPUT_NAMES[left], OUTPUT_NAMES[right]], signal);
      return undefined;
    });
  }
}
