import type { DraftStorage } from "../../dashboard/studio/drafts.js";

export const draftStorage: DraftStorage = {
  keys: () => Object.keys(localStorage),
  get: (key) => localStorage.getItem(key) ?? undefined,
  set: (key, text) => localStorage.setItem(key, text),
  remove: (key) => localStorage.removeItem(key),
};

/** Where the user was. Each tab has its own place, and a new tab takes the latest unless `isPerTab`. */
export function recall(key: string, isPerTab: boolean = false): string | undefined {
  try {
    return (
      sessionStorage.getItem(`rcxc ${key}`) ?? (isPerTab ? null : localStorage.getItem(`rcxc ${key}`)) ?? undefined
    );
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`rcxc ${key}`, value);
  } catch {
    // No work is lost with it, and the store reports a storage that is full or blocked.
  }
}

/** `crypto.randomUUID` is not there on plain http. */
export function randomId(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((it) => it.toString(36)).join("");
}
