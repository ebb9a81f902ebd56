import { ifAllowed } from "../../dashboard/page/hooks.js";
import type { DraftStorage } from "../../dashboard/studio/drafts.js";

export const draftStorage: DraftStorage = {
  keys: () => Object.keys(localStorage),
  get: (key) => localStorage.getItem(key) ?? undefined,
  set: (key, text) => localStorage.setItem(key, text),
  remove: (key) => localStorage.removeItem(key),
};

/** Where the user was. Each tab has its own place, and a new tab takes the latest unless `isPerTab`. */
export function recall(key: string, isPerTab: boolean = false): string | undefined {
  const storages = (): Storage[] => (isPerTab ? [sessionStorage] : [sessionStorage, localStorage]);
  return ifAllowed(() => storages().flatMap((storage) => storage.getItem(`rcxc ${key}`) ?? [])[0]);
}

export function remember(key: string, value: string): void {
  ifAllowed(() => sessionStorage.setItem(`rcxc ${key}`, value));
  ifAllowed(() => localStorage.setItem(`rcxc ${key}`, value));
}

/** `crypto.randomUUID` is not there on plain http. */
export function randomId(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((it) => it.toString(36)).join("");
}
