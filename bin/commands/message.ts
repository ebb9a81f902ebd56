import type { Command } from "commander";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import { LinkError } from "../../host/link/problems.js";
import { withBrick, withLink } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags, wholeNumber } from "../options.js";
import { printResult } from "../output.js";

interface Flags extends SharedFlags {
  readonly broadcast?: boolean;
}

export function define(command: Command): void {
  command
    .description("give the brick an infrared message, and make sure that it has arrived")
    .argument("<1-255>", "what the program's message() will give", wholeNumber(1, 255))
    .addOption(portOption())
    .option("--broadcast", "for several bricks, whose replies would collide: send it once, unconfirmed")
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc message 3"))
    .action(send);
}

async function send(message: number, flags: Flags): Promise<void> {
  if (!flags.broadcast) {
    await withBrick(flags, (brick, signal) => brick.sendMessage(message, { signal }));
    return printResult(flags, { message, confirmed: true }, `The brick has got message ${message}.`);
  }
  await withLink(flags, async (link, signal) => {
    // Wakes the tower, or waits until it must be awake.
    await link.request(instruction("ping"), { signal }).catch((error: unknown) => {
      if (!(error instanceof LinkError) || error.problem !== "garbled") throw error;
    });
    await link.send(instruction("setMessage", message));
  });
  printResult(flags, { message, confirmed: false }, `Message ${message} has been sent.`);
}
