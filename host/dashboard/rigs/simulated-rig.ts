// Virtual bricks in a simulated world or on a bench. Looking at them takes none of their time.
import { UserError } from "../../../common/user-error.js";
import type { Pose } from "../../geometry/plane.js";
import { type ConnectedBrick, variableOf } from "../../link/connected-brick.js";
import { checkInputLevel } from "../../setup/simulate.js";
import { OPEN_INPUT } from "../../sim/brick/inputs.js";
import { simulatedCameras } from "../../sim/camera/index.js";
import { groundOf } from "../../sim/physics/ground.js";
import type { InputChange } from "../../sim/timeline.js";
import type { FrameSource } from "../../vision/frame.js";
import type { Place } from "../../world/grid.js";
import { parseLot } from "../../world/lot.js";
import { poseOf } from "../../world/robots.js";
import type { World } from "../../world/schema/world.js";
import type { Build } from "../build.js";
import type { JobContext } from "../jobs.js";
import type { ListedProgram } from "../listed-program.js";
import type { BrickView, Sample, SimulationView } from "../protocol.js";
import { BreakpointShelf } from "./breakpoint-shelf.js";
import { momentView } from "./moment-view.js";
import { Pacer } from "./pacer.js";
import type { Rig } from "./rig.js";
import { type RunOptions, SimulatedRun } from "./simulated-run.js";

const SAMPLE_MS = 100;

export interface SimulationOptions extends RunOptions {
  /** On a bench, the inputs' first levels and what changes them. */
  readonly levels?: readonly number[];
  readonly changes?: readonly InputChange[];
}

export class SimulatedRig implements Rig {
  readonly pacer: Pacer = new Pacer(
    () => this.present.engine,
    () => this.step(),
  );
  readonly breakpoints: Set<string> = new Set();
  cameras: readonly FrameSource[] = [];
  /** What a host controller has thrown. */
  failure: string | undefined;
  /** Called at each sample. */
  onSample: (() => void) | undefined;
  private readonly shelf: BreakpointShelf = new BreakpointShelf(this.breakpoints);
  private readonly levels: number[];
  private readonly firstCameras: World["cameras"];
  private present: SimulatedRun;

  constructor(
    private world: World | undefined,
    build: Build,
    private readonly options: SimulationOptions,
  ) {
    this.levels = [0, 1, 2].map((input) => options.levels?.[input] ?? OPEN_INPUT);
    this.firstCameras = world?.cameras;
    this.present = this.begin(build);
    this.shelf.open(this.present.focus.path);
  }

  get brick(): ConnectedBrick {
    return this.present.brick;
  }

  get seed(): number {
    return this.options.seed;
  }

  get build(): Build {
    return this.present.build;
  }

  get listed(): ListedProgram {
    return this.present.focus.listed;
  }

  get millivolts(): number {
    return this.present.focus.machine.surroundings.batteryMillivolts();
  }

  get samples(): readonly Sample[] {
    return this.present.focus.samples;
  }

  get datalog(): readonly number[] {
    return this.present.focus.machine.memory.loggedValues();
  }

  get robotCount(): number {
    return this.present.engine.bricks.length;
  }

  /** Of the robot in focus. */
  get pose(): Pose | undefined {
    return this.present.engine.robots.at(this.present.focus.robot)?.pose;
  }

  /** No job may be using the brick. */
  restart(world: World | undefined = this.world, build: Build = this.build): void {
    const { focus, build: oldBuild } = this.present;
    if (focus.debugger.held || this.failure) this.pacer.isPaused = false;
    [this.world, this.failure] = [world, undefined];
    this.present = this.begin(build);
    this.present.lookAt(focus.robot);
    if (build !== oldBuild) this.shelf.carryOver(oldBuild, build);
    this.shelf.open(this.present.focus.path);
  }

  lookAt(robot: number): void {
    this.present.lookAt(this.checked(robot));
    this.shelf.open(this.present.focus.path);
  }

  view(): BrickView {
    return this.present.view();
  }

  simulationView(): SimulationView {
    const { engine, focus, worldRun, lot } = this.present;
    const { held } = focus.debugger;
    return {
      nowMs: engine.nowMs,
      finishedAtMs: lot?.layout.finish && !this.build.failure ? worldRun?.finishedAtMs : undefined,
      isPaused: this.pacer.isPaused,
      speed: this.pacer.speed,
      breakpoints: [...this.breakpoints],
      heldTask: held?.chunk && focus.machine.tasks.indexOf(held),
      tasks: focus.debugger.tasks(),
      levels: this.world ? undefined : this.levels,
      focus: focus.robot,
      ...momentView(this.present),
    };
  }

  setPaused(isPaused: boolean): void {
    this.present.focus.debugger.cancelStep();
    this.pacer.isPaused = isPaused;
  }

  beginStep(task: number, unit: "instruction" | "line"): void {
    this.present.focus.debugger.beginStep(task, unit);
    this.pacer.isPaused = false;
  }

  setInput(input: number, raw: number): void {
    checkInputLevel(input, raw);
    this.levels[input - 1] = raw;
    this.present.engine.bricks[0].setInput(input - 1, raw);
  }

  async watch(): Promise<void> {}

  place(start: Place): void {
    const { engine, lot } = this.present;
    if (!lot) return;
    // A crooked crossing is not where the grid has it.
    engine.robots[0].pose = { ...poseOf(start, lot.spacing), ...groundOf(lot, this.seed).pointAt(start.crossing) };
  }

  async download(build: Build): Promise<void> {
    this.restart(this.world, build);
    this.present.stopAll();
    // A race that has not begun must not be timed, nor be taken for ended.
    if (this.present.lot?.layout.finish) this.pacer.isPaused = true;
  }

  async run(_: JobContext, robot?: number): Promise<void> {
    const robots = robot === undefined ? this.present.engine.bricks.keys() : [this.checked(robot)];
    for (const it of robots) this.present.start(it);
  }

  async stop(): Promise<void> {
    this.present.stopAll();
  }

  async write(name: string, value: number): Promise<void> {
    const { controller, focus } = this.present;
    if (controller && Object.hasOwn(controller.shared, name)) controller.shared[name] = value;
    else focus.machine.variables[variableOf(focus.listed.program.shared, name)] = value;
  }

  /** It is always up to date. */
  async readDatalog(): Promise<void> {}

  private checked(robot: number): number {
    if (robot < this.robotCount) return robot;
    throw new UserError(`There is no robot ${robot + 1}. Reload the page.`);
  }

  private begin(build: Build): SimulatedRun {
    const { world, options } = this;
    const run = new SimulatedRun(world, build, options, this.pacer, this.breakpoints);
    if (!world) for (const [input, raw] of this.levels.entries()) run.engine.bricks[0].setInput(input, raw);
    // A simulated camera stays where it hangs, wherever its corners are dragged.
    const cameras = world?.cameras?.map((it, index) => ({ ...it, corners: this.firstCameras?.[index].corners }));
    this.cameras = cameras ? simulatedCameras(parseLot({ ...world, cameras }), run.engine, options.seed) : [];
    return run;
  }

  private step(): void {
    const { present } = this;
    const { nowMs } = present.engine;
    for (const { atMs, input, raw } of this.options.changes ?? []) if (atMs === nowMs) this.setInput(input, raw);
    try {
      if (present.step() && nowMs % SAMPLE_MS === 0) {
        present.sample();
        this.onSample?.();
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      [this.failure, this.pacer.isPaused] = [error.message, true];
    }
    if (present.focus.debugger.takeHalt()) this.pacer.isPaused = true;
  }
}
