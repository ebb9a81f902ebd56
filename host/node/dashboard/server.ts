// Serves the page to this machine alone, and to no other site that its browser has open.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { causeOf, systemCode, UserError } from "../../../common/user-error.js";
import { parseCommand } from "../../dashboard/commands.js";
import { offeredMazes } from "../../dashboard/mazes.js";
import type { Session } from "../../dashboard/session.js";
import { disk, packageFile } from "../disk.js";
import { Broadcast } from "./broadcast.js";

const LOOPBACK = "127.0.0.1";
/** Tried first, so that a page that was left open finds the next run. */
const USUAL_PORT = 7290;
const MAX_COMMAND_BYTES = 1_000_000;
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
};
const HEADERS = {
  "content-security-policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
} as const;

export interface Server {
  readonly url: string;
  close(): void;
}

/** A live session, or a replay, which has no cameras. */
interface Served extends Pick<Session, "handle">, Partial<Pick<Session, "frame" | "setPages">> {
  state(): object;
}

export async function serve(session: Served, port: number | undefined): Promise<Server> {
  const folder = packageFile("dist", "page");
  const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(`${folder}/${name}`)]));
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
  const broadcast = new Broadcast(
    () => session.state(),
    (count) => session.setPages?.(count),
  );

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: string | Uint8Array, type: string = "text/plain; charset=utf-8"): void =>
      void response.writeHead(status, { "content-type": type }).end(body);
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (isForeign(request, ownHosts)) return reply(403, `Only the page at ${url} may use this server.`);
    const [path] = (request.url ?? "/").split("?");
    if (request.method === "POST" && path === "/command") {
      try {
        await session.handle(parseCommand(await bodyOf(request)));
        broadcast.send();
        return reply(200, "");
      } catch (error) {
        return reply(error instanceof UserError ? 400 : 500, causeOf(error));
      }
    }
    if (request.method !== "GET") return reply(405, "Use GET.");
    if (path === "/events") return broadcast.add(response);
    const name = path === "/" ? "/index.html" : path;
    const [, camera] = /^\/frame\/(\d+)$/.exec(path) ?? [];
    if (path === "/mazes") return reply(200, mazesAsJson(), "application/json");
    const body = camera ? session.frame?.(Number(camera)) : files.get(name);
    return body ? reply(200, body, TYPES[extname(name)] ?? "application/octet-stream") : reply(404, "Not found.");
  }

  server.on("request", (request, response) => void answer(request, response).catch(() => response.destroy()));
  return {
    url: url.href,
    close(): void {
      broadcast.close();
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

/** The page runs the walkers itself. */
function mazesAsJson(): string {
  return JSON.stringify(offeredMazes(disk, "."), (_, value: unknown) =>
    value instanceof Uint8Array ? [...value] : value,
  );
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length <= MAX_COMMAND_BYTES) chunks.push(chunk);
  }
  if (length > MAX_COMMAND_BYTES) throw new UserError("That change is over 1 MB. Make it in the lot file.");
  return Buffer.concat(chunks).toString();
}
