// A shuttle that follows a grid of tape. At each crossing it goes where `rcxc navigate` tells it to.
// Its two eyes ride on either side of the line, so both see tape only at a crossing.
import {
  type LightSensor,
  lightSensor,
  type Motor,
  motor,
  playSound,
  type Shared,
  Sound,
  shared,
  sleep,
  stopAllTasks,
  task,
  touchSensor,
  waitUntil,
} from "rcxc/robot";
import {
  Action,
  actionFor,
  decodeSetting,
  encodeReport,
  nextStop,
  SETTING_TAKEN,
  Setting,
  Status,
} from "rcxc/robot/agv";

// These suit the reference robot. A lot's calibration replaces the threshold, and scales the times.

/** Halfway between the raw readings of the floor and of the tape. */
const TAPE_THRESHOLD = 770;
/** An eye that is on the tape has left it only this far under the threshold, or noise would end a move early. */
const HYSTERESIS = 8;
/** From the eyes leaving a crossing's tape until the axle is over it. The first part is driven blind. */
const CLEAR_TAPE_MS = 60;
const REACH_CENTRE_MS = 150;
/** From the bumper letting go of an obstacle until its corners have room to turn. */
const BACK_OFF_MS = 220;
/** The longest that a turn or a road may take before the line counts as lost. */
const PATIENCE_MS = 8000;

export const report = shared(encodeReport(0, Action.None, Status.Waiting));
export const order = shared(0);

interface Eye {
  readonly sensor: LightSensor;
  readonly tapeAbove: Shared<number>;
  readonly floorBelow: Shared<number>;
}

const eyeOn = (sensor: LightSensor): Eye => ({
  sensor,
  tapeAbove: shared(TAPE_THRESHOLD),
  floorBelow: shared(TAPE_THRESHOLD - HYSTERESIS),
});

const leftEye = eyeOn(lightSensor(1));
const bumper = touchSensor(2);
const rightEye = eyeOn(lightSensor(3));
const leftWheel = motor("B");
const rightWheel = motor("C");
const wheels = motor("B", "C");

let stop = 0;
let lastAction: Action = Action.None;
/** In percent of the reference robot's times. */
let pace = 100;

const seesTape = (eye: Eye): boolean => eye.sensor.raw() > eye.tapeAbove.get();
const seesFloor = (eye: Eye): boolean => eye.sensor.raw() < eye.floorBelow.get();
const seesCrossing = (): boolean => seesTape(leftEye) && seesTape(rightEye);

/** As far as the reference robot goes in this time. */
function driveOn(referenceMs: number): void {
  sleep(Math.trunc((Math.trunc(referenceMs / 10) * pace) / 10));
}

function say(status: Status): void {
  report.set(encodeReport(stop, lastAction, status));
}

function endTrip(status: Status, sound: Sound): void {
  steering.stop();
  wheels.brake();
  say(status);
  playSound(sound);
  stopAllTasks();
}

function giveUp(status: Status): void {
  trip.stop(); // first, or it could drive on and overwrite the report
  endTrip(status, Sound.Buzz);
}

/** Keeps the line between the eyes, by holding the wheel on the side that touches it. */
const steering = task(() => {
  while (true) {
    wheels.forward();
    waitUntil(() => seesTape(leftEye) || seesTape(rightEye));
    if (seesTape(leftEye)) steerAway(leftEye, leftWheel);
    else steerAway(rightEye, rightWheel);
  }
});

function steerAway(eye: Eye, wheel: Motor): void {
  wheel.brake();
  waitUntil(() => seesFloor(eye));
}

/** Started afresh for each move. If it ever wakes, the move has failed. */
const watchdog = task(() => {
  sleep(PATIENCE_MS);
  // A slow robot gets longer.
  for (let percent = 100; percent < pace; percent += 10) sleep(Math.trunc(PATIENCE_MS / 10));
  giveUp(Status.Lost);
});

/** Minds the bumper while the robot is on a crossing. */
const crossingGuard = task(() => {
  waitUntil(() => bumper.pressed());
  giveUp(Status.Stuck);
});

/** Spins on the spot until the next line is between the eyes. */
function spin(innerWheel: Motor, outerWheel: Motor, leadingEye: Eye, trailingEye: Eye): void {
  innerWheel.reverse();
  outerWheel.forward();
  waitUntil(() => seesTape(trailingEye)); // the old line goes by
  waitUntil(() => seesTape(leadingEye)); // the new one comes
  waitUntil(() => seesFloor(leadingEye));
}

const spinLeft = (): void => spin(leftWheel, rightWheel, leftEye, rightEye);
const spinRight = (): void => spin(rightWheel, leftWheel, rightEye, leftEye);

function setThreshold(eye: Eye, threshold: number): void {
  eye.tapeAbove.set(threshold);
  eye.floorBelow.set(threshold - HYSTERESIS);
}

/** Takes the lot's calibration, if the navigator has one, until the first order comes. */
function takeSettings(): void {
  for (let given = order.get(); given <= 0; given = order.get()) {
    if (given === SETTING_TAKEN) continue;
    const { setting, value } = decodeSetting(given);
    if (setting === Setting.LeftThreshold) setThreshold(leftEye, value);
    else if (setting === Setting.RightThreshold) setThreshold(rightEye, value);
    else if (setting === Setting.Pace) pace = value;
    order.set(SETTING_TAKEN);
  }
}

/** Takes the order for this stop. If it has not come yet, the robot stands until it does. */
function takeOrder(statusMeanwhile: Status): Action {
  let action = actionFor(order.get(), stop);
  if (action !== Action.None) return action;
  wheels.brake();
  watchdog.stop();
  say(statusMeanwhile);
  while (action === Action.None) action = actionFor(order.get(), stop);
  return action;
}

function turn(action: Action, onRoad: boolean): void {
  if (onRoad) {
    wheels.reverse();
    waitUntil(() => !bumper.pressed());
    driveOn(BACK_OFF_MS);
    spinLeft(); // on a road, the next line is the same one, behind
  } else if (action === Action.Right) spinRight();
  else if (action !== Action.Straight) {
    spinLeft();
    if (action === Action.Back) spinLeft();
  }
}

/** Follows the road and ends with the axle over the next crossing. False if something was in the way. */
function driveToCrossing(): boolean {
  crossingGuard.stop();
  steering.start();
  while (!seesCrossing()) {
    if (bumper.pressed()) {
      steering.stop();
      wheels.brake();
      return false;
    }
  }
  steering.stop();
  wheels.forward();
  crossingGuard.start();
  waitUntil(() => seesFloor(leftEye) || seesFloor(rightEye));
  driveOn(CLEAR_TAPE_MS);
  steering.start();
  driveOn(REACH_CENTRE_MS);
  steering.stop();
  return true;
}

const trip = task(() => {
  let bumped = false;
  while (true) {
    lastAction = takeOrder(bumped ? Status.Bumped : Status.Waiting);
    if (lastAction === Action.Finish) break;
    stop = nextStop(stop);
    say(Status.Driving);

    watchdog.start();
    turn(lastAction, bumped);
    watchdog.start();
    bumped = !driveToCrossing();
    if (bumped) stop = nextStop(stop);
  }
  endTrip(Status.Arrived, Sound.Up);
});

takeSettings();
trip.start();
