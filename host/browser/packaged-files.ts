// rcxc's own files, as the bundler has put them in, with a project beside them.
import { MemoryFiles } from "../../common/memory-files.js";
import type { ProjectFiles } from "../dashboard/studio/project.js";

/** By path within the package. */
declare const PACKAGED_TEXTS: Readonly<Record<string, string>>;

export const packagedTexts: Readonly<Record<string, string>> = PACKAGED_TEXTS;

export function filesWith(project: ProjectFiles = new Map()): MemoryFiles {
  const files = new MemoryFiles();
  for (const [path, text] of Object.entries(packagedTexts)) files.write(files.packageFile(path), text);
  files.replaceProject(project);
  return files;
}
