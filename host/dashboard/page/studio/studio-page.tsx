// The dashboard with an editor.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Entry } from "../../studio/project.js";
import { ChannelContext } from "../channel.js";
import { useConnection } from "../connection.js";
import { Frame } from "../frame.js";
import { useEscape } from "../hooks.js";
import { tabsOf } from "../tabs.js";
import { Segments } from "../widgets.js";
import { SourcePane } from "./editor/source-pane.js";
import { ProjectMenu, ProjectNotices } from "./project/project-menu.js";
import type { Studio } from "./studio.js";
import { BrickButtons, TowerTab } from "./tower/tower-tab.js";

export function StudioPage({ workspace, language, brick }: Studio): VNode {
  const [, redraw] = useState({});
  useEffect(() => workspace.subscribe(() => redraw({})), [workspace]);
  const [chosen, setPath] = useState<string>();
  const path = chosen !== undefined && workspace.files.has(chosen) ? chosen : workspace.firstFile;
  const [entry, setEntry] = useState<Entry>();
  const { files } = workspace;
  useEffect(() => void (path && language.entryOf(files, path).then(setEntry)), [language, files, path]);
  const [breakpoints, setBreakpoints] = useState({});
  const [kind, setKind] = useState<"simulated" | "real">("simulated");
  const connection = useConnection(brick.channel);
  const { state, send } = connection;
  useEscape(() => send({ kind: "stop" }));
  const tower = { brick, connection, entry };
  const source = (
    <SourcePane
      {...{ workspace, language, path, breakpoints }}
      onOpen={setPath}
      onBreakpoints={(file, lines) => setBreakpoints({ ...breakpoints, [file]: lines })}
      pausedAt={undefined}
    >
      {kind === "real" && <BrickButtons {...tower} />}
    </SourcePane>
  );
  const tabs = [
    { id: "write", title: "Write", view: source },
    ...(kind === "real" ? [{ id: "tower", title: "Tower", view: <TowerTab {...tower} /> }] : []),
    ...(state && kind === "real" ? tabsOf({ state, send }) : []),
  ];
  const options = [
    ["simulated", "Simulated"],
    ["real", "Real brick"],
  ] as const;
  return (
    <ChannelContext.Provider value={brick.channel}>
      <Frame
        connection={connection}
        tabs={tabs}
        menu={<ProjectMenu workspace={workspace} onOpen={setPath} />}
        brickChoice={<Segments label="Brick" value={kind} options={options} onChange={setKind} />}
      >
        <ProjectNotices workspace={workspace} onOpen={setPath} />
      </Frame>
    </ChannelContext.Provider>
  );
}
