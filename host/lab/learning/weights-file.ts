// A network as the JSON file that `rcxc train` saves.
import { z } from "zod";
import { UserError } from "../../../common/user-error.js";
import { evaluate, type QuantisedNetwork } from "../../../robot/avoid-network.js";
import { type NeuralNetwork, predict } from "./network.js";

const VERSION = 1;

const scale = z.object({ min: z.int(), max: z.int(), step: z.int().min(1) });
const column = z.object({ name: z.string(), min: z.number(), max: z.number() });
const neuron = z.object({ bias: z.number(), weights: z.array(z.number()) });
const pieces = z.array(z.object({ from: z.int(), divisor: z.int(), offset: z.int() })).min(1);
const schema = z.discriminatedUnion("quantised", [
  z.object({
    quantised: z.literal(false),
    inputs: z.array(column),
    outputs: z.array(column),
    layers: z.array(z.array(neuron)).min(1),
  }),
  z.object({
    quantised: z.literal(true),
    inputs: z.array(scale),
    outputs: z.array(scale),
    layers: z.array(z.array(neuron.extend({ sigmoid: pieces }))).min(1),
  }),
]);

export type SavedNetwork =
  (NeuralNetwork & { readonly quantised: false }) | (QuantisedNetwork & { readonly quantised: true });

/** With each innermost array or object on one line. */
export function weightsText(weights: SavedNetwork): string {
  const text = JSON.stringify({ version: VERSION, ...weights }, undefined, 2);
  return `${text.replace(/[[{]\n[^[\]{}]*\n *[\]}]/g, (inner) => inner.replace(/\n */g, " "))}\n`;
}

/** The function, from readings to results, that the contents of a weights file stand for. */
export function networkFrom(json: unknown): (readings: readonly number[]) => number[] {
  const refuse = (cause: string): UserError =>
    new UserError(`These weights cannot be used: ${cause}. Make them again with "rcxc train".`);
  const { version } = z.object({ version: z.number() }).safeParse(json).data ?? {};
  if (version === undefined) throw refuse("they have no version");
  if (version !== VERSION) throw refuse(`they are of version ${version}, and this rcxc reads version ${VERSION}`);
  const { data, error } = schema.safeParse(json);
  if (!data) throw refuse(`${error.issues[0].path.join(".")} is missing or wrong`);
  const sizes = [data.inputs.length, ...data.layers.map((layer) => layer.length)];
  const fits = data.layers.every((layer, depth) => layer.every(({ weights }) => weights.length === sizes[depth]));
  if (!fits || sizes.at(-1) !== data.outputs.length) throw refuse("the sizes of the layers do not match");

  return (readings): number[] => {
    if (readings.length !== sizes[0])
      throw new UserError(
        `The network takes ${sizes[0]} readings, not ${readings.length}. Train one for these sensors.`,
      );
    return data.quantised ? evaluate(data, readings) : predict(data, readings);
  };
}
