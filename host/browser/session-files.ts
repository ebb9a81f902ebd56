// The files of a session's worker. Its programs are built in the compiler's worker, which is warm.
import type { MemoryFiles } from "../../common/memory-files.js";
import type { ProjectFiles } from "../dashboard/studio/project.js";
import { CompileFailure, delegateCompiles } from "../programs/load-program.js";
import { filesWith } from "./packaged-files.js";
import type { SessionPage } from "./worker-channel.js";

export class SessionFiles {
  readonly files: MemoryFiles = filesWith();
  private project: ProjectFiles = new Map();

  constructor(page: SessionPage) {
    delegateCompiles(this.files, async (file, options) => {
      const { program, diagnostics } = await page.compile(this.project, file, options);
      if (program) return program;
      throw new CompileFailure(diagnostics);
    });
  }

  update(project: ProjectFiles): void {
    this.project = project;
    this.files.replaceProject(project);
  }
}
