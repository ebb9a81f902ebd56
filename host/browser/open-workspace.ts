// Opens the project that the user was in, or the one in the page's link.
import { causeOf } from "../../common/user-error.js";
import { LINK_START } from "../dashboard/studio/link.js";
import type { Workspace } from "../dashboard/studio/workspace.js";
import { BrowserWorkspace } from "./keeping/browser-workspace.js";
import { keepOffline } from "./keeping/offline.js";

const POLL_MS = 1000;

export async function openWorkspace(): Promise<Workspace> {
  const workspace = new BrowserWorkspace();
  const { shelf } = workspace;

  async function takeLink(): Promise<void> {
    const { hash, pathname, search } = location;
    if (!hash.startsWith(LINK_START)) return;
    // A reload must not open it a second time, and the tabs use the fragment too.
    history.replaceState(undefined, "", pathname + search);
    await shelf.openLink(hash).catch((error) => shelf.tell({ text: causeOf(error), isProblem: true }));
  }

  await shelf.resume();
  await takeLink();
  addEventListener("hashchange", takeLink);
  setInterval(() => workspace.poll(), POLL_MS);
  // What was changed in another editor should be there before the first key.
  for (const type of ["focus", "visibilitychange"]) addEventListener(type, () => workspace.poll());
  addEventListener("beforeunload", (event) => {
    if ([...workspace.opened.values()].some(({ project }) => project.isAtRisk)) event.preventDefault();
  });
  if (!shelf.folder) {
    keepOffline(shelf);
    // Once there is work, the browser is asked not to clear it when its disk runs low. Plain http cannot ask.
    addEventListener("input", () => navigator.storage?.persist().catch(() => undefined), { once: true });
  }
  document.getElementById("loading")?.remove();
  return workspace;
}
