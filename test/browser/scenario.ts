// What the core does in a browser, with its files in memory.

import { MemoryFiles } from "../../common/memory-files.js";
import { writeImage } from "../../compiler/bytecode/image.js";
import { formatDiagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { LotDraft } from "../../host/dashboard/lot-draft.js";
import { Session } from "../../host/dashboard/session.js";
import { guideTrip } from "../../host/navigator/navigate.js";
import { loadBuild } from "../../host/programs/load-build.js";
import { LiveSimulation } from "../../host/setup/live-simulation.js";
import { Simulator } from "../../host/setup/simulator.js";
import { parseLot } from "../../host/world/lot.js";
import { readWorld } from "../../host/world/world-file.js";

export async function scenario(contents) {
  const files = new MemoryFiles();
  for (const [path, text] of Object.entries(contents)) files.write(path, text);
  const errors = await loadBuild(files, { file: "wrong.ts" }).catch(({ diagnostics }) => diagnostics);

  const file = files.packageFile("robot", "agv.ts");
  const build = await loadBuild(files, { file });
  const program = build.programs.get(file);
  const lot = parseLot(readWorld(files, "lot.yaml"));
  const { brick, cameras } = await new Simulator({ lot }).connect();
  await brick.download(program);
  const { arrived, route, bumps } = await guideTrip(brick, lot, { to: "2,0", cameras });

  const draft = new LotDraft({}, { file: "lot.yaml", world: {}, save() {} }, 1);
  const rig = new LiveSimulation(draft.simulatedLot(build.project), build, { seed: 1, startsPrograms: false });
  const session = new Session({ files, rig, build, draft, trips: { planner: "timed", rides: [], usesCameras: true } });
  const parts = Object.keys(session.state());
  return {
    errors: errors.map(formatDiagnostic),
    image: [...writeImage(program)],
    trip: { arrived, route, bumps },
    parts,
  };
}
