import { emitKeypressEvents, type Key } from "node:readline";
import { type Command, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import { MAX_POWER, OUTPUT_NAMES } from "../../compiler/bytecode/machine.js";
import { driveFreely, type Move } from "../../host/link/remote-control.js";
import { withBrick } from "../connection.js";
import { Keys } from "../keys.js";
import { example, portOption, type SharedFlags, wholeNumber } from "../options.js";

interface Flags extends SharedFlags {
  readonly left: string;
  readonly right: string;
  readonly power: number;
}

export function define(command: Command): void {
  command
    .description("drive with the arrow keys or W, A, S and D; the robot stops when the keys do")
    .addOption(portOption())
    .addOption(new Option("--left <output>", "the left wheel's output").choices(OUTPUT_NAMES).default("B"))
    .addOption(new Option("--right <output>", "the right wheel's output").choices(OUTPUT_NAMES).default("C"))
    .option("--power <0-7>", "the motors' power", wholeNumber(0, MAX_POWER), MAX_POWER)
    .addHelpText("after", example("rcxc drive --left A --right C"))
    .action(drive);
}

async function drive(flags: Flags): Promise<void> {
  const { left, right, power } = flags;
  if (left === right) throw new UserError(`Both wheels are on output ${left}. Name two with --left and --right.`);
  await withBrick(flags, async (brick, signal) => {
    const keys = new Keys(() => brick.now());
    let release: (() => void) | undefined;
    const onMove = (move: Move | undefined): void => {
      // Keys count only from when the robot can obey them.
      release ??= listenTo(keys);
      console.log(move ?? "standing");
    };
    try {
      await driveFreely(brick, {
        wheels: [left, right],
        power,
        onMove,
        nextMove: () => (signal.aborted ? "quit" : keys.requestedMove()),
      });
    } finally {
      release?.();
    }
  });
}

/** Gives a function that releases the keyboard. */
function listenTo(keys: Keys): () => void {
  const { stdin } = process;
  console.error("Hold an arrow key, or W, A, S or D. Space stops, and Q ends.");
  emitKeypressEvents(stdin);
  if (stdin.isTTY) stdin.setRawMode(true);
  stdin.on("keypress", (_: unknown, key: Key) => keys.press(key));
  stdin.on("end", () => keys.end()).on("error", () => keys.end());
  return (): void => {
    if (stdin.isTTY) stdin.setRawMode(false);
    stdin.destroy();
  };
}
