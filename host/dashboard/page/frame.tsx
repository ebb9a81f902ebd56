// The header, the status line and the chosen tab.
import type { ComponentChildren, VNode } from "preact";
import type { StatusText } from "../status-text.js";
import type { Connection } from "./connection.js";
import { Header, SimulationControls, StatusLine } from "./header.js";
import { useHash } from "./hooks.js";
import { Speech } from "./lot/dialogue.js";
import type { Tab } from "./tabs.js";
import { ThemeButton } from "./theme-button.js";

interface FrameProps {
  readonly connection: Connection;
  readonly tabs: readonly Tab[];
  /** It takes the place of what the session has to say. */
  readonly status?: StatusText;
  /** It stands in the header, before the tabs. */
  readonly menu?: ComponentChildren;
  /** It stands in the header, in place of the brick's name. */
  readonly brickChoice?: ComponentChildren;
  /** They stand between the status line and the tab. */
  readonly children?: ComponentChildren;
}

export function Frame({ connection, tabs, status, menu, brickChoice, children }: FrameProps): VNode {
  const { state, isConnected, send } = connection;
  const hash = useHash();
  const { id, view } = tabs.find((tab) => tab.id === hash) ?? tabs[0];
  return (
    <div class={isConnected && !state?.brick.isStale ? "app" : "app is-stale"}>
      <Header state={state} send={send} brickChoice={brickChoice}>
        {menu}
        <nav aria-label="Views">
          {tabs.map((tab) => (
            <a key={tab.id} href={`#${tab.id}`} aria-current={tab.id === id ? "page" : undefined}>
              {tab.title}
            </a>
          ))}
        </nav>
      </Header>
      <div class="bar">
        <StatusLine {...connection} override={status} />
        <div class="row">
          {state?.simulation && id !== "mazes" && <SimulationControls simulation={state.simulation} send={send} />}
          <ThemeButton />
        </div>
      </div>
      {children}
      {state?.buildError && (
        <pre class="build-error" role="alert">
          {state.buildError}
        </pre>
      )}
      <main class={`${id}-tab`}>{view}</main>
      {state && <Speech lines={state.dialogue} />}
    </div>
  );
}
