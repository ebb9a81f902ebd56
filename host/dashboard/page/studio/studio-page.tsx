// The dashboard with an editor, and with two sessions: a simulated one, and the real brick's.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { State } from "../../protocol.js";
import { type StatusText, statusTextOf } from "../../status-text.js";
import type { Entry } from "../../studio/project.js";
import { ChannelContext } from "../channel.js";
import { type Connection, type Send, useConnection } from "../connection.js";
import { Frame } from "../frame.js";
import { useEscape, useWindowEvent } from "../hooks.js";
import { type Tab, tabsOf } from "../tabs.js";
import { Button, Segments } from "../widgets.js";
import { MapEditsQuestion } from "./map-edits.js";
import { ProjectMenu, ProjectNotices } from "./project/project-menu.js";
import type { Studio } from "./studio.js";
import { useTower } from "./tower/real-brick.js";
import { BrickButtons, TowerTab } from "./tower/tower-tab.js";
import { type Run, useRun } from "./use-run.js";
import { WriteTab } from "./write-tab.js";
import "./studio.css";

const BRICKS = [
  ["simulated", "Simulated"],
  ["real", "Real brick"],
] as const;
/** Which program a file belongs to seldom changes, so it is not asked at every key. */
const ENTRY_MS = 500;

export function StudioPage(studio: Studio): VNode {
  const { workspace, simulated, brick } = studio;
  const [path, setPath] = useOpenFile(studio);
  useLayoutEffect(() => void (path && workspace.noteInView(path)), [workspace.id, path]);
  const entry = useEntry(studio, path);
  const [kind, setKind] = useState<(typeof BRICKS)[number][0]>("simulated");
  const isReal = kind === "real";
  const virtual = useConnection(simulated.channel);
  const real = useConnection(brick.channel);
  const simulatedRun = useRun(studio, virtual, path, entry);
  const start = (): void => {
    setKind("simulated");
    simulatedRun.start();
  };
  const run = { ...simulatedRun, start };
  const shown = isReal ? real : virtual;
  // Stop reaches the real robot even while the simulation is in view.
  const send: Send = (command) => {
    if (command.kind !== "stop") return (isReal ? real : run).send(command);
    run.cancel();
    return Promise.all([real.send(command), virtual.send(command)]).then((sent) => sent.every(Boolean));
  };
  const connection: Connection = { ...shown, send };
  useEscape(() => send({ kind: "stop" }));
  useWindowEvent<KeyboardEvent>("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    start();
  });

  useTower(brick, isReal ? entry : undefined);
  const tower = { brick, connection: real, entry };
  const brickButtons = isReal && <BrickButtons {...tower} />;
  const tabs: Tab[] = [
    {
      id: "write",
      title: "Write",
      view: <WriteTab {...{ studio, connection, entry, run, brickButtons, path }} onOpen={setPath} />,
    },
    ...(isReal ? [{ id: "tower", title: "Tower", view: <TowerTab {...tower} /> }] : []),
    ...(shown.state ? tabsOf({ state: shown.state, send }) : []),
  ];
  const allow = (): void => {
    workspace.trust();
    start();
  };
  return (
    <ChannelContext.Provider value={(isReal ? brick : simulated).channel}>
      <Frame
        connection={connection}
        tabs={tabs}
        status={isReal ? undefined : statusOf(run, virtual.state, path !== undefined)}
        menu={<ProjectMenu workspace={workspace} onOpen={setPath} guard={run.mapEdits.guard} />}
        brickChoice={<Segments label="Brick" value={kind} options={BRICKS} onChange={setKind} />}
      >
        <ProjectNotices workspace={workspace} onOpen={setPath} />
        {!isReal && real.state?.status.activity && (
          <p class="studio-notice">The real brick is busy: {real.state.status.activity.toLowerCase()}.</p>
        )}
        {run.mapEdits.isAsked && <MapEditsQuestion {...run.mapEdits} />}
        {run.needsTrust && (
          <div class="studio-notice row" role="alert">
            <p>
              This world has a host controller: code that runs in your browser, and can read your other projects. Run it
              only if you trust whoever gave it to you.
            </p>
            <Button label="I trust it: run" onClick={allow} />
            <Button label="Cancel" onClick={run.cancel} />
          </div>
        )}
      </Frame>
    </ChannelContext.Provider>
  );
}

function statusOf(
  { isStarting, problem, edited }: Run,
  state: State | undefined,
  hasFile: boolean,
): StatusText | undefined {
  if (isStarting) return { text: "Building…" };
  if (problem !== undefined) return { problem };
  if (!state) return hasFile ? { text: "Press Run to try the program on a simulated robot." } : undefined;
  const status = statusTextOf(state);
  return edited.length > 0 ? { ...status, text: `Before your edit: ${status.text ?? ""}` } : status;
}

/** It also draws the page again whenever the workspace changes. */
function useOpenFile({ workspace }: Studio): [string | undefined, (path: string) => void] {
  const [, redraw] = useState({});
  useLayoutEffect(() => workspace.subscribe(() => redraw({})), [workspace]);
  const [chosen, setChosen] = useState<{ readonly id: string; readonly path: string }>();
  const isThere = chosen?.id === workspace.id && workspace.files.has(chosen.path);
  return [isThere ? chosen.path : workspace.firstFile, (path) => setChosen({ id: workspace.id, path })];
}

/** Nothing until it is known for this very file. */
function useEntry({ workspace, language }: Studio, path: string | undefined): Entry | undefined {
  const { id, files } = workspace;
  const key = `${id}/${path}`;
  const [known, setKnown] = useState<{ readonly key: string; readonly entry: Entry | undefined }>();
  useEffect(() => {
    if (path === undefined) return undefined;
    const ask = (): unknown => language.entryOf(files, path).then((entry) => setKnown({ key, entry }));
    const timer = setTimeout(ask, known?.key === key ? ENTRY_MS : 0);
    return () => clearTimeout(timer);
  }, [key, files]);
  return known?.key === key ? known.entry : undefined;
}
