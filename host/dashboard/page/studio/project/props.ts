import type { Workspace } from "../../../studio/workspace.js";

export interface ProjectProps {
  readonly workspace: Workspace;
  onOpen(path: string): void;
}

/** Does the work, and shows why if it is refused. */
export type Act = (work: () => unknown) => Promise<void>;

export interface MenuPartProps {
  readonly workspace: Workspace;
  readonly act: Act;
  /** As `act`, for work that opens something. It closes the menu. */
  readonly open: Act;
}

/** Shows the file that `work` has opened. */
export async function opening({ workspace, onOpen }: ProjectProps, work: () => unknown): Promise<void> {
  await work();
  if (workspace.firstFile !== undefined) onOpen(workspace.firstFile);
}
