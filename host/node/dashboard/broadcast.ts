// Sends the state to each open page, as server-sent events. Nothing ever waits for a page: a slow one skips ahead.
import type { ServerResponse } from "node:http";
import { FRAME_MS, Sections } from "../../dashboard/sections.js";

export class Broadcast {
  /** The sections that each has last been sent. */
  private readonly pages = new Map<ServerResponse, Map<string, string>>();
  private readonly sections = new Sections();
  private readonly timer: NodeJS.Timeout = setInterval(() => this.send(), FRAME_MS);

  constructor(
    private readonly state: () => object,
    private readonly onCount: (pages: number) => void,
  ) {}

  add(page: ServerResponse): void {
    page.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 1000\n\n");
    this.pages.set(page, new Map());
    page.on("close", () => {
      this.pages.delete(page);
      this.onCount(this.pages.size);
    });
    this.onCount(this.pages.size);
    this.send();
  }

  send(): void {
    const ready = [...this.pages].filter(([page]) => !page.writableNeedDrain);
    if (ready.length === 0) return;
    this.sections.update(this.state());
    for (const [page, sent] of ready) {
      const changed = this.sections.changedFrom(sent);
      if (changed) page.write(`data: ${changed}\n\n`);
    }
  }

  close(): void {
    clearInterval(this.timer);
  }
}
