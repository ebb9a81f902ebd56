// Motors and sensors.
import { MAX_POWER, OUTPUT_NAMES, OutputDirection, OutputMode, type SourceName } from "../../bytecode/machine.js";
import { errors } from "../../diagnostics/catalogue.js";
import { effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { type Argument, type Arguments, type Builtin, methods, type ScalarType, type Value } from "../values.js";
import { constantIn, emitRanged } from "./arguments.js";
import { command } from "./command.js";
import type { Resources, SensorKind } from "./resources.js";

export function deviceFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const outputBit = (argument: Argument): number => {
    const index = argument.value.kind === "string" ? OUTPUT_NAMES.indexOf(argument.value.text) : -1;
    return index >= 0 ? 1 << index : context.reject(argument, (found) => errors.wrongKind('"A", "B" or "C"', found));
  };

  const motor = (args: Arguments): Value => {
    const outputs = [args.at(0), ...args.all].reduce((mask, argument) => mask | outputBit(argument), 0);
    resources.outputs |= outputs;
    const setPower = (power: Arguments): undefined => {
      emitRanged(context, effect("setPower", [outputs]), power.at(0), { what: "the power", min: 0, max: MAX_POWER });
    };
    const run =
      (direction: number): Builtin =>
      (power): undefined => {
        if (power.at(0).value.kind !== "undefined") setPower(power);
        context.builder.emit(effect("setDirection", [direction | outputs]));
        context.builder.emit(effect("setOutput", [OutputMode.on | outputs]));
      };
    return methods("a motor", {
      forward: run(OutputDirection.forward),
      reverse: run(OutputDirection.reverse),
      brake: command(context, "setOutput", OutputMode.brake | outputs),
      coast: command(context, "setOutput", OutputMode.coast | outputs),
      flip: command(context, "setDirection", OutputDirection.flip | outputs),
      setPower,
    });
  };

  const sensor =
    (kind: SensorKind, methodsFor: (input: number) => Record<string, Builtin>): Builtin =>
    (args): Value => {
      const input = constantIn(context, args.at(0), "the input", 1, 3) - 1;
      const earlier = resources.sensors.get(input) ?? kind;
      if (earlier !== kind) context.fail(errors.inputConflict(input + 1, earlier), args.site);
      resources.sensors.set(input, kind);
      return methods("a sensor", methodsFor(input));
    };

  const reading =
    (source: SourceName, input: number, type?: ScalarType): Builtin =>
    (): Value =>
      context.read({ kind: "reading", source, argument: input }, type);

  // Setting an input's type also sets the mode that these rely on.
  return {
    motor,
    lightSensor: sensor("light", (input) => ({
      percent: reading("sensorValue", input),
      raw: reading("sensorRaw", input),
    })),
    touchSensor: sensor("touch", (input) => ({ pressed: reading("sensorValue", input, "boolean") })),
    temperatureSensor: sensor("temperature", (input) => ({ celsiusTenths: reading("sensorValue", input) })),
    rotationSensor: sensor("rotation", (input) => ({
      ticks: reading("sensorValue", input),
      reset: command(context, "clearSensor", input),
    })),
  };
}
