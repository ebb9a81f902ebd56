// Asking before something on the brick is erased.
import { createInterface } from "node:readline/promises";
import { Option } from "commander";
import { UserError } from "../common/user-error.js";

export const yesOption = (): Option => new Option("-y, --yes", "do not ask first");

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Returns only if the user agrees to what `loss` says. */
export async function confirm(loss: string): Promise<void> {
  if (!canAsk()) throw new UserError(`${loss} There is no terminal to ask on, so add --yes to go on.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.on("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(`${loss} Go on? [y/N] `), closed]).catch(() => "");
  terminal.close();
  if (!/^\s*y(es)?\s*$/i.test(answer)) throw new UserError("Nothing was erased.");
}
