// What the studio's page is given by its adapters.

import type { State } from "../../protocol.js";
import type { Language } from "../../studio/language.js";
import type { Entry, LineBreakpoints, ProjectFiles } from "../../studio/project.js";
import type { RunAnswer, RunRequest } from "../../studio/simulations.js";
import type { Workspace } from "../../studio/workspace.js";
import type { Channel } from "../channel.js";
import type { RealBrick } from "./tower/real-brick.js";

export interface Simulated {
  /** It has a state from a run until its end. */
  readonly channel: Channel;
  /** The entry's world before anything has moved. Nothing if it has an error. */
  preview(entry: Entry): Promise<State | undefined>;
  /** One run must have been answered before the next is asked for. */
  run(files: ProjectFiles, request: RunRequest): Promise<RunAnswer>;
  setBreakpoints(breakpoints: LineBreakpoints): Promise<LineBreakpoints>;
  end(): Promise<void>;
  /** Hears why a run has been broken off. Gives what ends that. */
  onFailure(listener: (reason: string) => void): () => void;
}

export interface Studio {
  readonly workspace: Workspace;
  readonly language: Language;
  readonly simulated: Simulated;
  readonly brick: RealBrick;
}
