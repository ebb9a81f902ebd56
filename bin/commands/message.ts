import type { Command } from "commander";
import { UserError } from "../../common/user-error.js";
import { instruction } from "../../compiler/bytecode/opcodes.js";
import type { Link } from "../../host/link/link.js";
import { LinkError } from "../../host/link/problems.js";
import { receiveMessage } from "../../host/link/receive-message.js";
import { withBrick, withLink } from "../connection.js";
import { isCancellation } from "../interrupt.js";
import { example, jsonOption, portOption, type SharedFlags, wholeNumber } from "../options.js";
import { printJson, printResult } from "../output.js";

interface Flags extends SharedFlags {
  readonly broadcast?: boolean;
  readonly listen?: boolean;
}

interface Sent {
  readonly message: number;
  readonly confirmed: boolean;
}

export function define(command: Command): void {
  command
    .description("give the brick an infrared message and make sure that it has arrived, or listen for messages")
    .argument("[1-255]", "what the program's message() will give", wholeNumber(1, 255))
    .addOption(portOption())
    .option("--broadcast", "for several bricks, whose replies would collide: send it once, unconfirmed")
    .option("--listen", "print the messages that bricks send, until Ctrl-C; with --json, only the first")
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc message 3"))
    .action(exchange);
}

async function exchange(message: number | undefined, flags: Flags): Promise<void> {
  if (message === undefined) {
    if (!flags.listen || flags.broadcast)
      throw new UserError('There is no message to send. Give one, as in "rcxc message 3", or use --listen alone.');
    // It asks no brick anything, so any number of them may be in view.
    return withLink(flags, (link, signal) => listen(link, signal, flags));
  }
  if (!flags.broadcast) {
    return withBrick(flags, async (brick, signal) => {
      await brick.sendMessage(message, { signal });
      await conclude(brick.link, signal, flags, { message, confirmed: true });
    });
  }
  await withLink(flags, async (link, signal) => {
    // Wakes the tower, or waits until it must be awake.
    await link.request(instruction("ping"), { signal }).catch((error: unknown) => {
      if (!(error instanceof LinkError) || error.problem !== "garbled") throw error;
    });
    await link.send(instruction("setMessage", message));
    await conclude(link, signal, flags, { message, confirmed: false });
  });
}

async function conclude(link: Link, signal: AbortSignal, flags: Flags, sent: Sent): Promise<void> {
  const { message, confirmed } = sent;
  const text = confirmed ? `The brick has got message ${message}.` : `Message ${message} has been sent.`;
  if (!flags.listen) return printResult(flags, sent, text);
  if (!flags.json) console.error(text);
  await listen(link, signal, flags, sent);
}

async function listen(link: Link, signal: AbortSignal, { json }: Flags, sent?: Sent): Promise<void> {
  if (json) return printJson({ ...sent, received: await receiveMessage(link, { signal }) });
  console.error("Listening. Press Ctrl-C to end.");
  try {
    for (;;) console.log(String(await receiveMessage(link, { signal })));
  } catch (error) {
    if (!isCancellation(error)) throw error;
  }
}
