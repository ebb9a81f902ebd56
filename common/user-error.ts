/** A failure that is not a fault in rcxc. Its message names the cause and the next step. */
export class UserError extends Error {
  override readonly name: string = "UserError";
}

const SYSTEM_CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EADDRINUSE: "it is in use",
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "the name is unknown",
};

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** What went wrong, in words that can follow a colon. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[systemCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}
