// The language-service plugin, which tsserver loads by the package's name.
import type ts from "typescript6";
import { ProjectChecker } from "./project-checker.js";

/** tsserver makes a project's plugins again whenever it rereads tsconfig.json, each on top of the last. */
const extended = new WeakSet<ts.server.Project>();

export function plugin({ typescript }: { readonly typescript: typeof ts }): ts.server.PluginModule {
  return { create: (info) => (extended.has(info.project) ? info.languageService : extend(typescript, info)) };
}

function extend(typescript: typeof ts, info: ts.server.PluginCreateInfo): ts.LanguageService {
  const { languageService: service, project } = info;
  const checker = new ProjectChecker(typescript, info);
  extended.add(project);
  return {
    ...service,
    getSemanticDiagnostics(fileName): ts.Diagnostic[] {
      const own = service.getSemanticDiagnostics(fileName);
      try {
        return checker.diagnosticsOf(fileName, own);
      } catch (error) {
        if (error instanceof typescript.OperationCanceledException) throw error;
        project.projectService.logger.info(
          `rcxc failed on ${fileName}: ${error instanceof Error ? error.stack : error}`,
        );
        return own;
      }
    },
    dispose(): void {
      checker.dispose();
      service.dispose();
    },
  };
}
