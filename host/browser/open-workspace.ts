import type { Workspace } from "../dashboard/studio/workspace.js";
import { packagedTexts } from "./packaged-files.js";

export async function openWorkspace(): Promise<Workspace> {
  const listeners = new Set<() => void>();
  const lessons = Object.entries(packagedTexts).filter(([path]) => path.startsWith("lessons/"));
  let files = new Map(lessons.map(([path, text]) => [path, new TextEncoder().encode(text) as Uint8Array]));
  return {
    id: "lessons",
    name: "Lessons",
    get files() {
      return files;
    },
    firstFile: "lessons/1-motor.ts",
    isTrusted: true,
    trust(): void {},
    write(path, bytes): void {
      files = new Map(files).set(path, bytes);
      for (const listener of listeners) listener();
    },
    remove(path): void {
      files = new Map([...files].filter(([it]) => it !== path));
      for (const listener of listeners) listener();
    },
    subscribe(listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
