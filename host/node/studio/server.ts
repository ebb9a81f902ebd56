// Serves the studio's static files, and lets them reach one folder.
import * as z from "zod/mini";
import { UserError } from "../../../common/user-error.js";
import { studioPolicyOf } from "../../dashboard/policy.js";
import type { ReadReply, ReadRequest, SaveRequest, ServedFolder } from "../../dashboard/studio/folder-protocol.js";
import { MAX_FILE_BYTES, versionOf } from "../../dashboard/studio/project-rules.js";
import { builtFiles, type Server, type Site, serveLocally } from "../dashboard/local-server.js";
import type { ProjectFolder } from "./project-folder.js";

const READ: z.ZodMiniType<ReadRequest> = z.object({ folder: z.string(), known: z.record(z.string(), z.string()) });
const SAVE: z.ZodMiniType<SaveRequest> = z.object({
  folder: z.string(),
  path: z.string(),
  bytes: z.optional(z.base64()),
  ancestors: z.array(z.string()),
});

export function serveStudio(folder: ProjectFolder, port: number | undefined): Promise<Server> {
  function parse<Request extends { readonly folder: string }>(schema: z.ZodMiniType<Request>, body: string): Request {
    let request: Request;
    try {
      request = z.parse(schema, JSON.parse(body));
    } catch {
      throw new UserError("rcxc does not understand this page. Reload it.");
    }
    if (request.folder === folder.id) return request;
    throw new UserError(
      `rcxc now serves another folder here, ${folder.name}. Reload to open that, or serve this page's folder again.`,
    );
  }

  function read(body: string): string {
    const { known } = parse(READ, body);
    const reply: ReadReply = [...folder.read()].map(([path, bytes]) =>
      known[path] === versionOf(bytes) ? { path } : { path, bytes: Buffer.from(bytes).toString("base64") },
    );
    return JSON.stringify(reply);
  }

  function save(body: string): string {
    const { path, bytes, ancestors } = parse(SAVE, body);
    const content = bytes === undefined ? undefined : Buffer.from(bytes, "base64");
    return JSON.stringify(folder.save({ path, bytes: content, ancestors }));
  }

  const files = builtFiles("studio");
  const served: ServedFolder = { id: folder.id, name: folder.name };
  const marked = `<html data-folder="${encodeURIComponent(JSON.stringify(served))}"`;
  files.set("index.html", Buffer.from(String(files.get("index.html")).replace("<html", marked)));
  files.delete("service-worker.js");
  const site: Site = {
    files,
    policyOf: studioPolicyOf,
    posts: { "/folder/read": read, "/folder/save": save },
    maxBodyBytes: 2 * MAX_FILE_BYTES,
    tooLarge: `A file cannot be saved, since it is over ${MAX_FILE_BYTES / 1e6} MB. Shorten it.`,
  };
  return serveLocally(site, port);
}
