// The simulated run of what is being edited, and its breakpoints.
import { useEffect, useRef, useState } from "preact/hooks";
import type { State } from "../../protocol.js";
import { linesOf } from "../../studio/line-breakpoints.js";
import type { Entry, LineBreakpoints, ProjectFiles } from "../../studio/project.js";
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
  setBreakpoints(path: string, lines: readonly number[]): void;
  start(): void;
  /** Drops a run that is still being built. */
  cancel(): void;
}

const NOTHING_TO_RUN = "This file is no program or world, and no program imports it. Open one that is, and run again.";

const isSame = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a === b || (a?.length === b?.length && !!a?.every((byte, index) => byte === b?.[index]));

/** `state` is that of the simulation, and `entry` what the file at `path` would run. */
export function useRun(studio: Studio, state: State | undefined, path: string | undefined, entry?: Entry): Run {
  const { workspace, language, simulated } = studio;
  const { id, files } = workspace;
  const [started, setStarted] = useState<Started>();
  const [isStarting, setStarting] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [needsTrust, setNeedsTrust] = useState(false);
  const [breakpoints, setBreakpoints] = useState<LineBreakpoints>({});
  const queue = useRef(Promise.resolve());
  const latest = useRef(0);
  const speed = useRef(1);
  speed.current = state?.simulation?.speed ?? speed.current;

  const running = state && started;
  const isEdited = (file: string): boolean => !!running && !isSame(running.files.get(file), files.get(file));
  const world = running?.entry.world;
  const edited = [...new Set([...(running?.paths ?? []), ...(world ? [world] : [])])].filter(isEdited);
  const isRunHere = (file: string): boolean => !!running && (running.paths.includes(file) || file === world);
  const take = (taken: LineBreakpoints): void => setBreakpoints((before) => ({ ...before, ...taken }));

  function cancel(): void {
    latest.current++;
    setStarting(false);
    setNeedsTrust(false);
  }

  function end(): void {
    cancel();
    queue.current = queue.current.then(() => simulated.end());
  }

  function start(): void {
    const ticket = ++latest.current;
    setStarting(true);
    setProblem(undefined);
    const attempt = async (): Promise<void> => {
      if (ticket !== latest.current || path === undefined) return;
      const { files, isTrusted } = workspace;
      // A file that several programs import keeps the one that is being stepped through.
      const own = await language.entryOf(files, path);
      const wanted = running && isRunHere(path) && path !== world && own?.program !== path ? running.entry : own;
      if (!wanted) return setProblem(NOTHING_TO_RUN);
      const answer = await simulated.run(files, { entry: wanted, path, breakpoints, speed: speed.current, isTrusted });
      if (ticket !== latest.current) return simulated.end();
      setNeedsTrust(answer.kind === "untrusted");
      if (answer.kind === "refused") setProblem(answer.reason);
      if (answer.kind !== "running") return;
      setStarted({ entry: wanted, files, paths: answer.paths });
      if (workspace.files === files) take(answer.breakpoints);
    };
    queue.current = queue.current
      .then(attempt)
      .catch((error: unknown) => setProblem(String(error)))
      .finally(() => ticket === latest.current && setStarting(false));
  }

  useEffect(() => simulated.onFailure(setProblem), [simulated]);
  useEffect(() => setProblem(undefined), [files, path]);
  useEffect(() => {
    setBreakpoints({});
    return end;
  }, [id]);
  // Another lesson, or a world that is being typed, shows its own start in place of the old run.
  const isElsewhere = !!running && !!entry && !isRunHere(path ?? "") && !isSameEntry(entry, running.entry);
  const isWorldTyped = path !== undefined && path === world && isEdited(path) && location.hash !== "#lot";
  useEffect(() => void ((isElsewhere || isWorldTyped) && !isStarting && end()), [isElsewhere, isWorldTyped]);
  // The Code tab sets breakpoints too.
  const places = state?.simulation?.breakpoints;
  useEffect(() => {
    if (!state || !places || isStarting) return;
    take(Object.fromEntries(Object.entries(linesOf(state.program, places)).filter(([file]) => !isEdited(file))));
  }, [places?.join()]);

  return {
    isStarting,
    problem,
    needsTrust,
    edited,
    breakpoints,
    setBreakpoints(file, lines): void {
      take({ [file]: lines });
      // In an edited file the lines are no longer those that run.
      const isAsRun = (): boolean => !!running && isSame(running.files.get(file), workspace.files.get(file));
      if (isAsRun()) void simulated.setBreakpoints({ [file]: lines }).then((taken) => isAsRun() && take(taken));
    },
    start,
    cancel,
  };
}

const isSameEntry = (a: Entry, b: Entry): boolean => (a.world ?? a.program) === (b.world ?? b.program);
