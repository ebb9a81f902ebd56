// Holds a worker's session, and tells the page what has changed in it.
import type { Files } from "../../../common/files.js";
import { causeOf } from "../../../common/user-error.js";
import type { Maze } from "../../lab/mazes/maze.js";
import type { Command } from "../commands.js";
import { offeredMazes } from "../mazes.js";
import { FRAME_MS, Sections } from "../sections.js";
import type { Session } from "../session.js";

/** Gets the changed sections as JSON, or nothing when the session has ended. It settles once the page has them. */
export type Publish = (sections: string | undefined) => Promise<void>;

export class SessionHost {
  session: Session | undefined;
  private sections = new Sections();
  private sent = new Map<string, string>();
  private isSending: boolean = false;

  constructor(
    private readonly files: Files,
    private readonly publish: Publish,
  ) {
    setInterval(() => this.isSending || this.send(), FRAME_MS);
  }

  /** The caller closes the session that this replaces. */
  async show(session: Session | undefined): Promise<void> {
    this.session = session;
    this.sections = new Sections();
    this.sent = new Map();
    session?.setPages(1);
    await (session ? this.send() : this.publish(undefined));
  }

  /** Gives the reason if the command is refused. */
  async handle(command: Command): Promise<string | undefined> {
    try {
      await this.session?.handle(command);
      await this.send();
      return undefined;
    } catch (error) {
      return causeOf(error);
    }
  }

  frame(camera: number): Uint8Array | undefined {
    return this.session?.frame(camera);
  }

  mazes(): Maze[] {
    return offeredMazes(this.files, ".");
  }

  private async send(): Promise<void> {
    if (!this.session) return;
    this.sections.update(this.session.state());
    const changed = this.sections.changedFrom(this.sent);
    if (!changed) return;
    this.isSending = true;
    await this.publish(changed);
    this.isSending = false;
  }
}
