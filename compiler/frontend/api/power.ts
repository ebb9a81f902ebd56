// The battery, and switching off.
import { DEFAULT_IDLE_MINUTES } from "../../bytecode/settings.js";
import { effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import type { Builtin } from "../values/values.js";
import { constantIn } from "./arguments.js";
import { onlyOnRcx2, reading } from "./command.js";
import { closeRegion } from "./regions.js";
import type { Resources } from "./resources.js";

export function powerFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  return {
    ...onlyOnRcx2(context, "do without the reading", {
      batteryMillivolts: reading(context, "battery", 0),
    }),
    setIdleMinutes(args): undefined {
      context.builder.emit(effect("setIdleTime", [constantIn(context, args.at(0), "the idle time", 0, 255)]));
    },
    powerOff(): undefined {
      const { builder } = context;
      closeRegion(context, resources);
      // The firmware stays on while the idle time is 0, and any earlier program may have left it so.
      builder.emit(effect("setIdleTime", [DEFAULT_IDLE_MINUTES]));
      builder.emit(effect("powerOff", []));
      builder.leave({ kind: "stop", operands: [], origin: builder.origin });
    },
  };
}
