// Reads a log of events for `rcxc replay`. It takes nothing on trust, opens no other file and runs nothing.
import * as z from "zod/mini";
import { counted } from "../../../common/counted.js";
import { UserError } from "../../../common/user-error.js";
import { type Bounds, boundsOf } from "../../geometry/shapes.js";
import { figureOf } from "../../sim/physics/picture.js";
import { LOG_VERSION } from "../../sim/records/log-lines.js";
import { checkWorld } from "../../world/schema/world.js";
import { LotDraft } from "../lot-draft.js";
import { endsIn } from "../ride-ends.js";
import { crossing, type LoggedLine, loggedLine, replayLineOf } from "./line-text.js";
import type { Frame, Replay, ReplayedRun, ReplayLine } from "./replay.js";
import { ShiftLog } from "./shift-log.js";

/** A browser is slow to take more. */
const MOST_LINES = 300_000;
const MOST_RUNS = 50;
/** Without a `start` line, a step back in time of more than this shows that another run has begun. */
const RESTART_MS = 1000;
const ROOM_MM = 100;

const spot = z.tuple([z.number(), z.number()]);
const pose = z.tuple([z.number(), z.number(), z.number()]);
const poses = z.object({
  atMs: z.number(),
  robots: z.optional(z.array(pose)),
  believed: z.optional(pose),
  beliefs: z.optional(z.array(pose)),
  values: z.optional(z.array(z.array(z.number()))),
  cars: z.optional(z.array(spot)),
  obstacles: z.optional(z.array(spot)),
  cans: z.optional(z.array(spot)),
});

interface LoggedRun {
  /** The `log` or `start` line. */
  readonly opening: LoggedLine;
  readonly frames: Frame[];
  readonly lines: ReplayLine[];
  readonly shift: ShiftLog;
}

export function readLog(file: string, text: string): Replay {
  const texts = text.split("\n", MOST_LINES + 1).filter((line) => line.trim() !== "");
  const header = headerOf(file, texts.at(0));
  const { runs, damaged } = runsOf(header, texts.slice(1, MOST_LINES));
  const isSimulated = header.simulated !== false;
  const seed = typeof header.seed === "number" ? header.seed : undefined;
  const notes = new Set<string>();
  const replayed = runs.slice(-MOST_RUNS).map((run) => replayedRunOf(run, isSimulated ? seed : undefined, notes));
  const hasPoses = runs.some(({ frames }) => frames.length > 0);
  if (header.runs !== undefined)
    notes.add("This log has only the result of each run. To see one, log it alone with --seed.");
  else if (!hasPoses && (header.world !== undefined || header.command === "navigate"))
    notes.add("This log has no poses, so only its events are shown.");
  if (hasPoses && !isSimulated)
    notes.add(
      replayed.some(({ shift }) => shift)
        ? "These were real robots. They are shown where the navigator believed them to be."
        : "This was a real robot. It is shown where the navigator believed it to be.",
    );
  if (damaged.length > 0)
    notes.add(`The log is damaged: ${counted(damaged.length, "line")} cannot be read, from line ${damaged[0]} on.`);
  if (texts.length > MOST_LINES) notes.add(`Only the log's first ${MOST_LINES.toLocaleString("en")} lines are shown.`);
  else if (!runs.at(-1)?.lines.some(({ kind }) => kind === "result"))
    notes.add("The log stops before the run's result.");
  if (runs.length > MOST_RUNS) notes.add(`Only the last ${MOST_RUNS} runs are shown.`);
  return { file, isSimulated, seed, notes: [...notes], runs: replayed };
}

function parsed(text: string): LoggedLine | undefined {
  try {
    return loggedLine.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

function headerOf(file: string, text: string = ""): LoggedLine {
  const header = parsed(text.replace(/^\ufeff/, ""));
  if (header?.kind !== "log" || typeof header.version !== "number")
    throw new UserError(`${file} does not begin as a log of events does. Make one with --events, on sim or navigate.`);
  if (header.version === LOG_VERSION) return header;
  throw new UserError(
    `${file} is a log of version ${header.version}, and this rcxc reads ${LOG_VERSION}. Update rcxc.`,
  );
}

const runFrom = (opening: LoggedLine): LoggedRun => ({ opening, frames: [], lines: [], shift: new ShiftLog() });

/** `damaged` has the numbers of the lines that are left out. */
function runsOf(header: LoggedLine, texts: readonly string[]): { runs: LoggedRun[]; damaged: number[] } {
  const runs: LoggedRun[] = [runFrom(header)];
  const damaged: number[] = [];
  let lastMs = 0;
  for (const [index, text] of texts.entries()) {
    const line = parsed(text);
    const frame = line?.kind === "poses" ? poses.safeParse(line).data : undefined;
    if (!line || (line.kind === "poses" && !frame)) {
      damaged.push(index + 2);
      continue;
    }
    const isStart = line.kind === "start" || line.kind === "log";
    const goesBack = line.kind !== "result" && line.atMs < lastMs - RESTART_MS;
    if (isStart || goesBack) runs.push(runFrom(isStart ? line : runs[runs.length - 1].opening));
    lastMs = line.atMs;
    const { frames, lines, shift } = runs[runs.length - 1];
    shift.add(line);
    if (frame) frames.push(frame);
    else if (!isStart) lines.push(...replayLineOf(line));
  }
  const eventful = runs.filter(({ frames, lines }) => frames.length > 1 || lines.length > 0);
  return { runs: eventful.length > 0 ? eventful : runs.slice(-1), damaged };
}

function replayedRunOf(run: LoggedRun, seed: number | undefined, notes: Set<string>): ReplayedRun {
  const frames = run.frames.toSorted((a, b) => a.atMs - b.atMs);
  const lines = run.lines.toSorted((a, b) => a.atMs - b.atMs);
  const timed = { frames, lines, endMs: Math.max(frames.at(-1)?.atMs ?? 0, lines.at(-1)?.atMs ?? 0) };
  const { world, goal } = run.opening;
  if (world === undefined) return { ...timed, lot: null, movers: [] };
  try {
    const checked = checkWorld(world);
    const { lot, view } = new LotDraft(checked, { file: "", world: checked, save: refuseChange }, seed);
    const movers = lot.layout.movingObstacles.map(({ shape }) => figureOf(shape));
    const scenery = { ...view.scenery, bounds: boundsAround(view.scenery.bounds, frames) };
    const shift = frames.some(({ beliefs }) => beliefs) ? run.shift.replayed(endsIn(lot)) : undefined;
    return { ...timed, lot: { ...view, scenery }, movers, shift, goal: crossing.safeParse(goal).data };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.add(`The log's world cannot be drawn. ${error.message}`);
    return { ...timed, lot: null, movers: [] };
  }
}

/** A robot may drive off all that the world holds, and must stay in view. */
function boundsAround({ west, south, east, north }: Bounds, frames: readonly Frame[]): Bounds {
  const corners = [
    { x: west, y: south, radius: 0 },
    { x: east, y: north, radius: 0 },
  ];
  const places = frames.flatMap(({ robots = [], cans = [] }) => [...robots, ...cans]);
  return boundsOf([...corners, ...places.map(([x, y]) => ({ x, y, radius: ROOM_MM }))]);
}

export function refuseChange(): never {
  throw new UserError("This is a replay, so nothing in it can be changed. Use --ui for a live run.");
}
