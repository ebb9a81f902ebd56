// The page as `--ui` and `rcxc replay` serve it.
import type { VNode } from "preact";
import { useConnection } from "./connection.js";
import { Frame } from "./frame.js";
import { useEscape } from "./hooks.js";
import { ReplayPage } from "./replay/replay-page.js";
import { serverChannel } from "./server-channel.js";
import { tabsOf } from "./tabs.js";
import { ThemeButton } from "./theme-button.js";

export function App(): VNode {
  const connection = useConnection(serverChannel);
  const { state, replay, isConnected, send } = connection;
  useEscape(() => send({ kind: "stop" }));
  if (replay)
    return (
      <ReplayPage replay={replay}>
        <ThemeButton />
      </ReplayPage>
    );
  if (state) return <Frame connection={connection} tabs={tabsOf({ state, send })} />;
  return <p class="connecting">{isConnected ? "Connecting to rcxc…" : "rcxc does not answer. Start it with --ui."}</p>;
}
