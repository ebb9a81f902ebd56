// The folder that `rcxc studio` serves.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { UserError } from "../../../common/user-error.js";
import type { ReadReply, ReadRequest, SaveRequest, ServedFolder } from "../../dashboard/studio/folder-protocol.js";
import type { ProjectStore } from "../../dashboard/studio/kept-project.js";
import { versionOf } from "../../dashboard/studio/project-rules.js";

const TIMEOUT_MS = 10_000;

/** None if the page comes from a plain web server. */
export function servedFolder(): ServedFolder | undefined {
  const { folder } = document.documentElement.dataset;
  return folder === undefined ? undefined : JSON.parse(decodeURIComponent(folder));
}

export function folderStore({ id, name }: ServedFolder): ProjectStore {
  async function post<Reply>(action: string, request: ReadRequest | SaveRequest): Promise<Reply> {
    const options = { method: "POST", body: JSON.stringify(request), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const [status, text] = await fetch(`folder/${action}`, options)
      .then(async (response) => [response.status, await response.text()] as const)
      .catch(() => [0, ""] as const);
    if (status === 200) return JSON.parse(text);
    // Anything else comes from another program at this port, such as the dashboard.
    if (status === 400) throw new UserError(text);
    const command = `rcxc studio --ui-port ${location.port || 80}`;
    throw new UserError(`rcxc does not answer, so nothing is saved to ${name}. Run "${command}" in that folder again.`);
  }
  return {
    async read(known) {
      const versions = Object.fromEntries([...known].map(([path, bytes]) => [path, versionOf(bytes)]));
      const reply = await post<ReadReply>("read", { folder: id, known: versions });
      return new Map(
        reply.map(({ path, bytes }) => [
          path,
          bytes === undefined ? (known.get(path) as Uint8Array) : fromBase64(bytes),
        ]),
      );
    },
    save: (draft) => post("save", { ...draft, folder: id, bytes: draft.bytes && toBase64(draft.bytes) }),
  };
}
