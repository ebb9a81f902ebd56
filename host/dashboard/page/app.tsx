import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { State } from "../protocol.js";
import { BrickTab } from "./brick/brick-tab.js";
import { CameraTab } from "./camera-tab.js";
import { CodeTab } from "./code/code-tab.js";
import { type TabProps, useConnection } from "./connection.js";
import { Header, SimulationControls, StatusLine } from "./header.js";
import { useHash, useStored } from "./hooks.js";
import { Speech } from "./lot/dialogue.js";
import { LotTab } from "./lot/lot-tab.js";
import { MazeTab } from "./mazes/maze-tab.js";
import { PlanTab } from "./plan-tab.js";
import { ReplayPage } from "./replay/replay-page.js";
import { Button } from "./widgets.js";

interface Tab {
  readonly id: string;
  readonly title: string;
  readonly View: (props: TabProps) => VNode | null;
}

function tabsOf({ lot: anyLot, cameras, status, program, simulation }: State): Tab[] {
  // Nothing is known of where a real robot is, unless it is guided.
  const lot = simulation || status.canNavigate ? anyLot : null;
  return [
    lot && { id: "lot", title: status.canNavigate ? "Lot" : "World", View: LotTab },
    !program.isOnHost && { id: "brick", title: "Brick", View: BrickTab },
    { id: "code", title: "Code", View: CodeTab },
    cameras.length > 0 && { id: "camera", title: "Camera", View: CameraTab },
    (lot?.scenery.hasGridTape || !!lot?.scenery.tape.length) && { id: "plan", title: "Tape plan", View: PlanTab },
    simulation && { id: "mazes", title: "Mazes", View: MazeTab },
  ].filter((tab) => !!tab);
}

export function App(): VNode {
  const connection = useConnection();
  const { state, replay, isConnected, send } = connection;
  const hash = useHash();
  const [theme, setTheme] = useStored("theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  useEffect(() => addEventListener("keydown", ({ key }) => key === "Escape" && send({ kind: "stop" })), [send]);
  const otherTheme = theme === "dark" ? "light" : "dark";
  const themeButton = (
    <Button label={theme === "dark" ? "Light theme" : "Dark theme"} onClick={() => setTheme(otherTheme)} />
  );
  if (replay) return <ReplayPage replay={replay}>{themeButton}</ReplayPage>;
  if (!state)
    return (
      <p class="connecting">{isConnected ? "Connecting to rcxc…" : "rcxc does not answer. Start it with --ui."}</p>
    );

  const tabs = tabsOf(state);
  const { id, View } = tabs.find((tab) => tab.id === hash) ?? tabs[0];
  return (
    <div class={isConnected && !state.brick.isStale ? "app" : "app is-stale"}>
      <Header state={state} send={send}>
        <nav aria-label="Views">
          {tabs.map((tab) => (
            <a key={tab.id} href={`#${tab.id}`} aria-current={tab.id === id ? "page" : undefined}>
              {tab.title}
            </a>
          ))}
        </nav>
      </Header>
      <div class="bar">
        <StatusLine {...connection} state={state} />
        <div class="row">
          {state.simulation && id !== "mazes" && <SimulationControls simulation={state.simulation} send={send} />}
          {themeButton}
        </div>
      </div>
      {state.buildError && (
        <pre class="build-error" role="alert">
          {state.buildError}
        </pre>
      )}
      <main class={`${id}-tab`}>
        <View state={state} send={send} />
      </main>
      <Speech lines={state.dialogue} />
    </div>
  );
}
