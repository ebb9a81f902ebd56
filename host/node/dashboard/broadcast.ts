// Sends the state to each open page, as server-sent events. Nothing ever waits for a page: a slow one skips ahead.
import type { ServerResponse } from "node:http";

const FRAME_MS = 66;

export class Broadcast {
  /** The sections that each has last been sent. */
  private readonly pages = new Map<ServerResponse, Map<string, string>>();
  /** A section that is still the same object is not written out again. */
  private readonly texts = new Map<string, { readonly value: unknown; readonly text: string }>();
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
    for (const [name, value] of Object.entries(this.state()))
      if (!this.texts.has(name) || this.texts.get(name)?.value !== value)
        this.texts.set(name, { value, text: JSON.stringify(value) });
    for (const [page, sent] of ready) {
      const changed = [...this.texts].filter(([name, { text }]) => sent.get(name) !== text);
      for (const [name, { text }] of changed) sent.set(name, text);
      if (changed.length > 0)
        page.write(`data: {${changed.map(([name, { text }]) => `"${name}":${text}`).join()}}\n\n`);
    }
  }

  close(): void {
    clearInterval(this.timer);
  }
}
