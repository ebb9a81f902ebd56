// The simulated run of what is being edited, and its breakpoints.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Command } from "../../commands.js";
import { linesOf } from "../../studio/line-breakpoints.js";
import type { Entry, LineBreakpoints, ProjectFiles } from "../../studio/project.js";
import { isSameBytes } from "../../studio/text-file.js";
import type { Connection, Send } from "../connection.js";
import { type MapEdits, useMapEdits } from "./map-edits.js";
import type { Studio } from "./studio.js";

interface Started {
  readonly entry: Entry;
  /** As they were run. */
  readonly files: ProjectFiles;
  readonly paths: readonly string[];
}

export interface Run {
  readonly isStarting: boolean;
  readonly problem: string | undefined;
  /** The user has to allow the project's host controllers first. */
  readonly needsTrust: boolean;
  /** The files that have been edited since the run began. */
  readonly edited: readonly string[];
  readonly breakpoints: LineBreakpoints;
  readonly mapEdits: MapEdits;
  /** To the simulation. */
  readonly send: Send;
  setBreakpoints(path: string, lines: readonly number[]): void;
  start(): void;
  /** Drops a run that is still being built. */
  cancel(): void;
}

const NOTHING_TO_RUN = "This file is no program or world, and no program imports it. Open one that is, and run again.";
/** After an edit these begin a new run, so that neither the old text runs nor new text under the old lines. */
const RESTARTING: readonly Command["kind"][] = ["restart", "setDebug", "download"];

/** `connection` is to the simulation, and `entry` what the file at `path` would run. */
export function useRun(studio: Studio, connection: Connection, path: string | undefined, entry?: Entry): Run {
  const { workspace, language, simulated } = studio;
  const { id, files } = workspace;
  const { state } = connection;
  const [started, setStarted] = useState<Started>();
  const [isStarting, setStarting] = useState(false);
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [needsTrust, setNeedsTrust] = useState(false);
  const [breakpoints, setBreakpoints] = useState<LineBreakpoints>({});
  const marked = useRef(breakpoints);
  marked.current = breakpoints;
  const queue = useRef(Promise.resolve());
  const latest = useRef(0);
  const speed = useRef(1);
  speed.current = state?.simulation?.speed ?? speed.current;

  const running = state && started;
  const isEdited = (file: string): boolean =>
    !!running && !isSameBytes(running.files.get(file), workspace.files.get(file));
  const world = running?.entry.world;
  const edited = [...new Set([...(running?.paths ?? []), ...(world ? [world] : [])])].filter(isEdited);
  const isRunHere = (file: string): boolean => !!running && (running.paths.includes(file) || file === world);
  const take = (taken: LineBreakpoints): void => setBreakpoints((before) => ({ ...before, ...taken }));
  // Another lesson, or a world that is being typed, shows its own start in place of the old run.
  const isElsewhere = !!running && !!entry && !isRunHere(path ?? "") && !isSameEntry(entry, running.entry);
  const isWorldTyped = path !== undefined && path === world && isEdited(path) && location.hash !== "#lot";
  const isLeft = (isElsewhere || isWorldTyped) && !isStarting && !isSaving;
  const mapEdits = useMapEdits(state, isLeft, saveMap, end);

  function cancel(): void {
    latest.current++;
    setStarting(false);
    setNeedsTrust(false);
  }

  function end(): void {
    cancel();
    queue.current = queue.current.then(() => simulated.end());
  }

  /** With `again`, it is the present run that begins anew, whichever file is in view. */
  function begin(again?: { readonly entry: Entry; readonly debug: boolean | undefined }): void {
    const ticket = ++latest.current;
    setStarting(true);
    setProblem(undefined);
    const attempt = async (): Promise<void> => {
      if (ticket !== latest.current || path === undefined) return;
      const { files, isTrusted } = workspace;
      // A file that several programs import keeps the one that is being stepped through.
      const own = again?.entry ?? (await language.entryOf(files, path));
      const wanted = running && isRunHere(path) && path !== world && own?.program !== path ? running.entry : own;
      if (!wanted) return setProblem(NOTHING_TO_RUN);
      const breakpoints = marked.current;
      const request = { entry: wanted, path, breakpoints, debug: again?.debug, speed: speed.current, isTrusted };
      const answer = await simulated.run(files, request);
      if (ticket !== latest.current) return simulated.end();
      setNeedsTrust(answer.kind === "untrusted");
      if (answer.kind === "refused") setProblem(answer.reason);
      if (answer.kind !== "running") return;
      setStarted({ entry: wanted, files, paths: answer.paths });
      if (workspace.files !== files) return;
      if (marked.current === breakpoints) take(answer.breakpoints);
      // Some were set or cleared while it was being built.
      else await simulated.setBreakpoints(marked.current);
    };
    queue.current = queue.current
      .then(attempt)
      .catch((error: unknown) => setProblem(String(error)))
      .finally(() => ticket === latest.current && setStarting(false));
  }

  /** What the map saves is already in the run, so it does not count as an edit. */
  async function saveMap(): Promise<boolean> {
    const wasAsRun = world !== undefined && !isEdited(world);
    setSaving(true);
    const isSaved = await connection.send({ kind: "saveLot" });
    const bytes = isSaved && wasAsRun && workspace.files.get(world);
    if (bytes) setStarted((it) => it && { ...it, files: new Map(it.files).set(world, bytes) });
    setSaving(false);
    return isSaved;
  }

  async function send(command: Command): Promise<boolean> {
    if (command.kind === "saveLot") return saveMap();
    if (!running || edited.length === 0 || !RESTARTING.includes(command.kind)) return connection.send(command);
    const debug = command.kind === "setDebug" ? command.isDebug : state.program.isDebug || undefined;
    mapEdits.guard(() => begin({ entry: running.entry, debug }));
    return true;
  }

  useEffect(() => simulated.onFailure(setProblem), [simulated]);
  useEffect(() => setProblem(undefined), [files, path]);
  useEffect(() => {
    setBreakpoints({});
    return end;
  }, [id]);
  useEffect(() => void (isLeft && !mapEdits.file && end()), [isLeft, mapEdits.file]);
  // The Code tab sets breakpoints too.
  const places = state?.simulation?.breakpoints;
  useEffect(() => {
    if (!state || !places || isStarting || location.hash !== "#code") return;
    take(Object.fromEntries(Object.entries(linesOf(state.program, places)).filter(([file]) => !isEdited(file))));
  }, [places?.join()]);

  return {
    isStarting,
    problem,
    needsTrust,
    edited,
    breakpoints,
    mapEdits,
    send,
    setBreakpoints(file, lines): void {
      take({ [file]: lines });
      // In an edited file the lines are no longer those that run.
      if (!running || isStarting || isEdited(file)) return;
      // A line that the optimiser has left without code keeps its mark, for the next run.
      void simulated
        .setBreakpoints({ [file]: lines })
        .then((taken) => state.program.isDebug && !isEdited(file) && take(taken));
    },
    start: () => mapEdits.guard(() => begin()),
    cancel,
  };
}

const isSameEntry = (a: Entry, b: Entry): boolean => (a.world ?? a.program) === (b.world ?? b.program);
