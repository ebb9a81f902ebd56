import { MAX_INT, MIN_INT, type Target } from "../../compiler/bytecode/machine.js";
import type { Program } from "../../compiler/bytecode/program.js";
import { disk } from "../node/disk.js";
import type { Firmware } from "../protocol/frame.js";
import { DEFAULT_FIRMWARE } from "../sim/brick/firmware.js";
import type { ControllerCode } from "../sim/controllers/instantiate.js";
import { parseLot } from "../world/lot.js";
import { WorldError } from "../world/schema/parts.js";
import type { World, WorldRobot } from "../world/schema/world.js";
import { loadRunnable } from "./load-program.js";

export interface LoadOptions {
  /** By default rcx2, unless all the programs are images for rcx1. */
  readonly target?: Target;
  readonly debug?: boolean;
}

/** A world with all that its robots run. It is plain data, and serves for any number of runs on any thread. */
export interface LoadedWorld {
  readonly world: World;
  readonly firmware: Firmware;
  /** By their paths in the world. */
  readonly programs: ReadonlyMap<string, Program>;
  readonly controllers: ReadonlyMap<string, ControllerCode>;
}

/** Compiles each program and reads each controller, once however many robots have it. */
export async function loadWorld(world: World, { target, debug }: LoadOptions = {}): Promise<LoadedWorld> {
  const { layout } = parseLot(world);
  const programs = new Map<string, Program>();
  const controllers = new Map<string, ControllerCode>();
  for (const [index, robot] of (world.robots ?? []).entries()) {
    const { program: file, controller } = robot;
    if (controller !== undefined && !controllers.has(controller)) {
      // Loaded only now, since ts-morph is slow to load.
      controllers.set(controller, (await import("./load-controller.js")).loadController(disk, controller));
    }
    if (file === undefined) continue;
    const program = programs.get(file) ?? (await loadRunnable(file, { target, debug }));
    programs.set(file, program);
    checkShared(robot, index, program, layout.finish?.agree);
  }
  const allOlder = programs.size > 0 && [...programs.values()].every((program) => program.target === "rcx1");
  return { world, firmware: DEFAULT_FIRMWARE[target ?? (allOlder ? "rcx1" : "rcx2")], programs, controllers };
}

export function withFirstProgram(world: World, program: string): World {
  const [first, ...others] = world.robots ?? [];
  return { ...world, robots: [{ ...first, program, controller: undefined }, ...others] };
}

function checkShared(
  { program: file, shared = {} }: WorldRobot,
  index: number,
  program: Program,
  agreed?: string,
): void {
  const checkName = (name: string, path: readonly PropertyKey[]): void => {
    if (program.shared.includes(name)) return;
    const hint = program.shared.length > 0 ? `Use ${program.shared.join(", ")}.` : "Export one, made with shared().";
    throw new WorldError(path, `${file} has no shared variable "${name}". ${hint}`);
  };
  if (agreed !== undefined) checkName(agreed, ["finish", "agree"]);
  for (const [name, value] of Object.entries(shared)) {
    const path = ["robots", index, "shared", name];
    checkName(name, path);
    const unfit = [value]
      .flat()
      .map(Number)
      .find((it) => !Number.isInteger(it) || it < MIN_INT || it > MAX_INT);
    if (unfit !== undefined)
      throw new WorldError(
        path,
        `On a brick, ${name} cannot be ${unfit}. Use a whole number from ${MIN_INT} to ${MAX_INT}.`,
      );
  }
}
