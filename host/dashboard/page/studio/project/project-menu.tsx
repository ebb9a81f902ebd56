import type { VNode } from "preact";
import type { Workspace } from "../../../studio/workspace.js";

interface ProjectProps {
  readonly workspace: Workspace;
  onOpen(path: string): void;
}

/** It stands in the header. */
export function ProjectMenu({ workspace }: ProjectProps): VNode {
  return <b>{workspace.name}</b>;
}

/** It stands under the status line, and is empty while all is well. */
export function ProjectNotices(_: ProjectProps): VNode | null {
  return null;
}
