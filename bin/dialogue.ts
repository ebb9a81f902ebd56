import { unreachable } from "../compiler/unreachable.js";
import type { TripEvent } from "../host/navigator/navigate.js";

const ORDERS = {
  straight: "go straight on",
  left: "turn left",
  right: "turn right",
  back: "turn back",
  finish: "stop",
} as const;

/** One line of the dialogue between robot and navigator. */
export function describeEvent(event: TripEvent): string {
  const [speaker, words] = wordsOf(event);
  return `${(event.atMs / 1000).toFixed(1).padStart(6)} s  ${speaker.padEnd(9)}  ${words}`;
}

function wordsOf(event: TripEvent): ["robot" | "navigator", string] {
  switch (event.kind) {
    case "plan":
      return ["navigator", `plans ${event.route.join(" > ")}`];
    case "order":
      return ["navigator", `${event.at ? `at ${event.at}, ` : ""}${ORDERS[event.action]}`];
    case "driving":
      return ["robot", `driving to ${event.to}`];
    case "waiting":
      return ["robot", `waiting at ${event.at}`];
    case "bump":
      return ["robot", `bumped into something between ${event.road[0]} and ${event.road[1]}`];
    case "arrived":
      return ["robot", `arrived at ${event.at}`];
    case "contactLost":
      return ["navigator", "cannot hear the robot, and keeps trying"];
    case "contactBack":
      return ["navigator", "hears the robot again"];
    default:
      return unreachable(event);
  }
}
