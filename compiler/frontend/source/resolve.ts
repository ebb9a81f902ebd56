// Which file an import means, by TypeScript's own rules.
import { dirname, resolve } from "pathe";
import { ts } from "ts-morph";
import { TYPESCRIPT_FILE } from "../../../common/files.js";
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
export const PACKAGED: ReadonlyMap<string, string> = new Map([
  [API_MODULE, "index.ts"],
  ["rcxc/robot/agv", "agv-protocol.ts"],
  ["rcxc/robot/kit", "kit.ts"],
]);

const DECLARATION_FILE = /\.d\.[cm]?ts$/;
export const JAVASCRIPT_FILE: RegExp = /\.[cm]?js$/;

/** The two differ for a built package, which has JavaScript and declarations. A package of types has no code. */
export interface Resolution {
  readonly types: string;
  readonly code: string | undefined;
}

export function resolveImport(fileSystem: SourceFileSystem, specifier: string, from: string): Resolution | undefined {
  const isRelative = ts.isExternalModuleNameRelative(specifier);
  const packaged = PACKAGED.get(specifier);
  if (!packaged && /^rcxc(\/|$)/.test(specifier)) return undefined;
  const named = packaged ? fileSystem.files.packageFile("robot", packaged) : resolve(dirname(from), specifier);
  const isNamedInFull = (packaged || isRelative) && TYPESCRIPT_FILE.test(named) && !DECLARATION_FILE.test(named);
  if (isNamedInFull && fileSystem.fileExistsSync(named))
    return { types: fileSystem.realpathSync(named), code: fileSystem.realpathSync(named) };

  const options = isRelative ? COMPILER_OPTIONS : optionsAround(fileSystem, from);
  // JavaScript is not type-checked, so only a package may have it.
  const isSource = (path: string): boolean =>
    JAVASCRIPT_FILE.test(path) ? path.includes("/node_modules/") || JAVASCRIPT_FILE.test(from) : !path.endsWith("sx");
  const find = (wantsTypes: boolean): string | undefined => {
    const { resolvedModule } = ts.resolveModuleName(specifier, from, options, {
      fileExists: (path) =>
        isSource(path) && (wantsTypes || !DECLARATION_FILE.test(path)) && fileSystem.fileExistsSync(path),
      // TypeScript always prefers a package's "types", and Node never looks at them.
      readFile: (path) =>
        fileSystem.readFileSync(path).replace(wantsTypes ? /^/ : /(?<=")(types|typings)(?="\s*:)/g, ""),
    });
    return resolvedModule && fileSystem.realpathSync(resolvedModule.resolvedFileName);
  };
  const types = find(true);
  if (types === undefined) return undefined;
  const code = DECLARATION_FILE.test(types) ? find(false) : types;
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
