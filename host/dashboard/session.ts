// One run of the dashboard: what the page is shown, and what its commands do.
import { causeOf, UserError } from "../../common/user-error.js";
import { parseValue } from "../../compiler/bytecode/value-type.js";
import { typeOfShared } from "../link/inspect/variable-values.js";
import type { Move } from "../link/remote-control.js";
import { checkSpeaksProtocol, speaksProtocol } from "../navigator/navigate.js";
import type { Served } from "../node/dashboard/server.js";
import { type Build, buildProject, isSameBuild } from "./build.js";
import { calibrateInto } from "./calibration.js";
import type { Command } from "./commands.js";
import { FREE_DRIVING, FreeDriving } from "./free-driving.js";
import { type Job, type JobContext, Jobs } from "./jobs.js";
import { Journal } from "./journal.js";
import type { LotDraft } from "./lot-draft.js";
import { LotEditor } from "./lot-editor.js";
import { STOPPING, type State } from "./protocol.js";
import { rangesOf } from "./ranges.js";
import { RealRig } from "./rigs/real-rig.js";
import type { Rig } from "./rigs/rig.js";
import { SimulatedRig } from "./rigs/simulated-rig.js";
import { statusOf } from "./status.js";
import { TripController, type TripOptions } from "./trip-controller.js";

const REAL_WATCH_MS = 100;
/** These leave the last notice standing. */
const LOOKING_ON: readonly Command["kind"][] = ["setSpeed", "pause", "drive", "lookAt"];
const DRIVING = "Driving";
const DOES_NOT_BUILD = "The program does not build. Mend its errors, and try again.";

export interface SessionOptions {
  readonly rig: Rig;
  readonly draft: LotDraft | undefined;
  readonly trips: TripOptions;
}

export class Session implements Served {
  private readonly rig: Rig;
  private readonly simulation: SimulatedRig | undefined;
  private readonly jobs: Jobs;
  private readonly journal = new Journal();
  private readonly freeDriving = new FreeDriving();
  private readonly desk: TripController | undefined;
  private readonly editor: LotEditor | undefined;
  private readonly timer: NodeJS.Timeout | undefined;
  private buildError: string | null = null;
  private pages: number = 0;

  constructor(private readonly options: SessionOptions) {
    const { rig, draft } = options;
    this.rig = rig;
    this.simulation = rig instanceof SimulatedRig ? rig : undefined;
    this.jobs = new Jobs((signal) => rig.watch(signal, (text) => this.jobs.tell(text)));
    if (rig.build.failure) this.buildError = this.describeFailure(rig.build.failure);
    this.desk = draft && new TripController(draft, rig, this.journal, options.trips);
    this.editor = draft && this.desk && new LotEditor(draft, this.desk, this.jobs, () => this.restart());
    if (this.simulation) this.simulation.onSample = () => this.keepWatch();
    else this.timer = setInterval(() => this.keepWatch(), REAL_WATCH_MS);
  }

  state(): State {
    const { rig, desk, journal } = this;
    const status = statusOf(rig, this.jobs, this.options.draft?.lot);
    const simulation = this.simulation?.simulationView() ?? null;
    const isTakingOver = status.activity === FREE_DRIVING && !this.freeDriving.isInControl;
    return {
      status: isTakingOver ? { ...status, activity: "Taking over" } : status,
      lot: this.options.draft?.view ?? null,
      history: this.editor?.history.view ?? {},
      ...(desk?.views() ?? { trip: null, roads: null, search: null }),
      trail: journal.trail,
      dialogue: journal.dialogue,
      cameras: desk?.cameras.views() ?? [],
      brick: rig.view(),
      ranges: rangesOf(this.options.draft?.lot.robots[simulation?.focus ?? 0]),
      samples: rig.samples,
      datalog: rig.datalog,
      program: this.rig.listed.view,
      buildError: this.buildError ?? this.simulation?.failure ?? null,
      simulation,
    };
  }

  frame(camera: number): Uint8Array | undefined {
    return this.desk?.cameras.frameBytes(camera);
  }

  setPages(count: number): void {
    if (count < this.pages) this.freeDriving.wish(undefined);
    if (this.rig instanceof RealRig) this.rig.isWatched = count > 0;
    this.pages = count;
  }

  /** A command that is refused has changed nothing, so it leaves the notice standing. */
  async obey(command: Command): Promise<void> {
    const { jobs, rig } = this;
    const { notice } = jobs;
    const mayStillMove = rig instanceof RealRig && (rig.isStopOwed || rig.isUnplugged);
    if (!mayStillMove && !LOOKING_ON.includes(command.kind)) jobs.notice = undefined;
    try {
      await this.perform(command);
    } catch (error) {
      jobs.notice ??= notice;
      throw error;
    }
  }

  private async perform(command: Command): Promise<void> {
    const { jobs, rig } = this;
    switch (command.kind) {
      case "go":
        // The second click of a double click asks for what is being done.
        if (jobs.activity === DRIVING) return;
        checkSpeaksProtocol(this.rig.listed.program);
        this.trips.checkErrand();
        return this.startMoving(DRIVING, ({ signal }) => this.trips.go(this.rig.listed.program, signal));
      case "stop":
        return this.interrupt(STOPPING, () => this.stop());
      case "setGoal":
        jobs.checkIdle();
        return this.trips.setGoal(command.goal);
      case "setPlanner":
        return this.trips.setPlanner(command.planner);
      case "mark":
        return this.trips.mark(command.road, command.state);
      case "saveLot":
        return this.draft.save();
      case "download":
        return this.start("Downloading", (context) => this.download(context));
      case "run":
        if (rig.build.failure) throw new UserError(DOES_NOT_BUILD);
        return this.startMoving("Starting", (context) => this.run(context, command.robot));
      case "calibrate":
        jobs.checkIdle();
        this.checkAlone();
        this.checkTower();
        this.trips.isOnStart = false;
        return this.startMoving("Calibrating", (context) =>
          calibrateInto(this.edits, this.draft.lot, rig.brick, context),
        );
      case "readDatalog":
        return this.start("Reading the datalog", async (context) => void (await rig.readDatalog(context)));
      case "write":
        // Other jobs have another program on the brick, or none.
        if (jobs.activity !== DRIVING) jobs.checkIdle();
        return rig.write(
          command.name,
          parseValue(command.name, String(command.value), typeOfShared(rig.listed.program, command.name)),
        );
      case "drive":
        return this.drive(command.move);
      case "pause":
        return this.simulated.setPaused(command.isPaused);
      case "setSpeed":
        this.simulated.pacer.speed = command.speed;
        return;
      case "restart":
        return (
          this.simulated &&
          this.interrupt("Restarting", async () => {
            this.restart();
            return this.options.draft?.staleness;
          })
        );
      case "lookAt":
        jobs.checkIdle();
        this.journal.trail = [];
        return this.simulated.lookAt(command.robot);
      case "step":
        return this.simulated.beginStep(command.task, command.unit);
      case "setBreakpoint":
        return void this.simulated.breakpoints[command.isSet ? "add" : "delete"](command.at);
      case "setDebug":
        return this.simulated && this.rebuild(command.isDebug);
      case "setInput":
        return this.simulated.setInput(command.input, command.raw);
      default:
        return this.edits.obey(command);
    }
  }

  /** In simulation, after the source has been saved. If it does not build, the old program runs on. */
  async rebuild(isDebug: boolean = this.rig.build.isDebug, onlyIfChanged: boolean = false): Promise<void> {
    const build = await this.build(isDebug).catch(() => undefined);
    if (!build || (onlyIfChanged && isSameBuild(build, this.rig.build))) return;
    await this.interrupt("Restarting", async () => {
      this.restart(build);
      return "Rebuilt and restarted.";
    });
  }

  /** Leaves the motors braked, and throws if it cannot. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.whileTimeRuns(this.jobs.close(() => this.stop()));
    if (this.jobs.notice?.isError) throw new UserError(this.jobs.notice.text);
  }

  private get trips(): TripController {
    return this.desk ?? noLot();
  }

  private get edits(): LotEditor {
    return this.editor ?? noLot();
  }

  private get robotCount(): number {
    return this.simulation?.robotCount ?? 1;
  }

  private get draft(): LotDraft {
    return this.options.draft ?? noLot();
  }

  private get simulated(): SimulatedRig {
    if (this.simulation) return this.simulation;
    throw new UserError("Only a simulated brick can do that. Leave out --port.");
  }

  private checkAlone(): void {
    if (this.robotCount > 1)
      throw new UserError("A brick has no address, so all of these would answer. Use a world with one robot.");
  }

  private checkTower(): void {
    if (this.rig instanceof RealRig && this.rig.isUnplugged)
      throw new UserError("That needs the tower. Plug it in, and try again.");
  }

  private keepWatch(): void {
    this.desk?.keepWatch();
    const pose = this.simulation ? this.simulation.pose : this.desk?.believedPose();
    if (pose) this.journal.trace(pose);
  }

  private start(activity: string, job: Job): void {
    this.checkTower();
    this.jobs.start(activity, job);
  }

  private startMoving(activity: string, job: Job): void {
    const { rig } = this;
    this.start(activity, (context) =>
      job(context).finally(() => {
        if (rig instanceof RealRig) rig.isStopOwed = !rig.brick.link.isInTouch;
      }),
    );
    this.simulation?.setPaused(false);
  }

  private interrupt(activity: string, job: Job): Promise<void> {
    this.freeDriving.wish(undefined);
    return this.whileTimeRuns(this.jobs.replace(activity, job));
  }

  private whileTimeRuns(job: Promise<void>): Promise<void> {
    return this.simulation?.pacer.hurry(job) ?? job;
  }

  private async stop(): Promise<string> {
    await this.rig.stop();
    if (this.robotCount > 1) return `Stopped all ${this.robotCount} robots.`;
    const isAstray = !this.simulation && this.desk?.isOnStart === false;
    return `Stopped, with the motors braked.${isAstray ? " Put the robot on its start before you press Go." : ""}`;
  }

  private restart(build?: Build): void {
    this.simulation?.restart(this.options.draft?.world, build);
    this.desk?.reset(!this.simulation);
  }

  private async build(isDebug: boolean): Promise<Build> {
    try {
      const build = await buildProject(this.rig.build.project, isDebug);
      this.buildError = null;
      return build;
    } catch (error) {
      this.buildError = this.describeFailure(causeOf(error));
      if (!this.jobs.notice?.isError) this.jobs.notice = undefined;
      throw new UserError(DOES_NOT_BUILD);
    }
  }

  private describeFailure(cause: string): string {
    const upshot = this.rig.build.failure
      ? "nothing runs until it is mended"
      : "the brick keeps the program that it had";
    return `The source does not build, so ${upshot}.\n\n${cause}`;
  }

  private async download(context: JobContext): Promise<string> {
    const { rig, robotCount } = this;
    await rig.download(await this.build(rig.build.isDebug), context);
    if (this.simulation) this.desk?.reset(false);
    if (robotCount > 1) return `All ${robotCount} robots have their programs, and wait at their starts.`;
    return `${rig.listed.view.name} is on the brick: ${rig.listed.view.bytes} bytes.`;
  }

  private async run(context: JobContext, robot: number | undefined): Promise<string | undefined> {
    await this.rig.run(context, robot);
    if (this.desk && !speaksProtocol(this.rig.listed.program)) this.desk.isOnStart = false;
    if (this.robotCount > 1)
      return robot === undefined ? `Started all ${this.robotCount} robots.` : `Started robot #${robot + 1}.`;
    // A real brick cannot tell whether it runs.
    return this.simulation ? undefined : `${this.rig.listed.view.name} has been started.`;
  }

  private drive(move: Move | undefined): void {
    this.freeDriving.wish(move);
    if (!move || this.jobs.activity === FREE_DRIVING) return;
    this.checkAlone();
    this.startMoving(FREE_DRIVING, async ({ signal }) => {
      if (this.desk) this.desk.isOnStart = false;
      const { left = "B", right = "C" } = this.options.draft?.world.robots?.[0]?.wheels ?? {};
      await this.freeDriving.drive(this.rig.brick, [left, right], signal);
      return undefined;
    });
  }
}

function noLot(): never {
  throw new UserError("The brick lies on a bench. Start rcxc again with a lot, such as --grid 4x3.");
}
