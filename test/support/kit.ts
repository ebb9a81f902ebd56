// Running programs that use the kit, on the kit's robot.
import { join } from "node:path";
import { loadWorld, runWorld } from "../../host/index.js";
import { folderWith } from "./files.js";

const IMPORTS = `import { datalog, motor, random, sendMessage, shared, sleep, task, timer } from "rcxc/robot";
import { behaviours, calibratedLight, driveBase, mailbox, pid } from "rcxc/robot/kit";
`;

export const kitFile = (source) => join(folderWith({ "main.ts": IMPORTS + source }), "main.ts");

/**
 * One robot for each source, with wheels that match. It gives a function that runs them, in which `given` is the first
 * robot's shared variables.
 */
export async function kitWorld(target, sources, { robot = {}, ...world } = {}) {
  const robots = sources.map((source, index) => ({
    model: "kit",
    program: kitFile(source),
    at: [0, 300 * index, 0],
    wheels: { mismatch: 0 },
    ...robot,
  }));
  const loaded = await loadWorld({ tape: [], ...world, robots }, { target });
  return ({ given, ...options } = {}) => {
    const [first, ...others] = loaded.world.robots;
    const all = [{ ...first, shared: given }, ...others];
    const result = runWorld({ ...loaded, world: { ...loaded.world, robots: all } }, options);
    if (result.warnings.length > 0) throw new Error(JSON.stringify(result.warnings));
    return result.robots;
  };
}
