// The studio's simulations, one at a time. Each run has a session of its own.
import type { Files } from "../../../common/files.js";
import { causeOf } from "../../../common/user-error.js";
import { type Build, listingOf } from "../../programs/load-build.js";
import { CompileFailure } from "../../programs/load-program.js";
import type { State } from "../protocol.js";
import { linesOf, placesOf } from "./line-breakpoints.js";
import type { Entry, LineBreakpoints } from "./project.js";
import type { SessionHost } from "./session-host.js";
import { type EntrySetting, previewEntry, type SimulatedEntry, simulateEntry } from "./simulate-entry.js";

export interface RunRequest {
  readonly entry: Entry;
  /** The file in view. The first robot that runs it is the one that is watched. */
  readonly path: string;
  readonly breakpoints: LineBreakpoints;
  /** By default it is a debug build if one of its files has a breakpoint. */
  readonly debug?: boolean;
  readonly speed: number;
  readonly isTrusted: boolean;
}

export type RunAnswer =
  /** `paths` are the files that it runs, and `breakpoints` those that it has taken. */
  | { readonly kind: "running"; readonly paths: readonly string[]; readonly breakpoints: LineBreakpoints }
  | { readonly kind: "refused"; readonly reason: string }
  /** It would run a host controller, which the user has not allowed. */
  | { readonly kind: "untrusted" };

export class Simulations {
  private current: SimulatedEntry | undefined;

  constructor(
    private readonly host: SessionHost,
    private readonly setting: EntrySetting,
  ) {}

  /** Nothing if the world has an error, which the editor shows. */
  preview(files: Files, entry: Entry): State | undefined {
    try {
      return previewEntry({ ...this.setting, files }, entry).session.state();
    } catch {
      return undefined;
    }
  }

  async run({ entry, path, breakpoints, debug, speed, isTrusted }: RunRequest): Promise<RunAnswer> {
    // A debug build stops on every line and keeps every variable. Otherwise the bytes are those that a brick gets.
    const marked = Object.keys(breakpoints).filter((file) => breakpoints[file].length > 0);
    let isRefused = false;
    const refuse = (): never => {
      isRefused = true;
      throw new Error("it has not been allowed to run");
    };
    const runtime = isTrusted ? this.setting.runtime : { ...this.setting.runtime, compile: refuse };
    let next: SimulatedEntry;
    try {
      const setting = { ...this.setting, runtime };
      next = await simulateEntry(setting, entry, debug ?? marked.length > 0);
      // A breakpoint that was left in another program must not slow this one.
      const isNeedless = marked.length > 0 && !pathsIn(next.build).some((file) => marked.includes(file));
      if (debug === undefined && isNeedless) next = await simulateEntry(setting, entry, false);
    } catch (error) {
      await this.end();
      return isRefused ? { kind: "untrusted" } : { kind: "refused", reason: reasonOf(error) };
    }
    this.replace(next);
    const { session, simulation, build } = next;
    const robots = simulation.simulator.lot?.robots ?? [];
    const robot = robots.findIndex(({ program, controller }) => pathsOf(build, controller ?? program).includes(path));
    if (robot > 0) simulation.setFocus(robot);
    const taken = this.setBreakpoints(breakpoints);
    simulation.pacer.speed = speed;
    await this.host.show(session);
    void simulation.pacer.run();
    return { kind: "running", paths: pathsIn(build), breakpoints: taken };
  }

  /** Replaces those of the files that are named, and gives them as they have been taken. */
  setBreakpoints(breakpoints: LineBreakpoints): LineBreakpoints {
    if (!this.current) return {};
    const { simulation } = this.current;
    const taken = new Map<string, number[]>();
    for (const [program, { listing }] of simulation.build.listings) {
      const places = simulation.breakpoints.of(program);
      const wanted = placesOf(listing, { ...linesOf(listing, [...places]), ...breakpoints });
      for (const at of places) if (!at.startsWith("#")) places.delete(at);
      for (const at of wanted) places.add(at);
      for (const [path, lines] of Object.entries(linesOf(listing, wanted)))
        if (Object.hasOwn(breakpoints, path)) taken.set(path, [...new Set([...(taken.get(path) ?? []), ...lines])]);
    }
    return Object.fromEntries(taken);
  }

  async end(): Promise<void> {
    this.replace(undefined);
    await this.host.show(undefined);
  }

  private replace(next: SimulatedEntry | undefined): void {
    // With its pacer closed, nothing of the old session runs again.
    void this.current?.simulation.pacer.close();
    this.current = next;
  }
}

function pathsOf(build: Build, program: string | undefined): string[] {
  return listingOf(build, program).listing.files.map((file) => file.path);
}

function pathsIn(build: Build): string[] {
  return [...build.listings.keys()].flatMap((program) => pathsOf(build, program));
}

function reasonOf(error: unknown): string {
  if (!(error instanceof CompileFailure)) return causeOf(error);
  return `The program has an error. Mend it, and run again.\n${error.message.split("\n")[0]}`;
}
