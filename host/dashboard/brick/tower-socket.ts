// A real tower that may be unplugged, and is opened again once it is back.
import { sleep } from "../../../common/timers.js";
import { UserError } from "../../../common/user-error.js";
import type { Link } from "../../link/link.js";
import { LinkError } from "../../link/problems.js";
import type { Rig } from "../../setup/rig.js";

const REOPEN_MS = 300;

export class TowerSocket {
  isUnplugged: boolean = false;
  /** Why a tower that is plugged in again cannot be opened. */
  reopenProblem: string | undefined;

  constructor(
    private readonly link: Link,
    private readonly open: Rig["openTower"],
    private readonly onReopen?: () => void,
  ) {}

  /** Rethrows any error but that of an unplugged tower. */
  noteUnplugging(error: unknown): void {
    if (!(error instanceof LinkError && error.problem === "unplugged")) throw error;
    this.isUnplugged = true;
  }

  async awaitReturn(signal: AbortSignal, notify: (text: string) => void): Promise<void> {
    if (!this.isUnplugged) return;
    while (this.isUnplugged) {
      // The wait comes first, since a tower that is failing may open at once and fail again.
      await sleep(REOPEN_MS, signal);
      await this.reopen();
    }
    notify("The tower is plugged in again.");
  }

  /** The tower may have gone and come back while nothing was watching. */
  async insist(job: () => Promise<void>): Promise<void> {
    try {
      await job();
    } catch (error) {
      this.noteUnplugging(error);
      await this.reopen();
      await job();
    }
  }

  private async reopen(): Promise<void> {
    try {
      if (this.open) await this.link.reopen(this.open);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // The page already says that the tower is missing, so only another cause is shown.
      const isMissing = error instanceof LinkError && ["noPort", "unplugged"].includes(error.problem);
      this.reopenProblem = isMissing ? undefined : error.message;
      return;
    }
    this.isUnplugged = false;
    this.reopenProblem = undefined;
    this.onReopen?.();
  }
}
