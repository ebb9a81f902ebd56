import type { Command } from "commander";
import { UserError } from "../../common/user-error.js";
import { isMainTask } from "../../compiler/bytecode/image.js";
import { readMemoryMap } from "../../host/link/memory-map.js";
import { ignoreNoReply } from "../../host/link/problems.js";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags, slotOption } from "../options.js";
import { printResult } from "../output.js";

export function define(command: Command): void {
  command
    .description("start a slot's program afresh")
    .addOption(portOption())
    .addOption(slotOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc run --slot 2"))
    .action(run);
}

function run(flags: SharedFlags): Promise<void> {
  return withBrick(flags, async (brick, signal) => {
    const slot = flags.slot ?? (await brick.selectedSlot({ signal }));
    // The brick acknowledges a start even if there is nothing to start. On a poor link that goes unchecked.
    const map = await readMemoryMap(brick.link, { signal, timeoutMs: 0 }).catch(ignoreNoReply);
    if (map && !map.slots[slot - 1].chunks.some(isMainTask))
      throw new UserError(`Slot ${slot} holds no program. Download one, or name another slot with --slot.`);
    await brick.start({ slot, signal });
    printResult(flags, { slot, running: true }, `Slot ${slot} is running.`);
  });
}
