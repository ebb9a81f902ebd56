// One run of a simulated world from its start, and the robot in it that is being looked at.
import { encode } from "../../../compiler/bytecode/encoding.js";
import { dependsOnOverrides, UNDO_OVERRIDES } from "../../../compiler/bytecode/overrides.js";
import { ConnectedBrick } from "../../link/connected-brick.js";
import { Link } from "../../link/link.js";
import { withFirstProgram } from "../../programs/load-world.js";
import { createEngine, withOneRobot } from "../../setup/simulate.js";
import type { Machine } from "../../sim/brick/machine.js";
import { ROM_VERSION } from "../../sim/brick/rom.js";
import { HostDriver } from "../../sim/controllers/host-driver.js";
import type { Engine } from "../../sim/engine.js";
import { BrickPlayer } from "../../sim/runs/brick-player.js";
import { startWorld, type WorldRun } from "../../sim/runs/world-run.js";
import { describeFailedCheck, type FailedCheck, watchRuntimeChecks } from "../../sim/runtime-checks.js";
import { type Lot, parseLot } from "../../world/lot.js";
import type { World } from "../../world/schema/world.js";
import { type Build, listingOf } from "../build.js";
import type { ListedProgram } from "../listed-program.js";
import type { BrickView, Sample } from "../protocol.js";
import { Debugger } from "./debugger.js";
import { describeSound, viewOf } from "./machine-view.js";
import type { Pacer } from "./pacer.js";
import { withSample } from "./rig.js";

const KEPT_SOUNDS = 8;

export interface RunOptions {
  readonly seed: number;
  /** Whether the programs run from the first moment, and do not wait for a navigator. */
  readonly startsPrograms: boolean;
  /** Told of all that the first brick does. */
  readonly onEvent?: (event: { readonly atMs: number; readonly kind: string }) => void;
}

export interface Focus {
  readonly robot: number;
  readonly machine: Machine;
  /** Of its program or its controller. */
  readonly path: string | undefined;
  readonly listed: ListedProgram;
  readonly debugger: Debugger;
  samples: readonly Sample[];
  sounds: NonNullable<BrickView["sounds"]>;
}

export class SimulatedRun {
  readonly engine: Engine;
  readonly lot: Lot | undefined;
  /** The first robot's, through the tower. */
  readonly brick: ConnectedBrick;
  readonly worldRun: WorldRun | undefined;
  focus: Focus;
  private readonly ownMishaps: readonly FailedCheck[] = [];

  constructor(
    given: World | undefined,
    readonly build: Build,
    options: RunOptions,
    private readonly pacer: Pacer,
    private readonly breakpoints: ReadonlySet<string>,
  ) {
    const { file } = build.project;
    const world = given && file !== undefined ? withFirstProgram(given, file) : given;
    this.lot = world && parseLot(world);
    this.engine = createEngine(
      world && !build.project.world ? withOneRobot(world) : world,
      build.firmware,
      options.seed,
    );
    if (world && build.project.world) this.worldRun = startWorld(this.engine, { ...build, world });
    else {
      const { program } = listingOf(build, file);
      const machine = this.engine.bricks[0].store(program.chunks);
      if (options.startsPrograms) machine.startTask(0);
      this.ownMishaps = watchRuntimeChecks(machine, program);
    }
    for (const [robot, brick] of this.engine.bricks.entries()) {
      brick.onEvent = (event, atMs): void => {
        const [{ focus }, text] = [this, describeSound(event)];
        if (robot === 0) options.onEvent?.({ atMs: Math.round(atMs), ...event });
        if (text && robot === focus.robot)
          focus.sounds = [
            ...focus.sounds.slice(1 - KEPT_SOUNDS),
            { id: (focus.sounds.at(-1)?.id ?? 0) + 1, atMs, text },
          ];
      };
    }
    this.engine.tower.open();
    this.brick = new ConnectedBrick(new Link(pacer), build.firmware, ROM_VERSION);
    this.focus = this.focusFor(0);
  }

  /** The driver of the robot in focus, if that is a host controller. */
  get controller(): HostDriver | undefined {
    const player = this.worldRun?.players[this.focus.robot];
    return player instanceof HostDriver ? player : undefined;
  }

  lookAt(robot: number): void {
    this.focus.machine.holds = undefined;
    this.focus = this.focusFor(robot);
  }

  view(): BrickView {
    const { controller, focus } = this;
    if (controller) {
      const variables = Object.entries(controller.shared).map(([name, value]) => ({ name, value, isShared: true }));
      return { isRunning: !controller.hasEnded, inputs: [], outputs: [], variables, warnings: [] };
    }
    const player = this.worldRun?.players[focus.robot];
    const warnings = (player instanceof BrickPlayer ? player.failedChecks : this.ownMishaps).map(describeFailedCheck);
    return { ...viewOf(focus.machine, focus.listed, focus.debugger), sounds: focus.sounds, warnings };
  }

  /** Ends a round that was held, or else lets a millisecond pass, which it tells. */
  step(): boolean {
    const { engine, focus } = this;
    const wasHeld = focus.machine.heldRound !== undefined;
    if (wasHeld) engine.bricks[focus.robot].advanceTo(engine.nowMs);
    else engine.tick();
    if (!focus.machine.heldRound) focus.debugger.held = undefined;
    return !wasHeld;
  }

  sample(): void {
    const { engine, focus } = this;
    const levels = focus.machine.inputs.map(({ raw }) => raw);
    focus.samples = withSample(focus.samples, engine.nowMs, levels);
  }

  /** A program begins afresh where its robot stands, and a controller goes on. */
  start(robot: number): void {
    const player = this.worldRun?.players[robot];
    if (player instanceof HostDriver) {
      player.hasEnded = false;
      return;
    }
    const brick = this.engine.bricks[robot];
    brick.machine?.stopAndBrake();
    if (dependsOnOverrides(listingOf(this.build, this.pathOf(robot)).program))
      for (const request of UNDO_OVERRIDES) brick.answer(encode(request));
    brick.machine?.startTask(0);
    player?.giveSharedValues();
  }

  stopAll(): void {
    for (const brick of this.engine.bricks) brick.machine?.stopAndBrake();
    for (const player of this.worldRun?.players ?? []) if (player instanceof HostDriver) player.stop();
  }

  private pathOf(robot: number): string | undefined {
    const { program = this.build.project.file, controller } = this.lot?.robots[robot] ?? {};
    return controller ?? program;
  }

  private focusFor(robot: number): Focus {
    const { build, pacer } = this;
    const { machine } = this.engine.bricks[robot];
    if (!machine) throw new Error("a simulated brick has lost its firmware");
    const path = this.pathOf(robot);
    const listed = listingOf(build, path);
    const debug = new Debugger(machine, listed, this.breakpoints);
    machine.holds = (task): boolean => !pacer.isHurried && debug.holds(task);
    return { robot, machine, path, listed, debugger: debug, samples: [], sounds: [] };
  }
}
