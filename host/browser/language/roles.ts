// What each of a project's files is: a world, a part of a robot's program, or code for the host.
import { dirname, join, parse } from "pathe";
import { parseDocument } from "yaml";
import { decodeText } from "../../../common/decode-text.js";
import { type Files, TYPESCRIPT_FILE } from "../../../common/files.js";
import { memoised } from "../../../common/memoise.js";
import { importedFile, importedNames } from "../../../compiler/frontend/editing/quick-checks.js";
import { MAX_FILE_BYTES } from "../../../compiler/frontend/source/read-source.js";
import type { Entry } from "../../dashboard/studio/project.js";
import { isSameBytes } from "../../dashboard/studio/text-file.js";
import { HOST_PACKAGE } from "../../programs/findings.js";
import { IMAGE_FILE } from "../../programs/load-program.js";
import { readWorldText } from "../../world/world-file.js";

/** One of these tells a world in JSON from data, such as a network's weights. */
const WORLD_KEY = /"(robots|grid|map|tape|walls)"\s*:/;

export interface Role {
  readonly entry?: Entry;
  /** The main file of the robot program that it belongs to. For a world it is the first one that it names. */
  readonly program?: string;
  /** The main file of the host's code that it belongs to. */
  readonly script?: string;
}

interface Robot {
  readonly program?: string;
  readonly controller?: string;
}

/** What a file says of others. It is read leniently, so that a mistake in it changes no file's role. */
interface Outline {
  /** Given for a world. */
  readonly robots?: readonly Robot[];
  readonly imports?: readonly string[];
  readonly hasDefaultExport?: boolean;
}

export class Roles {
  private outlines = new Map<string, Outline & { readonly bytes: Uint8Array }>();

  constructor(private readonly files: Files) {}

  /** `paths` are all the project's files. */
  of(path: string, paths: Iterable<string>): Role {
    this.update(paths);
    if (!this.outlines.has(path)) return {};
    const robots = this.outlines.get(path)?.robots;
    if (robots) return { entry: { world: path }, program: robots.find(({ program }) => program)?.program };
    const importsOf = memoised((file: string) =>
      (this.outlines.get(file)?.imports ?? [])
        .filter((name) => !/^(rcxc\/|node:)/.test(name))
        .flatMap((name) => importedFile(this.files, name, file) ?? []),
    );
    const importersOf = memoised((file: string) =>
      [...this.outlines.keys()].filter((it) => importsOf(it).includes(file)),
    );
    const isForHost = memoised((file: string) =>
      reached(file, importsOf).some((it) => this.outlines.get(it)?.imports?.some((name) => HOST_PACKAGE.test(name))),
    );

    const users = reached(path, importersOf);
    const named = users.flatMap((file) => this.inWorld(file) ?? []);
    const inWorld = named.find(({ script }) => script === path) ?? named.find(({ program }) => program) ?? named[0];
    if (inWorld) return inWorld;
    if (IMAGE_FILE.test(path)) return { entry: { program: path } };
    const isCode = (file: string): boolean => TYPESCRIPT_FILE.test(file) && !/\.d\.m?ts$/i.test(file);
    const mayBeMain = (file: string): boolean =>
      isCode(file) && !isForHost(file) && !this.outlines.get(file)?.hasDefaultExport;
    const candidates = users.filter(mayBeMain);
    const isTop = (file: string): boolean => !importersOf(file).some((it) => it !== file && mayBeMain(it));
    // Files that import each other have no top, and the one that is farthest up stands in for it.
    const program = candidates.find(isTop) ?? candidates.at(-1);
    const usesApi = (file: string): boolean =>
      reached(file, importsOf).some((it) => this.outlines.get(it)?.imports?.some((name) => /^rcxc\/robot/.test(name)));
    const isHostsHelper = program !== undefined && !importersOf(program).every(mayBeMain) && !usesApi(program);
    if (program !== undefined && !isHostsHelper) return { entry: { program }, program };
    return isCode(path) ? { script: path } : {};
  }

  private inWorld(file: string): Role | undefined {
    const names = ({ program, controller }: Robot): boolean => program === file || controller === file;
    const worlds = [...this.outlines].filter(([, { robots }]) => robots?.some(names));
    const [world, { robots = [] } = {}] = worlds.find(([it]) => parse(it).name === parse(file).name) ?? worlds[0] ?? [];
    if (world === undefined) return undefined;
    if (robots.some(({ controller }) => controller === file)) return { entry: { world }, script: file };
    return { entry: robots[0].program === file ? { world, program: file } : { world, partner: file }, program: file };
  }

  private update(paths: Iterable<string>): void {
    const known = this.outlines;
    this.outlines = new Map();
    for (const path of [...paths].sort()) {
      const bytes = this.files.read(path);
      const outline = known.get(path);
      this.outlines.set(path, outline && isSameBytes(outline.bytes, bytes) ? outline : { ...this.read(path), bytes });
    }
  }

  private read(path: string): Outline {
    const bytes = this.files.read(path);
    const text = bytes.length > MAX_FILE_BYTES ? "" : decodeText(bytes);
    if (TYPESCRIPT_FILE.test(path))
      return { imports: importedNames(text), hasDefaultExport: /^\s*export\s+default\b/m.test(text) };
    if (/\.map$/i.test(path)) return { robots: [] };
    const isJsonWorld = /\.json$/i.test(path) && /"version"\s*:/.test(text) && WORLD_KEY.test(text);
    if (!isJsonWorld && !/\.ya?ml$/i.test(path)) return {};
    const beside = (name: unknown): string | undefined =>
      typeof name === "string"
        ? this.files.shortPath(name.startsWith("/") ? name : join(dirname(path), name))
        : undefined;
    try {
      const { robots } = parseDocument(text && readWorldText(this.files, path), { logLevel: "silent" }).toJS();
      return {
        robots: robots.map((it?: Robot) => ({ program: beside(it?.program), controller: beside(it?.controller) })),
      };
    } catch {
      return { robots: [] };
    }
  }
}

/** The nearest come first, beginning with `start`. */
function reached(start: string, next: (file: string) => readonly string[]): string[] {
  const files = new Set([start]);
  for (const file of files) for (const it of next(file)) files.add(it);
  return [...files];
}
