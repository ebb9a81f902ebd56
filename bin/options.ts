// The flags that several commands share.
import { type Command, InvalidArgumentError, Option } from "commander";
import { SLOT_COUNT, TARGETS, type Target } from "../compiler/bytecode/machine.js";
import { MAX_FLEET } from "../robot/agv-protocol.js";

/** Those that a command does not offer are absent. */
export interface SharedFlags {
  readonly port?: string;
  readonly slot?: number;
  readonly robot?: number;
  readonly target?: Target;
  readonly debug?: boolean;
  readonly seed?: number;
  readonly yes?: boolean;
  readonly events?: string;
  readonly trace?: string;
  readonly picture?: string;
  readonly ui?: boolean;
  readonly uiPort?: number;
  readonly json?: boolean;
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text): number => {
    if (/^\s*\d+\s*$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${min} to ${max}.`);
  };
}

export const parseSeed: (text: string) => number = wholeNumber(0, 2 ** 32 - 1);

/** For a flag that may be given several times, each with one of these names. A repeat counts once. */
export function someOf<Name extends string>(
  names: readonly Name[],
): (text: string, earlier?: readonly Name[]) => Name[] {
  return (text, earlier = []): Name[] => {
    const name = names.find((it) => it === text);
    if (name) return [...new Set([...earlier, name])];
    throw new InvalidArgumentError(`Use ${names.join(", ")}.`);
  };
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export const targetOption = (): Option =>
  new Option("--target <target>", "rcx1 is firmware 0309; rcx2, the default, is 0328 or 0332").choices(TARGETS);
export const debugOption = (): Option => new Option("--debug", "keep every line and variable observable");
export const jsonOption = (): Option => new Option("--json", "print the result as one JSON object");
export const portOption = (): Option =>
  new Option("--port <port>", "the tower: usb, a serial port or tcp:HOST:PORT (default: $RCX_PORT, or else usb)");
export const slotOption = (meaning: string = "the program slot (default: the selected one)"): Option =>
  new Option("--slot <1-5>", meaning).argParser(wholeNumber(1, SLOT_COUNT));
export const robotOption = (meaning: string): Option =>
  new Option(`--robot <1-${MAX_FLEET}>`, meaning).argParser(wholeNumber(1, MAX_FLEET));

export function example(line: string): string {
  return `\nExample:\n  ${line}`;
}

export function uiPortOption(): Option {
  const meaning = "the dashboard's port; 0 picks a free one (default: 7290, if it is free)";
  return new Option("--ui-port <port>", meaning).argParser(wholeNumber(0, 65535));
}

/** The ways to follow a run: a picture, a trace, its events, the dashboard and JSON. */
export function addReportFlags(command: Command): Command {
  return command
    .option("--picture <file.svg>", "draw the world and each robot's path there")
    .option("--trace <file.csv>", "write poses, readings and outputs over time there")
    .option("--events <file>", "log the run there, for rcxc replay, as lines of JSON; - is standard output")
    .option("--ui", "serve a dashboard on this machine until Ctrl-C, and print its address")
    .addOption(uiPortOption().implies({ ui: true }))
    .addOption(jsonOption());
}
