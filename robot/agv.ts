// A shuttle that follows a grid of tape. At each crossing it goes where `rcxc navigate` tells it to.
// Its two eyes ride on either side of the line, so both see tape only where another line crosses.
import { Action, Status } from "rcxc/robot/agv";
import { presentOrder, reportBump, reportStatus, setOff, takeSettings } from "./agv/dialogue.js";
import { arrive } from "./agv/ending.js";
import { openEyes } from "./agv/eyes.js";
import { travel } from "./agv/leg.js";
import { startOdometer } from "./agv/odometer.js";
import { guessPace } from "./agv/pace.js";
import { isInDoubt, proveCrossing } from "./agv/proof.js";
import { reachCentre } from "./agv/road.js";
import { halt } from "./agv/wheels.js";

export { order, report } from "./agv/dialogue.js";

openEyes();
startOdometer();
takeSettings();
guessPace();

let hasBumped = false;
while (true) {
  // The order usually comes while the robot is on the road, so that it need not stand on the crossing.
  const action = presentOrder();
  if (action !== Action.None && action !== Action.Finish) setOff(action);
  if (action !== Action.Straight && !hasBumped) reachCentre();
  if (action === Action.Finish) break;
  if (action === Action.None) {
    halt();
    if (!hasBumped) reportStatus(Status.Waiting);
    continue;
  }
  hasBumped = !travel(action, hasBumped);
  if (hasBumped) reportBump();
}
if (isInDoubt()) proveCrossing();
arrive();
