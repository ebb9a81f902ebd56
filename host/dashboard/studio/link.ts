// A project in a link's fragment, which a browser sends to no server: `#project=FORMAT.CHECKSUM.ARCHIVE`.
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { UserError } from "../../../common/user-error.js";
import { pack, type Unpacked, unpack } from "./archive.js";
import type { ProjectFiles } from "./project.js";
import { versionOf } from "./project-rules.js";

export const LINK_START = "#project=";
export const MAX_LINK_LENGTH = 64_000;
const FORMAT = 1;

const checksumOf = (data: string): string => versionOf(new TextEncoder().encode(data));

export function fragmentOf(name: string, files: ProjectFiles): string {
  if (files.size === 0) throw new UserError("This project has no files to share. Add one first.");
  const data = toBase64url(pack(name, files));
  const fragment = `${LINK_START}${FORMAT}.${checksumOf(data)}.${data}`;
  if (fragment.length <= MAX_LINK_LENGTH) return fragment;
  const [length, most] = [fragment.length, MAX_LINK_LENGTH].map((it) => it.toLocaleString("en"));
  throw new UserError(`The link would have ${length} characters, and the limit is ${most}. Save to files instead.`);
}

export function projectInFragment(fragment: string): Unpacked {
  // A sentence's full stop or bracket may have been copied with it.
  const [, format, checksum, data = ""] = /^(\d+)\.([\w-]+)\.([\w-]+)/.exec(fragment.slice(LINK_START.length)) ?? [];
  if (Number(format) > FORMAT)
    throw new UserError("This link was made by a newer studio. Open it there, or ask for the project as files.");
  if (fragment.length > MAX_LINK_LENGTH + 10 || checksum !== checksumOf(data))
    throw new UserError(
      "This link has been cut off or changed. Copy the whole of it, or ask for the project as files.",
    );
  return unpack("The link", fromBase64url(data));
}
