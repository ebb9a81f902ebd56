import type { Command } from "commander";
import { hex } from "../../compiler/bytecode/disassemble.js";
import { parseRaw, sendRaw } from "../../host/link/raw.js";
import { withLink } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags, wholeNumber } from "../options.js";
import { printJson } from "../output.js";

interface Flags extends SharedFlags {
  readonly reply?: number;
}

export function define(command: Command): void {
  command
    .description("send one request, and print the bytes of its reply after the opcode")
    .argument("<hex...>", "the opcode and its operands, without the framing")
    .addOption(portOption())
    .option("--reply <bytes>", "the reply's length, for an opcode that is not LEGO's", wholeNumber(0, 256))
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc raw 12 00 05    # polls variable 5"))
    .action(raw);
}

async function raw(words: readonly string[], flags: Flags): Promise<void> {
  const request = parseRaw(words.join(" "), flags.reply);
  const reply = await withLink(flags, (link, signal) => sendRaw(link, request, { signal }));
  if (flags.json) printJson({ request: hex(request.message), reply: reply ? hex(reply) : null });
  else if (reply?.length) console.log(hex(reply));
  else console.error(reply ? "The brick has acknowledged it." : "Sent. The brick never replies to this request.");
}
