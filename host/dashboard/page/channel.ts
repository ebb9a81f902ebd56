// The way to a session, wherever that runs.
import { createContext } from "preact";
import type { Maze } from "../../lab/mazes/maze.js";
import type { Command } from "../commands.js";
import type { State } from "../protocol.js";
import type { Replay } from "../replay/replay.js";
import { serverChannel } from "./server-channel.js";

export interface News {
  /** None while there is no session. */
  readonly state?: State;
  /** What `rcxc replay` sends in place of a state. */
  readonly replay?: Replay;
  readonly isConnected: boolean;
}

export interface Channel {
  /** Gives what ends it. */
  follow(onNews: (news: News) => void): () => void;
  /** Gives the reason if the command is refused. */
  post(command: Command): Promise<string | undefined>;
  /** A camera's latest picture. */
  frame(camera: number): Promise<Uint8Array | undefined>;
  mazes(): Promise<readonly Maze[]>;
}

export const ChannelContext = createContext<Channel>(serverChannel);
