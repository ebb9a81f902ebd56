// Has the service worker keep the studio's files, and tells the user of a new version.
import type { Shelf } from "../../dashboard/studio/shelf.js";

/** Plain http has no service worker. The studio then needs its server at each visit. */
export function keepOffline(shelf: Shelf): void {
  try {
    const workers = navigator.serviceWorker;
    const page = document.querySelector("script")?.src;
    const ask = (): void => workers.controller?.postMessage(page);
    workers.onmessage = ({ data: isCurrent }) => {
      if (!isCurrent) shelf.tell({ text: "A new version of the studio is ready.", offersReload: true });
    };
    workers.oncontrollerchange = ask;
    ask();
    // A browser may put off its own look for a new version.
    workers
      .register("service-worker.js")
      .then((registration) => registration.update())
      .catch(() => undefined);
  } catch {
    // A browser that blocks site data refuses it too.
  }
}
