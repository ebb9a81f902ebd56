// A simulation that follows the wall clock, and can be paused, restarted and debugged.
import { UserError } from "../../common/user-error.js";
import { ConnectedBrick } from "../link/connected-brick.js";
import type { FleetLink } from "../link/fleet/fleet-link.js";
import { Link } from "../link/link.js";
import { type Build, listingOf } from "../programs/load-build.js";
import type { Firmware } from "../protocol/frame.js";
import { OPEN_INPUT } from "../sim/brick/inputs.js";
import type { BrickEvent } from "../sim/brick/machine.js";
import { ROM_VERSION } from "../sim/brick/rom.js";
import { type Cue, scheduleCues } from "../sim/runs/cues.js";
import type { Run } from "../sim/runs/run.js";
import type { FrameSource } from "../vision/frame.js";
import type { Lot } from "../world/lot.js";
import { Breakpoints } from "./debugger/breakpoints.js";
import { Debugger } from "./debugger/debugger.js";
import { Pacer } from "./pacer.js";
import type { Rig } from "./rig.js";
import { SimulatedFleetLink, storeAgvs } from "./simulated-fleet.js";
import { Simulator, type SimulatorOptions } from "./simulator.js";

const SAMPLE_MS = 100;

export interface LiveOptions extends Pick<SimulatorOptions, "seed" | "levels" | "runtime"> {
  /** Whether the programs run from the first moment, and do not wait for a navigator. */
  readonly startsPrograms: boolean;
  readonly cues?: readonly Cue[];
  readonly onCue?: (cue: Cue) => void;
  /** Called at the start, and at each restart. */
  readonly onRun?: (run: Run) => void;
}

export class LiveSimulation implements Rig {
  readonly simulation: LiveSimulation = this;
  readonly pacer: Pacer = new Pacer(
    () => this.simulator.engine,
    () => this.step(),
  );
  readonly levels: number[];
  // Each restart sets these anew.
  simulator!: Simulator;
  brick!: ConnectedBrick;
  fleet: FleetLink | undefined;
  cameras!: readonly FrameSource[];
  debugger!: Debugger;
  /** The robot that the debugger is attached to. */
  focus: number = 0;
  /** What a host controller has thrown. */
  failure: string | undefined;
  /** Called ten times in each virtual second. */
  onSample: (() => void) | undefined;
  onFocusEvent: ((event: BrickEvent, atMs: number) => void) | undefined;
  readonly breakpoints: Breakpoints = new Breakpoints();

  constructor(
    private readonly firstLot: Lot | undefined,
    public build: Build,
    private readonly options: LiveOptions,
  ) {
    this.levels = [0, 1, 2].map((input) => options.levels?.[input] ?? OPEN_INPUT);
    this.setUp(firstLot, build);
  }

  /** That of the robot in focus. */
  get firmware(): Firmware {
    return this.simulator.lot?.robots[this.focus].firmware ?? this.build.firmware;
  }

  /** Nothing may be using the brick. */
  restart(lot: Lot | undefined = this.simulator.lot, build: Build = this.build): void {
    if (this.debugger.held || this.failure) this.pacer.isPaused = false;
    this.failure = undefined;
    // A simulated camera stays where it hangs, wherever its corners are dragged.
    const cameras = lot?.cameras.map((it, index) => ({ ...it, corners: this.firstLot?.cameras[index].corners })) ?? [];
    this.setUp(lot && { ...lot, cameras }, build);
  }

  setFocus(robot: number): void {
    this.debugger.machine.shouldPause = undefined;
    this.focus = robot;
    this.debugger = this.attachDebugger();
  }

  setPaused(isPaused: boolean): void {
    this.debugger.cancelStep();
    this.pacer.isPaused = isPaused;
  }

  beginStep(task: number, unit: "instruction" | "line"): void {
    this.debugger.beginStep(task, unit);
    this.pacer.isPaused = false;
  }

  /** On a bench, the level outlasts a restart. */
  setInput(input: number, raw: number): void {
    this.simulator.setInput(input, raw);
    this.levels[input - 1] = raw;
  }

  private setUp(lot: Lot | undefined, build: Build): void {
    const { options, levels } = this;
    const simulator = new Simulator({ ...build, ...options, lot, levels });
    const { isFleet } = build.project;
    if (isFleet) storeAgvs(simulator.engine, [...build.programs.values()]);
    else if (options.startsPrograms) simulator.run.start();
    for (const [robot, brick] of simulator.engine.bricks.entries()) {
      brick.onEvent = (event, atMs): void => {
        if (robot === this.focus) this.onFocusEvent?.(event, atMs);
      };
    }
    options.onRun?.(simulator.run);
    scheduleCues(simulator.engine, options.cues ?? [], (cue) => {
      if ("input" in cue) levels[cue.input - 1] = cue.raw;
      options.onCue?.(cue);
    });
    simulator.engine.tower.open();
    if (build !== this.build) this.breakpoints.carryOver(this.build, build);
    this.build = build;
    this.simulator = simulator;
    this.brick = new ConnectedBrick(new Link(this.pacer), lot?.robots[0].firmware ?? build.firmware, ROM_VERSION);
    this.fleet = isFleet ? new SimulatedFleetLink(simulator.engine, this.pacer) : undefined;
    const loaded = simulator.run.programs.get(0)?.program;
    if (loaded) this.brick.slots.assume(1, loaded);
    this.cameras = simulator.cameras();
    this.debugger = this.attachDebugger();
  }

  private attachDebugger(): Debugger {
    const { engine, lot } = this.simulator;
    const { machine } = engine.bricks[this.focus];
    if (!machine) throw new Error("a simulated brick has lost its firmware");
    const { program = this.build.project.file, controller } = lot?.robots[this.focus] ?? {};
    const path = controller ?? program;
    const attached = new Debugger(machine, listingOf(this.build, path), this.breakpoints.of(path));
    machine.shouldPause = (task): boolean => !this.pacer.isHurried && attached.holds(task);
    return attached;
  }

  /** Ends a round that the debugger has held, or else lets a millisecond pass. */
  private step(): void {
    const { engine } = this.simulator;
    const { machine } = this.debugger;
    const { nowMs } = engine;
    try {
      const wasHeld = machine.pausedRound !== undefined;
      if (wasHeld) engine.bricks[this.focus].advanceTo(nowMs);
      else engine.tick();
      if (!machine.pausedRound) this.debugger.held = undefined;
      if (!wasHeld && nowMs % SAMPLE_MS === 0) this.onSample?.();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.failure = error.message;
      this.pacer.isPaused = true;
    }
    if (this.debugger.takeHalt()) this.pacer.isPaused = true;
  }
}
