import { unreachable } from "../../common/unreachable.js";
import { briefly, roadName } from "../world/grid.js";
import type { ActionName, TripEvent } from "./events.js";

const ORDERS: Readonly<Record<ActionName, string>> = {
  straight: "go straight on",
  left: "turn left",
  right: "turn right",
  back: "turn back",
  finish: "stop",
};

type DialogueLine = readonly [speaker: "robot" | "navigator" | "camera", words: string];

/** One line of the dialogue between robot, camera and navigator, or none for what is not worth one. */
export function describeEvent(event: TripEvent): string | undefined {
  const line = lineOf(event);
  return line && `${(event.atMs / 1000).toFixed(1).padStart(6)} s  ${line[0].padEnd(9)}  ${line[1]}`;
}

const insteadOf = (action: ActionName | undefined): string => (action ? ` (in place of "${ORDERS[action]}")` : "");

export function lineOf(event: TripEvent): DialogueLine | undefined {
  const line = wordsOf(event);
  return line && event.robot !== undefined ? [line[0], `#${event.robot}: ${line[1]}`] : line;
}

function wordsOf(event: TripEvent): DialogueLine | undefined {
  switch (event.kind) {
    case "plan":
      return ["navigator", `plans ${briefly(event.route.map(String), " > ")}`];
    case "order":
      return ["navigator", `${event.at ? `at ${event.at}, ` : ""}${ORDERS[event.action]}${insteadOf(event.replaces)}`];
    case "hold": {
      if (event.waitsFor) return ["navigator", `at ${event.at}, wait for #${event.waitsFor}`];
      const state = event.reason === "forecast" ? "is forecast to be blocked" : "is blocked";
      const why = event.road ? `${roadName(event.road)} ${state}` : "no way is open";
      return ["navigator", `at ${event.at}, wait${insteadOf(event.replaces)}: ${why}`];
    }
    case "driving":
      return ["robot", `driving to ${event.to}`];
    case "waiting":
      return ["robot", `waiting at ${event.at}`];
    case "bump":
      return ["robot", `bumped into something between ${event.road[0]} and ${event.road[1]}`];
    case "arrived":
      return ["robot", `arrived at ${event.at}`];
    case "road":
      if (event.state === "unknown" || (event.state === "blocked") === (event.was === "blocked")) return undefined;
      return ["camera", `${roadName(event.road)} is ${event.state}`];
    case "camera":
      return ["camera", event.reason ?? `number ${event.camera + 1} is ${event.state}`];
    case "ride":
      return ["navigator", `takes the ride from ${event.from} to ${event.to}`];
    case "pickUp":
      return ["robot", `picks up at ${event.from}`];
    case "dropOff":
      return ["robot", `drops off at ${event.to}`];
    case "giveUp":
      return ["navigator", `gives up the ride from ${event.from} to ${event.to}. ${event.reason}`];
    case "unserved":
      return ["navigator", `cannot serve the ride from ${event.from} to ${event.to}. ${event.reason}`];
    case "rest":
    case "reserved":
      return undefined;
    case "out":
      return ["navigator", `is out of the shift. ${event.reason}`];
    case "idle":
      return ["navigator", "waits for a ride"];
    case "contactLost":
      return ["navigator", "cannot hear the robot, and keeps trying"];
    case "contactBack":
      return ["navigator", "hears the robot again"];
    default:
      return unreachable(event);
  }
}
