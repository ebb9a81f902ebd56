// One run of the dashboard: what the page is shown, and which part each of its commands goes to.
import type { Files } from "../../common/files.js";
import { UserError } from "../../common/user-error.js";
import { parseValue } from "../../compiler/bytecode/value-type.js";
import { typeOfShared } from "../link/inspect/variable-values.js";
import { type Build, isSameBuild } from "../programs/load-build.js";
import type { LiveSimulation } from "../setup/live-simulation.js";
import type { AnyRig } from "../setup/rig.js";
import { DRIVING, FREE_DRIVING, TAKING_OVER } from "./activities.js";
import type { BrickController } from "./brick/brick-controller.js";
import { PolledBrick } from "./brick/polled-brick.js";
import { RealFleet } from "./brick/real-fleet.js";
import { checkRobot, SimulatedBrick } from "./brick/simulated-brick.js";
import { simulationView } from "./brick/simulation-view.js";
import { Builds } from "./builds.js";
import type { Command } from "./commands.js";
import { type Job, Jobs } from "./jobs.js";
import { Journal } from "./journal.js";
import type { LotDraft } from "./lot-draft.js";
import { LotEditor } from "./lot-editor.js";
import { STOPPING, type State } from "./protocol.js";
import { rangesOf } from "./ranges.js";
import { RobotJobs } from "./robot-jobs.js";
import type { TripSettings } from "./running-trip.js";
import { statusOf } from "./status.js";
import { TripController } from "./trip-controller.js";

const REAL_SAMPLE_MS = 100;
/** These leave the last notice standing. */
const PASSIVE_COMMANDS: readonly Command["kind"][] = ["setSpeed", "pause", "drive", "lookAt"];

export interface SessionOptions {
  readonly files: Files;
  readonly rig: AnyRig;
  readonly build: Build;
  /** None for a brick on a bench. */
  readonly draft: LotDraft | undefined;
  readonly trips: TripSettings;
}

export class Session {
  readonly jobs: Jobs;
  private readonly rig: AnyRig;
  private readonly brick: BrickController;
  /** The same as `brick`, if that is a lone real one. */
  private readonly polled: PolledBrick | undefined;
  private readonly robots: RobotJobs;
  private readonly builds: Builds;
  private readonly journal = new Journal();
  private readonly timer: ReturnType<typeof setInterval> | undefined;
  /** It outlasts a lot that has an error. */
  private hasLeftStart: boolean = false;
  private pages: number = 0;

  constructor(options: SessionOptions) {
    const { files, rig, build, trips } = options;
    this.rig = rig;
    if (rig.simulation) this.brick = new SimulatedBrick(rig.simulation, () => this.sample());
    else {
      if (rig.brick) this.brick = this.polled = new PolledBrick(rig, build, trips.slot);
      else this.brick = new RealFleet(rig);
      this.timer = setInterval(() => this.sample(), REAL_SAMPLE_MS);
    }
    const { brick, polled } = this;
    const jobs: Jobs = new Jobs(async ({ signal }) => void (await brick.watch?.(signal, (text) => jobs.notify(text))));
    this.jobs = jobs;
    this.builds = new Builds(files, build, () => {
      if (!jobs.notice?.isError) jobs.notice = undefined;
    });
    this.robots = new RobotJobs({ files, rig, brick, polled, jobs, builds: this.builds });
    this.takeLot(options);
  }

  /** This session has set a robot going, and has not tried to stop it since. */
  get mayMove(): boolean {
    return this.robots.mayMove;
  }

  /** Gives a real brick's session another program and lot. No job but a stop should be running. */
  open(project: Pick<SessionOptions, "build" | "draft" | "trips">): void {
    this.hasLeftStart = this.trips?.standings.hasAnyLeftStart ?? this.hasLeftStart;
    this.builds.take(project.build);
    this.forgetSlots();
    this.journal.clear();
    this.takeLot(project);
    if (this.hasLeftStart) this.trips?.standings.setOnStarts(false);
    this.jobs.rewatch();
  }

  /** With a real brick, after the source has changed. It takes away errors that have been mended. */
  async recheck(): Promise<void> {
    const { builds } = this;
    if (builds.error === null) return;
    const build = await builds.load().catch(() => undefined);
    if (!build || !builds.current.failure) return;
    builds.current = build;
    this.forgetSlots();
    this.jobs.rewatch();
  }

  /** Call it when a real brick's slots have been changed from outside the session. */
  forgetSlots(): void {
    this.polled?.expect(this.builds.current);
  }

  state(): State {
    const { brick, journal, rig } = this;
    const { simulation } = rig;
    const { draft, trips, history } = this.robots.editor ?? {};
    const status = statusOf(rig, brick, this.jobs, draft?.lot);
    const isTakingOver = status.activity === FREE_DRIVING && !this.robots.freeDriving.isInControl;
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
      buildError: this.builds.error ?? simulation?.failure ?? null,
      simulation: simulation ? simulationView(simulation) : null,
    };
  }

  /** A camera's latest picture, for the page to draw. */
  frame(camera: number): Uint8Array | undefined {
    return this.trips?.cameras.frameBytes(camera);
  }

  /** Call it whenever a page opens or closes. */
  setPages(count: number): void {
    if (count < this.pages) this.robots.freeDriving.request(undefined);
    if (this.polled) this.polled.isWatched = count > 0;
    this.pages = count;
  }

  /** A command that is refused has changed nothing, so it leaves the notice standing. */
  async handle(command: Command): Promise<void> {
    const { jobs, polled, brick } = this;
    const { notice } = jobs;
    const mayStillMove = polled?.isStopPending || brick.tower?.isUnplugged;
    if (!mayStillMove && !PASSIVE_COMMANDS.includes(command.kind)) jobs.notice = undefined;
    try {
      await this.perform(command);
    } catch (error) {
      jobs.notice ??= notice;
      throw error;
    }
  }

  /** In simulation, after the source has been saved. If it does not build, the old program runs on. */
  async rebuild(debug: boolean | undefined, onlyIfChanged: boolean = false): Promise<void> {
    const build = await this.builds.load(debug).catch(() => undefined);
    if (!build || (onlyIfChanged && isSameBuild(build, this.builds.current))) return;
    await this.restartWith(build, "Rebuilt and restarted.");
  }

  /** Leaves the motors braked if it `stops` or a stop is owed, and throws if it cannot. */
  async close(stops: boolean = true): Promise<void> {
    clearInterval(this.timer);
    await this.whileTimeRuns(
      this.jobs.close(async () => (stops || this.polled?.isStopPending ? this.robots.stop() : undefined)),
    );
    if (this.jobs.notice?.isError) throw new UserError(this.jobs.notice.text);
  }

  private async perform(command: Command): Promise<void> {
    const { jobs, brick, robots } = this;
    switch (command.kind) {
      case "go":
        return robots.go();
      case "stop":
        return this.interrupt(STOPPING, () => robots.stop());
      case "download":
        return robots.download(command.slot, command.runs);
      case "run":
        return robots.run(command.robot);
      case "calibrate":
        return robots.calibrate(command.robot ?? 0);
      case "readDatalog":
        return robots.readDatalog();
      case "write":
        // Other jobs have another program on the brick, or none.
        if (jobs.activity !== DRIVING) jobs.checkIdle();
        return brick.write(
          command.name,
          parseValue(command.name, String(command.value), typeOfShared(brick.listed.program, command.name)),
        );
      case "drive":
        return robots.drive(command.move);
      case "pause":
        return this.simulated.setPaused(command.isPaused);
      case "setSpeed":
        this.simulated.pacer.speed = command.speed;
        return;
      case "restart":
        return this.simulated && this.restartWith(undefined, robots.editor?.draft.staleness);
      case "lookAt":
        return this.lookAt(checkRobot(robots.robotCount, command.robot));
      case "step":
        return this.simulated.beginStep(command.task, command.unit);
      case "setBreakpoint":
        return void this.simulated.debugger.breakpoints[command.isSet ? "add" : "delete"](command.at);
      case "setDebug":
        return this.simulated && this.rebuild(command.isDebug);
      case "setInput":
        return this.simulated.setInput(command.input, command.raw);
      default:
        return robots.inLot.handle(command);
    }
  }

  private get trips(): TripController | undefined {
    return this.robots.editor?.trips;
  }

  private get simulated(): LiveSimulation {
    if (this.rig.simulation) return this.rig.simulation;
    throw new UserError("Only a simulated brick can do that. Leave out --port.");
  }

  private takeLot({ draft, trips }: Pick<SessionOptions, "draft" | "trips">): void {
    const controller = draft && new TripController(draft, this.rig, this.brick, this.journal, trips);
    this.robots.editor = controller && new LotEditor(draft, controller, this.jobs, () => this.restart());
  }

  private lookAt(robot: number): void {
    const { fleet, simulation } = this.rig;
    if (fleet) this.robots.inLot.trips.focus = robot;
    else this.jobs.checkIdle();
    this.journal.trail = [];
    simulation?.setFocus(robot);
  }

  private sample(): void {
    const { simulation } = this.rig;
    this.trips?.sample();
    const pose = simulation
      ? simulation.simulator.engine.robots.at(simulation.focus)?.pose
      : this.trips?.believedPose();
    if (pose) this.journal.trace(pose);
  }

  private interrupt(activity: string, job: Job): Promise<void> {
    this.robots.freeDriving.request(undefined);
    return this.whileTimeRuns(this.jobs.replace(activity, job));
  }

  private whileTimeRuns(job: Promise<void>): Promise<void> {
    return this.rig.simulation?.pacer.hurry(job) ?? job;
  }

  private restartWith(build: Build | undefined, notice: string | undefined): Promise<void> {
    return this.interrupt("Restarting", async () => {
      this.restart(build);
      return notice;
    });
  }

  private restart(build: Build = this.builds.current): void {
    const { simulation } = this.rig;
    simulation?.restart(this.robots.editor?.draft.simulatedLot(build.project), build);
    this.builds.current = build;
    this.trips?.reset(!simulation);
  }
}
