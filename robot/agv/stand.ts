// A numbered robot stands on a crossing for as long as the others need, and drives on from its goal.
import { playSound, Sound } from "rcxc/robot";
import { Status } from "rcxc/robot/agv";
import { hasArrived, reportStatus } from "./dialogue.js";
import { acceptFloor, bothAreOver, light } from "./eyes.js";
import { MM, odometer } from "./odometer.js";
import { pace, Trust } from "./pace.js";
import { isInDoubt, proveCrossing } from "./proof.js";
import { halt } from "./wheels.js";

/** This is near enough to the middle for `reachCentre`, on either firmware. */
const NEARLY_THERE = -5 * MM;

/** One look round, with the wheels braked. */
export function standBy(): void {
  if (!hasArrived()) reportStatus(Status.Waiting);
  // If a car has stopped it short, it must not wait for the rest of the way once the car has gone.
  if (odometer.reading < NEARLY_THERE) odometer.reading = NEARLY_THERE;
  // The eyes are beyond the tape that crosses, so if both are dark, the light has changed.
  if (bothAreOver(light.limit)) acceptFloor();
}

export function finish(): void {
  if (isInDoubt()) {
    proveCrossing();
    // The proof is of the place. The pace has yet to be borne out by the next road.
    pace.trust = Trust.None;
  }
  halt();
  reportStatus(Status.Arrived);
  playSound(Sound.Up);
}
