// The compiler's answers about a project in memory.
import { decodeText } from "../../../common/decode-text.js";
import { MemoryFiles } from "../../../common/memory-files.js";
import { UserError } from "../../../common/user-error.js";
import { overflowWarnings } from "../../../compiler/bytecode/overflow.js";
import { sizeOfProgram } from "../../../compiler/bytecode/program.js";
import type { CompileOptions } from "../../../compiler/compile.js";
import { type Diagnostic, Refusal } from "../../../compiler/diagnostics/diagnostic.js";
import { Assistant } from "../../../compiler/frontend/editing/assistant.js";
import { checkData, checkProgram } from "../../../compiler/frontend/editing/quick-checks.js";
import { transpile } from "../../../compiler/frontend/source/transpile.js";
import type { Language, Report } from "../../dashboard/studio/language.js";
import type { ProjectFiles } from "../../dashboard/studio/project.js";
import { type Finding, findingOfText, withinSight } from "../../programs/findings.js";
import { loadBuild } from "../../programs/load-build.js";
import {
  CompileFailure,
  delegateCompiles,
  IMAGE_FILE,
  loadProgram,
  type Numbering,
} from "../../programs/load-program.js";
import { parseLot } from "../../world/lot.js";
import { WorldError } from "../../world/schema/parts.js";
import { readWorld, withLineNumbers } from "../../world/world-file.js";
import { type Compiled, KeptBuilds } from "./kept-builds.js";
import { type Role, Roles } from "./roles.js";

export interface Compiler {
  compile(files: ProjectFiles, file: string, options: CompileOptions & Numbering): Promise<Compiled>;
}

const findingsOf = (diagnostics: readonly Diagnostic[]): Finding[] =>
  diagnostics.map(({ frame: _, ...diagnostic }) => ({ ...diagnostic, isError: true }));

/** What `work` finds, and what it is refused for. */
async function attempt(path: string, work: () => Promise<unknown> | unknown): Promise<Finding[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (error instanceof CompileFailure) return findingsOf(error.diagnostics);
    if (error instanceof UserError) return [findingOfText(error.message, path, true)];
    throw error;
  }
}

/** `packaged` has rcxc's own files, by their paths within the package. */
export function projectLanguage(packaged: Readonly<Record<string, string>>): Compiler & Language {
  const files = new KeptBuilds();
  // The assistant loads other files than a check does, and each keeps its parsed ones.
  const assisted = new MemoryFiles();
  for (const it of [files, assisted])
    for (const [path, text] of Object.entries(packaged)) it.write(it.packageFile(path), text);
  const roles = new Roles(files);
  delegateCompiles(files, async (file, options) => {
    const { program, diagnostics } = files.compile(file, options);
    if (program) return program;
    throw new CompileFailure(diagnostics);
  });

  let turn: Promise<unknown> = Promise.resolve();
  /** One question at a time, since each puts its own project in place. */
  function on<Result>(project: ProjectFiles, work: () => Result | Promise<Result>): Promise<Result> {
    const result = turn.then(() => {
      files.replaceProject(project);
      return work();
    });
    turn = result.catch(() => undefined);
    return result;
  }

  function checkWorld(world: string, isBuilding: boolean): Promise<Finding[]> {
    const work = async (): Promise<void> => {
      const read = readWorld(files, world);
      for (const [index, robot] of read.robots?.entries() ?? []) {
        const key = robot.controller === undefined ? "program" : "controller";
        const file = robot[key];
        if (file !== undefined && !files.statusIfThere(file)?.isFile)
          throw new WorldError(["robots", index, key], `There is no file ${file}. Correct the name, or make the file.`);
      }
      if (isBuilding) await loadBuild(files, { lot: parseLot(read) });
    };
    return attempt(world, () => withLineNumbers(files, world, work));
  }

  async function report(project: ProjectFiles, path: string, isBuilding: boolean): Promise<Report> {
    const { entry, program, script }: Role = roles.of(path, project.keys());
    const found: Finding[] = [];
    let bytes: number | undefined;
    const isThere = program !== undefined && files.statusIfThere(program)?.isFile;
    if (isThere && isBuilding) {
      const build = async (): Promise<void> => {
        const built = await loadProgram(files, program, {});
        bytes = sizeOfProgram(built);
        found.push(...overflowWarnings(built).map((warning) => findingOfText(warning, program, false)));
      };
      found.push(...(await attempt(program, build)));
    } else if (isThere && !IMAGE_FILE.test(program)) found.push(...findingsOf(checkProgram(files, program)));
    if (/\.json$/i.test(path) && entry?.world !== path) found.push(...findingsOf(checkData(files, path)));
    else if (script !== undefined)
      found.push(...(await attempt(path, () => transpile(decodeText(files.read(path)), path))));
    if (entry?.world !== undefined) found.push(...(await checkWorld(entry.world, isBuilding)));

    const shown = found.map((it) => withinSight(it, path, ({ file }) => project.has(file)));
    // A world meets its program's errors again.
    const distinct = new Map(shown.map((it) => [JSON.stringify([it.file, it.line, it.column, it.message]), it]));
    return { findings: [...distinct.values()], program, bytes };
  }

  function assist<Result>(project: ProjectFiles, path: string, ask: (it: Assistant) => Result): Result | undefined {
    const bytes = project.get(path);
    if (!bytes) return undefined;
    assisted.replaceProject(project);
    assisted.write(path, decodeText(bytes).replace(/\r\n?/g, "\n"));
    try {
      return ask(new Assistant(assisted, path));
    } catch (error) {
      // The check says why the files cannot be read.
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  return {
    compile: (project, file, options) => on(project, () => files.compile(file, options)),
    entryOf: (project, path) => on(project, () => roles.of(path, project.keys()).entry),
    check: (project, path) => on(project, () => report(project, path, false)),
    build: (project, path) => on(project, () => report(project, path, true)),
    suggest: async (project, path, offset) => assist(project, path, (it) => it.suggest(offset)) ?? [],
    describe: async (project, path, offset, name) => assist(project, path, (it) => it.describe(offset, name)),
    hover: async (project, path, offset) => assist(project, path, (it) => it.hover(offset)),
    signature: async (project, path, offset) => assist(project, path, (it) => it.signature(offset)),
  };
}
