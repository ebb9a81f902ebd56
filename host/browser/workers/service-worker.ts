// Keeps the exported studio for use offline. Each version's files are in a folder of their own, so none can mix.
import { studioPolicyOf } from "../../dashboard/policy.js";

/** The build's folder, and the integrity of each file, by its path from the page. */
declare const BUILD: { readonly folder: string; readonly files: Readonly<Record<string, string>> };

interface Extendable {
  waitUntil(work: Promise<unknown>): void;
}

/** TypeScript's own types for this cannot be loaded beside the page's. */
declare const self: {
  readonly registration: ServiceWorkerRegistration;
  readonly clients: { claim(): Promise<void>; matchAll(options: object): Promise<readonly { readonly url: string }[]> };
  skipWaiting(): Promise<void>;
  oninstall: (event: Extendable) => void;
  onactivate: (event: Extendable) => void;
  onmessage: (event: Extendable & MessageEvent<string>) => void;
  onfetch: (event: { readonly request: Request; respondWith(response: Promise<Response>): void }) => void;
};

const { scope } = self.registration;
/** Another studio on this host has another scope, and so other caches. */
const PREFIX = `rcxc-studio ${scope} `;
const CACHE = PREFIX + BUILD.folder;

/** It fails while an upload is under way, and the browser tries again at the next visit. */
async function install(): Promise<void> {
  const page = await fetch("index.html", { cache: "no-cache" });
  const html = await page.text();
  if (!html.includes(BUILD.folder)) throw new Error("index.html is of another version.");
  const cache = await caches.open(CACHE);
  const files = Object.entries(BUILD.files);
  await cache.addAll(files.map(([path, integrity]) => new Request(path, { integrity, cache: "no-cache" })));
  await cache.put(scope, new Response(html, { headers: { "content-type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

function isPage(address: string): boolean {
  return [scope, `${scope}index.html`].includes(address.replace(/[?#].*/, ""));
}

async function kept(request: Request, cacheName: string, key: string): Promise<Response> {
  const response = await caches.match(key, { cacheName, ignoreVary: true });
  if (!response) return fetch(request);
  // A plain web server sends no policy, and the page's own does not reach its workers.
  const headers = new Headers(response.headers);
  headers.set("content-security-policy", studioPolicyOf(key));
  return new Response(response.body, { headers });
}

/** Older versions are kept for as long as another tab may be running one. */
async function dropOlder(): Promise<void> {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (tabs.filter(({ url }) => isPage(url)).length > 1) return;
  // They are listed in the order of their making. A later one is being installed.
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  await Promise.all(names.slice(0, Math.max(0, names.indexOf(CACHE))).map((name) => caches.delete(name)));
}

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(self.clients.claim());

self.onfetch = (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length);
  const folder = Object.hasOwn(BUILD.files, path) ? BUILD.folder : /^studio-[\da-f]+(?=\/)/.exec(path)?.[0];
  if (isPage(request.url)) event.respondWith(kept(request, CACHE, scope));
  else if (folder) event.respondWith(kept(request, PREFIX + folder, request.url));
};

// A page sends its script's address, and is told whether that is of this version.
self.onmessage = (event) => {
  const isCurrent = event.data.includes(`/${BUILD.folder}/`);
  event.source?.postMessage(isCurrent);
  if (isCurrent) event.waitUntil(dropOlder());
};
