// A shuttle that follows a grid of tape. At each crossing it goes where `rcxc navigate` tells it to.
// Its two eyes ride on either side of the line, so both see tape only where another line crosses.
import { Action, IS_NUMBERED, Status } from "rcxc/robot/agv";
import { hasArrived, presentOrder, reportBump, reportStatus, setOff, takeSettings } from "./agv/dialogue.js";
import { arrive, startDriving } from "./agv/ending.js";
import { openEyes } from "./agv/eyes.js";
import { travel } from "./agv/leg.js";
import { startOdometer } from "./agv/odometer.js";
import { guessPace } from "./agv/pace.js";
import { isInDoubt, proveCrossing } from "./agv/proof.js";
import { answerPolls } from "./agv/radio.js";
import { reachCentre } from "./agv/road.js";
import { finish, standBy } from "./agv/stand.js";
import { halt } from "./agv/wheels.js";

export { order, report } from "./agv/dialogue.js";

function drive(): void {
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
    if (action === Action.Finish) {
      if (!IS_NUMBERED) break;
      if (!hasArrived()) finish();
    }
    if (action === Action.None || (IS_NUMBERED && action === Action.Finish)) {
      halt();
      if (IS_NUMBERED && !hasBumped) standBy();
      else if (!hasBumped) reportStatus(Status.Waiting);
      continue;
    }
    hasBumped = !travel(action, hasBumped);
    if (hasBumped) reportBump();
  }
  if (isInDoubt()) proveCrossing();
  arrive();
}

if (IS_NUMBERED) {
  startDriving(drive, halt);
  answerPolls();
} else drive();
