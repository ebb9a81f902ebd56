// Which file an import means, by TypeScript's own rules.
import { dirname } from "pathe";
import { ts } from "ts-morph";
import type { SourceFileSystem } from "./file-system.js";

export const COMPILER_OPTIONS: ts.CompilerOptions = {
  strict: true,
  noLib: true,
  noEmit: true,
  types: [],
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  allowJs: true,
  // The loader adds each file itself, once it has passed the limits, and whatever the case of its name.
  noResolve: true,
  allowNonTsExtensions: true,
};

export const API_MODULE = "rcxc/robot";

/** These always mean the running compiler's own copies, in its folder `robot/`. */
const PACKAGED: ReadonlyMap<string, string> = new Map([
  [API_MODULE, "index.ts"],
  ["rcxc/robot/agv", "agv-protocol.ts"],
]);

const DECLARATION_FILE = /\.d\.[cm]?ts$/;
export const JAVASCRIPT_FILE: RegExp = /\.[cm]?js$/;

/** The two differ for a built package, which has JavaScript and declarations. A package of types has no code. */
export interface Resolution {
  readonly types: string;
  readonly code: string | undefined;
}

export function resolveImport(fileSystem: SourceFileSystem, specifier: string, from: string): Resolution | undefined {
  if (/^rcxc(\/|$)/.test(specifier)) {
    const name = PACKAGED.get(specifier);
    const path = name && fileSystem.realpathSync(fileSystem.files.packageFile("robot", name));
    return path ? { types: path, code: path } : undefined;
  }
  const options = ts.isExternalModuleNameRelative(specifier) ? COMPILER_OPTIONS : optionsAround(fileSystem, from);
  const find = (isWanted: (path: string) => boolean): string | undefined => {
    const { resolvedModule } = ts.resolveModuleName(specifier, from, options, {
      fileExists: (path) => isWanted(path) && fileSystem.fileExistsSync(path),
      readFile: (path) => fileSystem.readFileSync(path),
    });
    return resolvedModule && fileSystem.realpathSync(resolvedModule.resolvedFileName);
  };
  const types = find(() => true);
  if (types === undefined) return undefined;
  const code = DECLARATION_FILE.test(types) ? find((path) => !DECLARATION_FILE.test(path)) : types;
  const isDeclared = code === undefined || (JAVASCRIPT_FILE.test(code) && !JAVASCRIPT_FILE.test(from));
  return { types: isDeclared ? types : code, code };
}

/** The nearest tsconfig.json may give aliases. It has no say in how a program is checked. */
function optionsAround(fileSystem: SourceFileSystem, file: string): ts.CompilerOptions {
  const fileExists = (path: string): boolean => fileSystem.fileExistsSync(path);
  const path = file.includes("/node_modules/") ? undefined : ts.findConfigFile(dirname(file), fileExists);
  if (path === undefined) return COMPILER_OPTIONS;
  const config = ts.getParsedCommandLineOfConfigFile(path, undefined, {
    useCaseSensitiveFileNames: true,
    fileExists,
    readFile: (name) => fileSystem.readFileSync(name),
    readDirectory: () => [],
    getCurrentDirectory: () => fileSystem.getCurrentDirectory(),
    onUnRecoverableConfigFileDiagnostic: () => undefined,
  });
  return { ...config?.options, ...COMPILER_OPTIONS };
}
