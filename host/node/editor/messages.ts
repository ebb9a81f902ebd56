// What passes between the plugin and the thread that compiles for it.
import type { Target } from "../../../compiler/bytecode/machine.js";
import type { Finding } from "../../programs/findings.js";

export interface Job {
  readonly main: string;
  readonly target: Target | undefined;
  /** The editor's text of the program's files, by the editor's names for them. */
  readonly texts: ReadonlyMap<string, string>;
}

export type Reply =
  /** The program has no error, unless it does not fit. Finding that out takes most of a compile's time. */
  { readonly kind: "optimising" } | { readonly kind: "done"; readonly findings: readonly Finding[] };

/** The items of the array that the two threads share. */
export enum Signal {
  /** Counts the replies, so that the plugin can sleep until the next. */
  Replies,
  /** Not zero once nobody wants the present job's result. */
  Abandoned,
}
