// `--trace` and `--picture`: the files that show one run.
import { resolve } from "node:path";
import { UserError } from "../common/user-error.js";
import { toCsv } from "../host/node/csv.js";
import { isAmong, OutputFile } from "../host/node/output-file.js";
import { RUN_PICTURE, TRACE } from "../host/node/output-kinds.js";
import { drawRun, type RunDrawing } from "../host/sim/records/draw-run.js";
import { Paths } from "../host/sim/records/paths.js";
import type { Recorder } from "../host/sim/records/samples.js";
import { Trace } from "../host/sim/records/trace.js";
import type { Lot } from "../host/world/lot.js";
import { STANDARD_OUTPUT } from "./event-log.js";
import type { SharedFlags } from "./options.js";
import { fail } from "./output.js";

type Flags = SharedFlags & { readonly runs?: number };

/** Refuses the flags that do not go together. */
export function checkRunFiles({ trace, picture, events, ui, runs }: Flags): void {
  if ((trace ?? picture) === undefined) return;
  const flag = trace === undefined ? "--picture" : "--trace";
  if (runs !== undefined)
    throw new UserError(`${flag} shows one run. Leave out --runs, and choose the run with --seed.`);
  if (ui)
    throw new UserError(`${flag} is written when a run ends, and with --ui it never does. Leave out one of them.`);
  if ([trace, picture].includes(STANDARD_OUTPUT))
    throw new UserError("--trace and --picture cannot have standard output. Give each the name of a file.");
  const paths = [trace, picture, events].filter((path) => path !== undefined);
  const twice = paths.find((path, index) =>
    paths.slice(0, index).some((other) => resolve(other) === resolve(path) || isAmong(path, [other])),
  );
  if (twice !== undefined) throw new UserError(`${twice} is named for two outputs. Give each its own file.`);
}

export class RunFiles {
  readonly recorders: readonly Recorder[];
  private readonly trace?: { readonly file: OutputFile; readonly table: Trace };
  private readonly picture?: { readonly file: OutputFile; readonly paths: Paths; readonly lot: Lot };

  /** Refuses at once a file that may not be written. `lot` is none on a bench, and `seed` for a real robot. */
  constructor(
    { trace, picture }: Flags,
    inputs: readonly (string | undefined)[],
    lot: Lot | undefined,
    private readonly seed: number | undefined,
  ) {
    if (trace !== undefined) {
      const setting = seed === undefined ? "real" : lot ? "world" : "bench";
      const table = new Trace(setting, lot?.robots.length ?? 1);
      this.trace = { file: new OutputFile(trace, TRACE, "--trace", inputs), table };
    }
    if (picture !== undefined) {
      if (!lot)
        throw new UserError(
          "A brick on a bench goes nowhere, so --picture needs a world. Add --world, or use --trace.",
        );
      const file = new OutputFile(picture, RUN_PICTURE, "--picture", inputs);
      this.picture = { file, paths: new Paths(lot.robots.length), lot };
    }
    this.recorders = [this.trace?.table, this.picture?.paths].filter((it) => it !== undefined);
  }

  /** The run's result has been printed, so a file that cannot be written adds no second one. */
  save(ending: Pick<RunDrawing, "caption" | "goal">): void {
    const { trace, picture, seed } = this;
    const write = (file: OutputFile, text: string): void => {
      try {
        file.save(Buffer.from(text));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        fail(error.message);
      }
    };
    if (trace) write(trace.file, toCsv(trace.table.rows));
    if (picture) write(picture.file, drawRun({ ...picture, ...ending, seed }));
  }
}
