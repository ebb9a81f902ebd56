// The virtual bricks of a live simulation. Reading them takes none of their time.
import { UserError } from "../../../common/user-error.js";
import { ownLogOf } from "../../link/datalog.js";
import { variableOf } from "../../link/shared-variables.js";
import type { ListedProgram } from "../../programs/listed-program.js";
import type { Build } from "../../programs/load-build.js";
import type { Debugger } from "../../setup/debugger/debugger.js";
import type { LiveSimulation } from "../../setup/live-simulation.js";
import { describeFailedCheck } from "../../sim/runtime-checks.js";
import type { Place } from "../../world/grid.js";
import type { JobContext } from "../jobs.js";
import type { BrickView, ConsoleView, Sample, State } from "../protocol.js";
import { type BrickController, datalogView, withSample } from "./brick-controller.js";
import { describeSound, viewOf } from "./machine-view.js";

const KEPT_SOUNDS = 8;
const SHOWN_LINES = 200;

interface Recording {
  samples: readonly Sample[];
  sounds: NonNullable<BrickView["sounds"]>;
}

export class SimulatedBrick implements BrickController {
  /** A restart or another focus attaches a new debugger, and so begins a new recording. */
  private readonly recordings = new WeakMap<Debugger, Recording>();

  constructor(
    private readonly simulation: LiveSimulation,
    onSample: () => void,
  ) {
    simulation.onSample = (): void => {
      const levels = simulation.debugger.machine.inputs.map(({ raw }) => raw);
      this.recording.samples = withSample(this.samples, simulation.pacer.now(), levels);
      onSample();
    };
    simulation.onFocusEvent = (event, atMs): void => {
      const text = describeSound(event);
      const { sounds } = this.recording;
      const id = (sounds.at(-1)?.id ?? 0) + 1;
      if (text) this.recording.sounds = [...sounds.slice(1 - KEPT_SOUNDS), { id, atMs, text }];
    };
  }

  get listed(): ListedProgram {
    return this.simulation.debugger.listed;
  }

  get millivolts(): number {
    return this.simulation.debugger.machine.peripherals.batteryMillivolts();
  }

  get samples(): readonly Sample[] {
    return this.recording.samples;
  }

  get datalog(): State["datalog"] {
    return datalogView(ownLogOf(this.simulation.debugger.machine.memory.entries()), this.listed.program);
  }

  get console(): ConsoleView | null {
    const all = this.simulation.debugger.machine.console?.lines;
    if (!all) return null;
    const first = Math.max(0, all.length - SHOWN_LINES);
    return { lines: all.slice(first).map((line, index) => ({ id: first + index, ...line })) };
  }

  view(): BrickView {
    const { simulator, focus } = this.simulation;
    const controller = simulator.run.controllers.get(focus);
    if (controller) {
      const variables = Object.entries(controller.shared).map(([name, value]) => ({ name, value, isShared: true }));
      return { isRunning: !controller.hasEnded, inputs: [], outputs: [], variables, warnings: [] };
    }
    const warnings = simulator.run.programs.get(focus)?.failedChecks.map(describeFailedCheck) ?? [];
    warnings.push(...(simulator.run.programs.get(focus)?.consoleWarnings ?? []));
    warnings.push(...(simulator.run.wiring.get(focus)?.warnings() ?? []));
    return { ...viewOf(this.simulation.debugger), sounds: this.recording.sounds, warnings };
  }

  place(start: Place, robot: number): void {
    this.simulation.simulator.place(start, robot);
  }

  async download(build: Build): Promise<void> {
    const { simulation } = this;
    simulation.restart(undefined, build);
    simulation.simulator.run.stopAll();
    // A race that has not begun must not be timed, nor be taken for ended.
    if (simulation.simulator.lot?.layout.finish) simulation.pacer.isPaused = true;
  }

  async run(_: JobContext, robot?: number): Promise<void> {
    const { engine, run } = this.simulation.simulator;
    const robots = robot === undefined ? engine.bricks.keys() : [checkRobot(engine.bricks.length, robot)];
    for (const it of robots) run.restartRobot(it);
  }

  async stop(): Promise<void> {
    this.simulation.simulator.run.stopAll();
  }

  async write(name: string, value: number): Promise<void> {
    const controller = this.simulation.simulator.run.controllers.get(this.simulation.focus);
    if (controller && Object.hasOwn(controller.shared, name)) controller.shared[name] = value;
    else this.simulation.debugger.machine.variables[variableOf(this.listed.program.shared, name)] = value;
  }

  private get recording(): Recording {
    const recording = this.recordings.get(this.simulation.debugger) ?? { samples: [], sounds: [] };
    this.recordings.set(this.simulation.debugger, recording);
    return recording;
  }
}

export function checkRobot(count: number, robot: number): number {
  if (robot < count) return robot;
  throw new UserError(`There is no robot ${robot + 1}. Reload the page.`);
}
