// A virtual brick in a simulated world or on a bench. Looking at it takes none of its time.
import { ConnectedBrick, checkValue, variableOf } from "../../link/connected-brick.js";
import type { Firmware } from "../../link/frame.js";
import { Link } from "../../link/link.js";
import type { Place } from "../../planning/grid.js";
import { parseWorld } from "../../planning/lot.js";
import type { World } from "../../planning/world-schema.js";
import { OPEN_INPUT } from "../../sim/brick/inputs.js";
import type { Machine } from "../../sim/brick/machine.js";
import { simulatedCameras } from "../../sim/camera/index.js";
import type { Engine } from "../../sim/engine.js";
import { describeMishap, type Mishap, watchForMishaps } from "../../sim/mishaps.js";
import { checkInputLevel, createEngine } from "../../sim/simulate.js";
import type { InputChange } from "../../sim/timeline.js";
import { poseOf } from "../../sim/world/scene.js";
import type { FrameSource } from "../../vision/frame.js";
import type { ListedProgram } from "../listed-program.js";
import type { BrickView, Sample, SimulationView } from "../protocol.js";
import { Debugger } from "./debugger.js";
import { describeSound, viewOf } from "./machine-view.js";
import { Pacer } from "./pacer.js";
import { type Rig, withSample } from "./rig.js";

const ROM = "0301";
const SAMPLE_MS = 100;
const KEPT_SOUNDS = 8;

export interface SimulationOptions {
  readonly firmware: Firmware;
  readonly seed: number;
  /** Whether the program runs from the first moment, and does not wait for a navigator. */
  readonly startsProgram: boolean;
  /** On a bench, the inputs' first levels and what changes them. */
  readonly levels?: readonly number[];
  readonly changes?: readonly InputChange[];
  /** Told of all that the brick does. */
  readonly onEvent?: (event: { readonly atMs: number; readonly kind: string }) => void;
}

/** All that a restart replaces. */
interface Run {
  readonly engine: Engine;
  readonly machine: Machine;
  readonly brick: ConnectedBrick;
  readonly debugger: Debugger;
  readonly cameras: readonly FrameSource[];
  readonly mishaps: readonly Mishap[];
  readonly spacing: number | undefined;
}

export class SimulatedRig implements Rig {
  readonly pacer: Pacer = new Pacer(
    () => this.present.engine,
    () => this.step(),
  );
  readonly breakpoints: Set<string> = new Set();
  samples: readonly Sample[] = [];
  /** Called at each sample. */
  onSample: (() => void) | undefined;
  private readonly levels: number[];
  private readonly firstCameras: World["cameras"];
  private sounds: NonNullable<BrickView["sounds"]> = [];
  private soundCount: number = 0;
  private present: Run;

  constructor(
    private world: World | undefined,
    private listed: ListedProgram,
    private readonly options: SimulationOptions,
  ) {
    this.levels = [...(options.levels ?? [OPEN_INPUT, OPEN_INPUT, OPEN_INPUT])];
    this.firstCameras = world?.cameras;
    this.present = this.begin();
  }

  get brick(): ConnectedBrick {
    return this.present.brick;
  }

  get cameras(): readonly FrameSource[] {
    return this.present.cameras;
  }

  get millivolts(): number {
    return this.present.machine.surroundings.batteryMillivolts();
  }

  get datalog(): readonly number[] {
    return this.present.machine.memory.loggedValues();
  }

  get engine(): Engine {
    return this.present.engine;
  }

  /** No job may be using the brick. */
  restart(world: World | undefined = this.world, listed: ListedProgram = this.listed): void {
    if (listed !== this.listed) for (const at of this.breakpoints) if (at.startsWith("#")) this.breakpoints.delete(at);
    if (this.present.debugger.held) this.pacer.isPaused = false;
    [this.world, this.listed, this.samples, this.sounds] = [world, listed, [], []];
    this.present = this.begin();
  }

  view(): BrickView {
    const { machine, mishaps } = this.present;
    const warnings = mishaps.map(describeMishap);
    return { ...viewOf(machine, this.listed, this.present.debugger), sounds: this.sounds, warnings };
  }

  simulationView(): SimulationView {
    const { engine, machine } = this.present;
    const { held } = this.present.debugger;
    return {
      nowMs: engine.nowMs,
      isPaused: this.pacer.isPaused,
      speed: this.pacer.speed,
      breakpoints: [...this.breakpoints],
      heldTask: held && machine.tasks.indexOf(held),
      tasks: this.present.debugger.tasks(),
      levels: this.world ? undefined : this.levels,
      robots: engine.robots.map(({ pose }) => pose),
      cars: engine.traffic.cars.filter(({ isPresent }) => isPresent).map(({ x, y }) => ({ x, y })),
    };
  }

  setPaused(isPaused: boolean): void {
    this.present.debugger.cancelStep();
    this.pacer.isPaused = isPaused;
  }

  beginStep(task: number, unit: "instruction" | "line"): void {
    this.present.debugger.beginStep(task, unit);
    this.pacer.isPaused = false;
  }

  setInput(input: number, raw: number): void {
    checkInputLevel(input, raw);
    this.levels[input - 1] = raw;
    this.present.engine.bricks[0].setInput(input - 1, raw);
  }

  async watch(): Promise<void> {}

  place(start: Place): void {
    const { engine, spacing } = this.present;
    if (spacing !== undefined) engine.robots[0].pose = poseOf(start, spacing);
  }

  async download(listed: ListedProgram): Promise<void> {
    this.restart(this.world, listed);
    this.present.machine.stopTasks();
  }

  async run(): Promise<void> {
    this.present.machine.stopTasks();
    this.present.machine.startTask(0);
  }

  async stop(): Promise<void> {
    for (const brick of this.present.engine.bricks) brick.machine?.stopAndBrake();
  }

  async write(name: string, value: number): Promise<void> {
    this.present.machine.variables[variableOf(this.listed.program.shared, name)] = checkValue(name, value);
  }

  /** It is always up to date. */
  async readDatalog(): Promise<void> {}

  private begin(): Run {
    const { world, listed, options, pacer } = this;
    const engine = createEngine(world, options.firmware, options.seed);
    const [virtual] = engine.bricks;
    if (!world) for (const [input, raw] of this.levels.entries()) virtual.setInput(input, raw);
    const machine = virtual.store(listed.program.chunks);
    if (options.startsProgram) machine.startTask(0);
    virtual.onEvent = (event, atMs): void => {
      options.onEvent?.({ atMs: Math.round(atMs), ...event });
      const text = describeSound(event);
      if (text) this.sounds = [...this.sounds.slice(1 - KEPT_SOUNDS), { id: this.soundCount++, atMs, text }];
    };
    const debug = new Debugger(machine, listed, this.breakpoints);
    machine.holds = (task): boolean => !pacer.isHurried && debug.holds(task);
    engine.tower.open();
    // A simulated camera stays where it hangs, wherever its corners are dragged.
    const cameras = world?.cameras?.map((it, index) => ({ ...it, corners: this.firstCameras?.[index].corners }));
    const lot = world && parseWorld({ ...world, cameras });
    return {
      engine,
      machine,
      brick: new ConnectedBrick(new Link(pacer), options.firmware, ROM),
      debugger: debug,
      cameras: lot ? simulatedCameras(lot, engine, options.seed) : [],
      mishaps: watchForMishaps(machine, listed.program),
      spacing: lot?.spacing,
    };
  }

  private step(): void {
    const { engine, machine } = this.present;
    if (machine.heldRound) engine.bricks[0].advanceTo(engine.nowMs);
    else {
      for (const { atMs, input, raw } of this.options.changes ?? [])
        if (atMs === engine.nowMs) this.setInput(input, raw);
      engine.tick();
      if (engine.nowMs % SAMPLE_MS === 0) this.sample();
    }
    if (!machine.heldRound) this.present.debugger.held = undefined;
    if (this.present.debugger.takeHalt()) this.pacer.isPaused = true;
  }

  private sample(): void {
    const { engine, machine } = this.present;
    const levels = machine.inputs.map(({ raw }) => raw);
    this.samples = withSample(this.samples, engine.nowMs, levels);
    this.onSample?.();
  }
}
