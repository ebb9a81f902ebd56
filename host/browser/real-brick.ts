import type { RealBrick } from "../dashboard/page/studio/tower/real-brick.js";
import type { Workspace } from "../dashboard/studio/workspace.js";
import { WorkerChannel } from "./worker-channel.js";
import type { Compiler } from "./workers/compiler.js";

export function realBrick(workspace: Workspace, compiler: Compiler): RealBrick {
  return { channel: new WorkerChannel(() => undefined, workspace, compiler) };
}
