// Solves a maze of tape with no host. It explores by the left-hand rule, drives home by the path that it has
// remembered and shortened, and then runs the maze again with no dead end.
// The tape meets at right angles. The start is a dead end, and the goal is a black patch.
import {
  type LightSensor,
  lightSensor,
  type Motor,
  motor,
  playSound,
  random,
  Sound,
  shared,
  sleep,
  stopAllTasks,
  timer,
  waitUntil,
} from "rcxc/robot";

// These suit the reference robot, with three eyes in a row, 16 mm apart. Floor reads 720, and tape 820.

/** An eye that reads more is partly over tape, */
const GREY = 745;
/** and one that reads more than this is wholly over it. */
const BLACK = 808;
/** How often the eyes look for side roads as they cross one, and the time from there until the axle is over it. */
const LOOKS = 4;
const REACH_CENTRE_MS = 460;
/** About an eighth of a full turn. */
const LEAVE_LINE_MS = 400;
/** The longest that a turn may take before the line counts as lost. */
const PATIENCE_TENTHS = 50;
/** The rule gives way to a random choice once in so many stops, so that no loop can trap it. */
const ODDS = 100;

/** A stop is a corner, a junction or a dead end. */
export const firstStops = shared(0);
export const secondStops = shared(0);
export const deadEnds = shared(0);

/** In quarters to the left, so that turns add up. */
enum Turn {
  Straight,
  Left,
  Back,
  Right,
}

const [leftEye, middleEye, rightEye] = [lightSensor(1), lightSensor(2), lightSensor(3)];
const [leftWheel, rightWheel, wheels] = [motor("B"), motor("C"), motor("B", "C")];
const clock = timer();

/** The turns from the start, as digits of base 4, seven to a variable. */
const PLACES = [1, 4, 16, 64, 256, 1024, 4096];
const memory = new Array<number>(14).fill(0);
const CAPACITY = PLACES.length * memory.length;
let length = 0;

/** What the last stop had. */
let [hasLeft, hasStraight, hasRight, isGoal] = [false, false, false, false];

function turnAt(index: number): Turn {
  return Math.trunc(memory[Math.trunc(index / PLACES.length)] / PLACES[index % PLACES.length]) & 3;
}

/** A turn, a turn back and the next turn are at one place, and come to their sum. */
function remember(turn: Turn): void {
  if (length > CAPACITY) return;
  let sum = turn;
  if (length >= 2 && turnAt(length - 1) === Turn.Back) {
    length -= 2;
    sum = (turnAt(length) + Turn.Back + turn) & 3;
  }
  if (length < CAPACITY)
    memory[Math.trunc(length / PLACES.length)] += (sum - turnAt(length)) * PLACES[length % PLACES.length];
  length++;
}

function end(sound: Sound): void {
  playSound(sound);
  stopAllTasks();
}

/** Holds a wheel until the eye on its side is off the tape. True if that tape was a side road, and not the line. */
function steerAway(eye: LightSensor, wheel: Motor): boolean {
  wheel.brake();
  while (eye.raw() > GREY) if (eye.raw() > BLACK && middleEye.raw() > BLACK) return true;
  return false;
}

/** True once tape crosses the line, and false if the line ends. The loops are short, since the brick is slow. */
function followLine(): boolean {
  while (true) {
    wheels.forward();
    waitUntil(() => leftEye.raw() > GREY || rightEye.raw() > GREY || middleEye.raw() < GREY);
    if (leftEye.raw() > GREY) {
      if (steerAway(leftEye, leftWheel)) return true;
    } else if (rightEye.raw() > GREY) {
      if (steerAway(rightEye, rightWheel)) return true;
    } else if (middleEye.raw() < GREY) return false;
  }
}

/** Ends with the axle over the next corner or junction, or just short of a dead end. */
function driveToStop(): void {
  [hasLeft, hasStraight, hasRight, isGoal] = [false, false, false, false];
  if (followLine()) {
    wheels.forward();
    for (let look = 0; look < LOOKS; look++) {
      if (leftEye.raw() > BLACK) hasLeft = true;
      if (rightEye.raw() > BLACK) hasRight = true;
    }
    sleep(REACH_CENTRE_MS);
    wheels.brake();
    const [left, middle, right] = [leftEye.raw(), middleEye.raw(), rightEye.raw()];
    hasStraight = Math.max(left, middle, right) > GREY;
    isGoal = Math.min(left, middle, right) > BLACK;
  }
  wheels.brake();
}

/** On the spot, to the next line. */
function spin(innerWheel: Motor, outerWheel: Motor): void {
  innerWheel.reverse();
  outerWheel.forward();
  clock.reset();
  sleep(LEAVE_LINE_MS);
  while (middleEye.raw() < GREY) if (clock.tenths() > PATIENCE_TENTHS) end(Sound.Buzz);
  wheels.brake();
}

function make(turn: Turn): void {
  if (turn === Turn.Right) spin(rightWheel, leftWheel);
  else if (turn !== Turn.Straight) spin(leftWheel, rightWheel);
}

function choose(): Turn {
  if (!hasLeft && !hasStraight && !hasRight) return Turn.Back;
  if (random(ODDS - 1) === 0) return anyWay();
  return hasLeft ? Turn.Left : hasStraight ? Turn.Straight : Turn.Right;
}

function anyWay(): Turn {
  while (true) {
    const draw = random(2);
    if (draw === 0 && hasLeft) return Turn.Left;
    if (draw === 1 && hasStraight) return Turn.Straight;
    if (draw === 2 && hasRight) return Turn.Right;
  }
}

function explore(): void {
  for (driveToStop(); !isGoal; driveToStop()) {
    const turn = choose();
    firstStops.set(firstStops.get() + 1);
    if (turn === Turn.Back) deadEnds.set(deadEnds.get() + 1);
    remember(turn);
    make(turn);
  }
}

function driveHome(): void {
  wheels.reverse();
  while (Math.min(leftEye.raw(), rightEye.raw()) > GREY);
  make(Turn.Back);
  for (let index = length - 1; index >= 0; index--) {
    driveToStop();
    make(-turnAt(index) & 3);
  }
  driveToStop();
  make(Turn.Back);
}

function runAgain(): void {
  for (let index = 0; index < length; index++) {
    driveToStop();
    secondStops.set(index + 1);
    make(turnAt(index));
  }
  driveToStop();
}

explore();
playSound(Sound.Beep);
if (length > CAPACITY) end(Sound.Down);
driveHome();
playSound(Sound.Beep);
runAgain();
end(isGoal ? Sound.Up : Sound.Buzz);
