// Wanders by a rule. Range sensors: left on 1, ahead on 2, right on 3.
import { rangeSensor } from "rcxc/robot";
import { withPivot } from "./avoid-pivot.js";
import { wheelSpeeds } from "./avoid-rule.js";
import { drive } from "./avoid-wheels.js";

const eyes = [rangeSensor(1), rangeSensor(2), rangeSensor(3)];

while (true) {
  const distances = eyes.map((eye) => eye.millimetres());
  drive(withPivot(wheelSpeeds(distances)));
}
