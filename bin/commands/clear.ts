import type { Command } from "commander";
import { SLOT_COUNT } from "../../compiler/bytecode/machine.js";
import { SLOTS } from "../../host/link/slots.js";
import { confirm, yesOption } from "../ask.js";
import { withBrick } from "../connection.js";
import { example, jsonOption, portOption, type SharedFlags, wholeNumber } from "../options.js";
import { printResult } from "../output.js";

interface Flags extends Omit<SharedFlags, "slot"> {
  readonly slot?: readonly number[];
  readonly datalog?: boolean;
}

export function define(command: Command): void {
  const addSlot = (text: string, earlier: readonly number[] = []): number[] => [
    ...earlier,
    wholeNumber(1, SLOT_COUNT)(text),
  ];
  command
    .description("erase all five programs and the datalog, or only what is named")
    .addOption(portOption())
    .option("--slot <1-5>", "erase this slot's program (repeatable)", addSlot)
    .option("--datalog", "erase the datalog")
    .addOption(yesOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc clear --slot 2"))
    .action(clear);
}

async function clear(flags: Flags): Promise<void> {
  const isAll = !flags.slot && !flags.datalog;
  if (isAll && !flags.yes) await confirm("With no --slot or --datalog, this erases all five programs and the datalog.");
  const erased = {
    slots: SLOTS.filter((slot) => isAll || flags.slot?.includes(slot)),
    datalog: isAll || flags.datalog === true,
  };
  return withBrick(flags, async (brick, signal) => {
    await brick.clear({ ...erased, signal });
    const names = [...erased.slots.map((slot) => `slot ${slot}`), ...(erased.datalog ? ["the datalog"] : [])];
    printResult(flags, erased, `Erased ${isAll ? "all five slots and the datalog" : names.join(" and ")}.`);
  });
}
