// Wanders by a network that has learnt the rule of avoid.ts. Range sensors: left on 1, ahead on 2, right on 3.
// The weights are made by: rcxc train --rule 3 --levels 13 --hidden 3 --seed 2 --quantise -o avoid-weights.json
import { rangeSensor } from "rcxc/robot";
import { evaluate } from "./avoid-network.js";
import { withPivot } from "./avoid-pivot.js";
import network from "./avoid-weights.json" with { type: "json" };
import { drive } from "./avoid-wheels.js";

const eyes = [rangeSensor(1), rangeSensor(2), rangeSensor(3)];

while (true) {
  const distances = eyes.map((eye) => eye.millimetres());
  drive(withPivot(evaluate(network, distances)));
}
