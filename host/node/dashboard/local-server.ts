// Serves a page to this machine alone, and to no other site that its browser has open.
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { causeOf, systemCode, UserError } from "../../../common/user-error.js";
import { packageFile } from "../disk.js";

const LOOPBACK = "127.0.0.1";
/** Tried first, so that a page that was left open finds the next run. */
const USUAL_PORT = 7290;
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
};
const HEADERS = {
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
} as const;

export interface Server {
  readonly url: string;
  close(): void;
}

export interface Exchange {
  readonly path: string;
  readonly response: ServerResponse;
  reply(status: number, body: string | Uint8Array, type?: string): void;
}

export interface Site {
  /** By their paths in the site, with no slash in front. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  policyOf(path: string): string;
  /** By path. Each gets the request's body, and gives the reply's. */
  readonly posts: Readonly<Record<string, (body: string) => string | Promise<string>>>;
  readonly maxBodyBytes: number;
  /** Why a larger body is refused. */
  readonly tooLarge: string;
  /** Whether it has answered a GET that is for no file. */
  get?(exchange: Exchange): boolean;
}

/** All that one of the folders in dist/ holds. */
export function builtFiles(name: string): Map<string, Buffer> {
  const folder = packageFile("dist", name);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return new Map(files.map((path) => [path, readFileSync(join(folder, path))]));
}

export async function serveLocally(site: Site, port: number | undefined): Promise<Server> {
  const server = createServer();
  const listen = (wanted: number): Promise<unknown> => once(server.listen(wanted, LOOPBACK), "listening");
  try {
    await listen(port ?? USUAL_PORT).catch((error: unknown) =>
      port === undefined && systemCode(error) === "EADDRINUSE" ? listen(0) : Promise.reject(error),
    );
  } catch (error) {
    throw new UserError(`Cannot serve the page on port ${port}: ${causeOf(error)}. Choose another with --ui-port.`);
  }
  const url = new URL(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`);
  const ownHosts = [url.host, url.host.replace(LOOPBACK, "localhost")];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: string | Uint8Array, type: string = "text/plain; charset=utf-8"): void =>
      void response.writeHead(status, { "content-type": type }).end(body);
    const [path] = (request.url ?? "/").split("?");
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    response.setHeader("content-security-policy", `${site.policyOf(path)}; frame-ancestors 'none'`);
    if (isForeign(request, ownHosts)) return reply(403, `Only the page at ${url} may use this server.`);
    if (request.method === "POST" && Object.hasOwn(site.posts, path)) {
      try {
        return reply(200, await site.posts[path](await bodyOf(request, site)));
      } catch (error) {
        return reply(error instanceof UserError ? 400 : 500, causeOf(error));
      }
    }
    if (request.method !== "GET") return reply(405, "Use GET.");
    const name = path.slice(1) || "index.html";
    const file = site.files.get(name);
    if (file) return reply(200, file, TYPES[extname(name)] ?? "application/octet-stream");
    if (!site.get?.({ path, response, reply })) reply(404, "Not found.");
  }

  server.on("request", (request, response) => void answer(request, response).catch(() => response.destroy()));
  return {
    url: url.href,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Another site's page sends its Origin, or by a trick of DNS its own Host. A link from there may only open the page. */
function isForeign({ headers, method, url }: IncomingMessage, ownHosts: readonly string[]): boolean {
  const { host = "", origin, "sec-fetch-site": site = "none" } = headers;
  if (!ownHosts.includes(host.toLowerCase())) return true;
  if (origin !== undefined && !ownHosts.some((own) => origin === `http://${own}`)) return true;
  return !["none", "same-origin"].includes(String(site)) && !(method === "GET" && url === "/");
}

async function bodyOf(request: IncomingMessage, { maxBodyBytes, tooLarge }: Site): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length <= maxBodyBytes) chunks.push(chunk);
  }
  if (length > maxBodyBytes) throw new UserError(tooLarge);
  return Buffer.concat(chunks).toString();
}
