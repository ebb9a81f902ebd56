// Serves the dashboard of a session.
import { parseCommand } from "../../dashboard/commands.js";
import { offeredMazes } from "../../dashboard/mazes.js";
import { DASHBOARD_POLICY } from "../../dashboard/policy.js";
import type { Session } from "../../dashboard/session.js";
import { disk } from "../disk.js";
import { Broadcast } from "./broadcast.js";
import { builtFiles, type Exchange, type Server, type Site, serveLocally } from "./local-server.js";

/** A live session, or a replay, which has no cameras. */
interface Served extends Pick<Session, "handle">, Partial<Pick<Session, "frame" | "setPages">> {
  state(): object;
}

export async function serve(session: Served, port: number | undefined): Promise<Server> {
  // It starts its timer, so it is made only once the port has been got.
  let broadcast: Broadcast;

  async function command(body: string): Promise<string> {
    await session.handle(parseCommand(body));
    broadcast.send();
    return "";
  }

  function get({ path, response, reply }: Exchange): boolean {
    const [, camera] = /^\/frame\/(\d+)$/.exec(path) ?? [];
    const frame = camera && session.frame?.(Number(camera));
    if (frame) reply(200, frame, "application/octet-stream");
    else if (path === "/events") broadcast.add(response);
    else if (path === "/mazes") reply(200, mazesAsJson(), "application/json");
    else return false;
    return true;
  }

  const site: Site = {
    files: builtFiles("page"),
    policyOf: () => DASHBOARD_POLICY,
    posts: { "/command": command },
    maxBodyBytes: 1_000_000,
    tooLarge: "That change is over 1 MB. Make it in the lot file.",
    get,
  };
  const server = await serveLocally(site, port);
  broadcast = new Broadcast(
    () => session.state(),
    (count) => session.setPages?.(count),
  );
  return {
    url: server.url,
    close(): void {
      broadcast.close();
      server.close();
    },
  };
}

/** The page runs the walkers itself. */
function mazesAsJson(): string {
  return JSON.stringify(offeredMazes(disk, "."), (_, value: unknown) =>
    value instanceof Uint8Array ? [...value] : value,
  );
}
