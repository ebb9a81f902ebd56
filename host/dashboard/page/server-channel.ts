// The channel to the rcxc that has served the page.
import type { Maze } from "../../lab/mazes/maze.js";
import type { State } from "../protocol.js";
import type { Replay } from "../replay/replay.js";
import type { Channel, News } from "./channel.js";

export const serverChannel: Channel = {
  follow(onNews): () => void {
    let source: EventSource | undefined;
    let news: News = { isConnected: true };
    const tell = (latest: News): void => {
      news = latest;
      onNews(news);
    };
    // A browser allows a site six connections. Hidden tabs give theirs up, so that Stop always gets one.
    const follow = (): void => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource("events");
      source.onerror = () => tell({ ...news, isConnected: false });
      source.onmessage = ({ data }) => {
        // A page that is left open may find the one kind of command and then the other at its address.
        const sections: State | { readonly replay: Replay } = JSON.parse(data);
        tell({ isConnected: true, ...("replay" in sections ? sections : { state: { ...news.state, ...sections } }) });
      };
    };
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      source?.close();
    };
  },

  post: (command) =>
    fetch("command", { method: "POST", body: JSON.stringify(command) })
      .then((response) => (response.ok ? undefined : response.text()))
      .catch(() => "rcxc does not answer. Start it again."),

  async frame(camera): Promise<Uint8Array | undefined> {
    const response = await fetch(`frame/${camera}`);
    return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
  },

  async mazes(): Promise<readonly Maze[]> {
    const asBytes = (key: string, value: unknown): unknown =>
      ["walls", "roads", "exits"].includes(key) ? Uint8Array.from(value as number[]) : value;
    return JSON.parse(await (await fetch("mazes")).text(), asBytes);
  },
};
