// Motors, and the limits on their outputs.

import { MAX_POWER, OUTPUT_NAMES, OutputDirection, OutputMode } from "../../bytecode/machine.js";
import { constant, effect } from "../../ir/ir.js";
import type { Context } from "../context.js";
import { branchOver } from "../values/choices.js";
import { choose } from "../values/merge.js";
import {
  type Argument,
  Arguments,
  type Builtin,
  identityOf,
  methods,
  UNDEFINED,
  type Value,
} from "../values/values.js";
import { type Bounds, bounded, choice, emitBounded, isGiven } from "./arguments.js";
import { command, onlyOnRcx2 } from "./command.js";
import type { Resources } from "./resources.js";
import { prepareWait } from "./time.js";

const DIRECTIONS = ["forward", "reverse"] as const;
const POWER: Bounds = { what: "the power", min: 0, max: MAX_POWER };

export function motorFunctions(context: Context, resources: Resources): Record<string, Builtin> {
  const outputsOf = (args: Arguments): number =>
    [args.at(0), ...args.all].reduce((mask, it) => mask | (1 << choice(context, it, "the output", OUTPUT_NAMES)), 0);

  const power =
    (op: "setPower" | "setMaxPower", outputs: number): Builtin =>
    (args): undefined => {
      emitBounded(context, effect(op, [outputs]), bounded(context, args.at(0), POWER));
    };

  const motor = (args: Arguments): Value => {
    const outputs = outputsOf(args);
    resources.outputs |= outputs;
    const setPower = power("setPower", outputs);
    const drive =
      (direction: number): Builtin =>
      (given): undefined => {
        if (isGiven(given.at(0))) setPower(given);
        context.builder.emit(effect("setDirection", [direction | outputs]));
        context.builder.emit(effect("setOutput", [OutputMode.on | outputs]));
      };
    const brake = command(context, "setOutput", OutputMode.brake | outputs);
    const run = (given: Arguments): undefined => {
      resources.keepsDirections = true;
      if (isGiven(given.at(0))) setPower(given);
      context.builder.emit(effect("setOutput", [OutputMode.on | outputs]));
    };
    const runFor = (given: Arguments): undefined => {
      const wait = prepareWait(context, given.at(0));
      run(new Arguments([given.at(1)], given.site));
      wait();
      brake(given);
    };
    const setDirection = ({ value, node }: Argument): Value => {
      if (value.kind === "choice")
        return branchOver(context, value, node, (option) => setDirection({ value: option, node }), identityOf);
      const direction = DIRECTIONS[choice(context, { value, node }, "the direction", DIRECTIONS)];
      context.builder.emit(effect("setDirection", [OutputDirection[direction] | outputs]));
      return UNDEFINED;
    };
    const value = methods("a motor", {
      forward: drive(OutputDirection.forward),
      reverse: drive(OutputDirection.reverse),
      run,
      runFor,
      brake,
      coast: command(context, "setOutput", OutputMode.coast | outputs),
      flip: command(context, "setDirection", OutputDirection.flip | outputs),
      setDirection: (given) => setDirection(given.at(0)),
      setPower,
    });
    resources.motors.set(value, outputs);
    return value;
  };

  const outputLimits = (args: Arguments): Value => {
    const outputs = outputsOf(args);
    resources.limitedOutputs |= outputs;
    const turn = (direction: number) => (): Value => {
      context.builder.emit(effect("setGlobalDirection", [direction | outputs]));
      return UNDEFINED;
    };
    const setInverted = (given: Arguments): Value => {
      const { builder } = context;
      const inverted = builder.newBlock();
      const normal = builder.newBlock();
      builder.branch(context.operand(context.scalar(given.at(0))), "!=", constant(0), inverted, normal);
      return choose(context, given.site, [
        [inverted, turn(OutputDirection.reverse)],
        [normal, turn(OutputDirection.forward)],
      ]);
    };
    return methods("an output's limits", {
      setMaxPower: power("setMaxPower", outputs),
      setInverted,
      // Disabling by braking would brake on firmware 0328 and coast on 0332.
      disable: command(context, "setGlobalOutput", OutputMode.coast | outputs),
      enable: command(context, "setGlobalOutput", OutputMode.on | outputs),
    });
  };

  return {
    motor,
    ...onlyOnRcx2(context, "keep the limit in a variable, and apply it with Math.min", { outputLimits }),
  };
}
