// The state as JSON, a section at a time, so that a page is sent only what has changed.

/** How often a page is sent the changes. */
export const FRAME_MS = 66;

export class Sections {
  /** A section that is still the same object is not written out again. */
  private readonly texts = new Map<string, { readonly value: unknown; readonly text: string }>();

  update(state: object): void {
    for (const [name, value] of Object.entries(state))
      if (!this.texts.has(name) || this.texts.get(name)?.value !== value)
        this.texts.set(name, { value, text: JSON.stringify(value) });
  }

  /** The sections that differ from those in `sent`, which is brought up to date. */
  changedFrom(sent: Map<string, string>): string | undefined {
    const changed = [...this.texts].filter(([name, { text }]) => sent.get(name) !== text);
    for (const [name, { text }] of changed) sent.set(name, text);
    return changed.length > 0 ? `{${changed.map(([name, { text }]) => `"${name}":${text}`).join()}}` : undefined;
  }
}
