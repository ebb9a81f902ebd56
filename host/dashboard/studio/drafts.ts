// Changes that their store does not have yet. They are noted before a key's event ends, so a reload cannot lose one.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";

export interface Draft {
  readonly path: string;
  /** None if the file is removed. */
  readonly bytes: Uint8Array | undefined;
  /** The versions that this was typed over. It may replace only one of these. */
  readonly ancestors: readonly string[];
}

/** As `localStorage`. Any call may throw. */
export interface DraftStorage {
  keys(): string[];
  get(key: string): string | undefined;
  set(key: string, text: string): void;
  remove(key: string): void;
}

const FORMAT = "rcxc-draft-1";

/** Each tab has its own keys, so none can overwrite another's typing. */
export class Drafts {
  private readonly prefix: string;

  constructor(
    private readonly storage: DraftStorage,
    project: string,
    private readonly tab: string,
  ) {
    this.prefix = `${FORMAT} ${project} `;
  }

  keyOf(path: string): string {
    return `${this.prefix}${this.tab} ${path}`;
  }

  /** Of all tabs, also those that have gone. */
  keys(): string[] {
    return this.attempt(() => this.storage.keys().filter((key) => key.startsWith(this.prefix))) ?? [];
  }

  read(key: string): Draft | undefined {
    return this.attempt(() => {
      const { path, bytes, ancestors } = JSON.parse(this.storage.get(key) ?? "");
      return { path, bytes: bytes === undefined ? undefined : fromBase64(bytes), ancestors };
    });
  }

  /** False if the storage is full or blocked. */
  note(draft: Draft): boolean {
    const text = JSON.stringify({ ...draft, bytes: draft.bytes && toBase64(draft.bytes) });
    return this.attempt(() => this.storage.set(this.keyOf(draft.path), text) ?? true) ?? false;
  }

  forget(key: string): void {
    this.attempt(() => this.storage.remove(key));
  }

  private attempt<Result>(act: () => Result): Result | undefined {
    try {
      return act();
    } catch {
      return undefined;
    }
  }
}
