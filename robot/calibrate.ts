// What `rcxc calibrate` runs. The robot stands on a crossing, with a line between its eyes, and ends as it began.
// It takes nothing for granted about which way the motors turn or which eye is on which side.
import { int16, lightSensor, type Motor, motor, shared, sleep, stopAllTasks, task, timer, waitUntil } from "rcxc/robot";
import { LEAST_CONTRAST, Step, Trouble } from "./calibrate-protocol.js";

const SWEEP_MS = 600;
const SETTLE_MS = 250;
const PATIENCE_MS = 2000;
const LINES_A_TURN = 4;
const LEAST_TURNS = 2;
/** The sums of any more turns' levels would not fit in 16 bits. */
const MOST_TURNS = 8;
/** The timer may be off by a tenth of a second, which is 2% of this. */
const LEAST_SPIN_TENTHS = 50;

export const step = shared(Step.Sweeping);
export const trouble = shared(Trouble.None);
/** The extremes after the sweep, sums during the spin, and the means after it. */
export const floor1 = shared(1023);
export const tape1 = shared(0);
export const floor3 = shared(1023);
export const tape3 = shared(0);
/** Whether input 1 meets the line before input 3 does, when only that motor runs forward. */
export const bTurnsTo1 = shared(false);
export const cTurnsTo1 = shared(false);
export const spinTurns = shared(0);
export const spinTenths = shared(0);
/** Whether motor B drives ahead when it runs forward. */
export const bIsForward = shared(true);

const [eye1, eye3] = [lightSensor(1), lightSensor(3)];
const [b, c] = [motor("B"), motor("C")];
const wheels = motor("B", "C");
const levels = [floor1, tape1, floor3, tape3];
const clock = timer();
let threshold1 = 0;
let threshold3 = 0;
let ticks = 0;
let swingTicks = 0;
let darkest1 = 0;
let darkest3 = 0;

const sees1 = (): boolean => eye1.raw() > threshold1;
const sees3 = (): boolean => eye3.raw() > threshold3;
const sees = (is1: boolean): boolean => (is1 ? sees1() : sees3());

function giveUp(reason: Trouble): void {
  wheels.brake();
  trouble.set(reason);
  stopAllTasks();
}

const watchdog = task(() => {
  sleep(PATIENCE_MS);
  giveUp(Trouble.TimedOut);
});

/** On a crossing, turning never puts both eyes on tape at once. */
const placeGuard = task(() => {
  waitUntil(() => sees1() && sees3());
  giveUp(Trouble.OffCentre);
});

function begin(next: Step): void {
  step.set(next);
  watchdog.start();
}

function halt(): void {
  wheels.brake();
  sleep(SETTLE_MS);
}

function run(wheel: Motor, isForward: boolean): void {
  if (isForward) wheel.forward();
  else wheel.reverse();
}

const sampling = task(() => {
  while (true) {
    const [raw1, raw3] = [eye1.raw(), eye3.raw()];
    if (raw1 < floor1.get()) floor1.set(raw1);
    if (raw1 > tape1.get()) tape1.set(raw1);
    if (raw3 < floor3.get()) floor3.set(raw3);
    if (raw3 > tape3.get()) tape3.set(raw3);
  }
});

function sweep(): void {
  sampling.start();
  for (const isForward of [true, false, false, true]) {
    run(b, isForward);
    sleep(SWEEP_MS);
    halt();
  }
  sampling.stop();
  if (tape1.get() - floor1.get() < LEAST_CONTRAST || tape3.get() - floor3.get() < LEAST_CONTRAST)
    giveUp(Trouble.NoTape);
  threshold1 = (floor1.get() + tape1.get()) >> 1;
  threshold3 = (floor3.get() + tape3.get()) >> 1;
  if (sees1() || sees3()) giveUp(Trouble.Misplaced);
}

/** A finer clock than the timers, since a fast robot covers 40 mm in a tenth of a second. */
const ticking = task(() => {
  while (true) ticks++;
});

/** Each eye has a task of its own, since a fast robot spins it across the tape in a dozen rounds. */
const watching1 = task(() => {
  while (true) darkest1 = Math.max(darkest1, eye1.raw());
});
const watching3 = task(() => {
  while (true) darkest3 = Math.max(darkest3, eye3.raw());
});

function waitForLine(is1: boolean): void {
  watchdog.start();
  if (is1) waitUntil(sees1);
  else waitUntil(sees3);
}

function haltAfter(duration: number): void {
  ticks = 0;
  waitUntil(() => ticks >= duration);
  halt();
}

/**
 * With that eye on the line or just past it: swings until the other meets the line, back again, and half as far once
 * more. Both ends of the timed swing overshoot alike, so its middle is the line's at any speed.
 */
function centre(move: (isForth: boolean) => void, is1: boolean): void {
  halt();
  for (let pass = 0; pass < 2; pass++) {
    move(pass > 0);
    ticks = 0;
    waitForLine(is1 === pass > 0);
    swingTicks = ticks;
    halt();
  }
  watchdog.start();
  move(false);
  // Noticing the time and braking take another tick.
  haltAfter((swingTicks >> 1) - 1);
}

function turnsTo1(wheel: Motor): boolean {
  wheel.forward();
  let is1 = true;
  while (!sees(is1)) is1 = !is1;
  centre((isForth) => run(wheel, isForth), is1);
  return is1;
}

/** The other eye has met a line, so this one is on the floor, with its own last line behind it. */
function addLevels(is1: boolean): void {
  if (is1) {
    floor1.set(floor1.get() + eye1.raw());
    tape1.set(tape1.get() + darkest1);
    darkest1 = 0;
  } else {
    floor3.set(floor3.get() + eye3.raw());
    tape3.set(tape3.get() + darkest3);
    darkest3 = 0;
  }
}

function isLastLine(lines: number): boolean {
  if ((lines & (LINES_A_TURN - 1)) !== 0 || lines < LEAST_TURNS * LINES_A_TURN) return false;
  return spinTenths.get() >= LEAST_SPIN_TENTHS || lines === MOST_TURNS * LINES_A_TURN;
}

/** Whole turns, with motor B running forward. Gives the ticks of one. */
function spin(isFirst1: boolean, motorsAgree: boolean): number {
  const turn = (isForth: boolean): void => {
    run(b, isForth);
    run(c, isForth !== motorsAgree);
  };
  for (const level of levels) level.set(0);
  watching1.start();
  watching3.start();
  turn(true);
  waitForLine(isFirst1);
  clock.reset();
  ticks = 0;
  let lines = 0;
  let astrideTicks = 0;
  let spinTicks = 0;
  for (let isLast = false; !isLast; ) {
    lines++;
    // Decided ahead, since a fast robot that brakes late slides on to the next line.
    isLast = isLastLine(lines);
    waitForLine(!isFirst1);
    astrideTicks -= ticks;
    addLevels(isFirst1);
    waitForLine(isFirst1);
    if (isLast) wheels.brake();
    spinTicks = ticks;
    spinTenths.set(clock.tenths());
    astrideTicks += spinTicks;
    addLevels(!isFirst1);
  }
  centre(turn, isFirst1);
  // A line lies between the eyes for about two fifths of a spin on a crossing, and for one fifth on a plain line.
  if (astrideTicks < Math.trunc(int16(spinTicks * 2) / 7)) giveUp(Trouble.OffCentre);
  for (const level of levels) level.set(Math.trunc(level.get() / lines));
  spinTurns.set(Math.trunc(lines / LINES_A_TURN));
  return Math.trunc(spinTicks / spinTurns.get());
}

function driveStraight(isBForward: boolean, motorsAgree: boolean): void {
  run(b, isBForward);
  run(c, isBForward === motorsAgree);
}

/** The eyes are ahead of the crossing, so only a robot that goes backwards sees tape with both. */
function findsCrossing(isBForward: boolean, motorsAgree: boolean, limit: number): boolean {
  driveStraight(isBForward, motorsAgree);
  ticks = 0;
  waitUntil(() => (sees1() && sees3()) || ticks >= limit);
  const duration = ticks;
  halt();
  driveStraight(!isBForward, motorsAgree);
  haltAfter(duration);
  return duration < limit;
}

sweep();
ticking.start();
placeGuard.start();
begin(Step.TryingLeftMotor);
bTurnsTo1.set(turnsTo1(b));
begin(Step.TryingRightMotor);
cTurnsTo1.set(turnsTo1(c));
const motorsAgree = bTurnsTo1.get() !== cTurnsTo1.get();
begin(Step.Spinning);
// In a third of a turn, a wheel rolls about as far as the wheels are apart.
const reach = Math.trunc(spin(bTurnsTo1.get(), motorsAgree) / 3);
placeGuard.stop();
watchdog.stop();
step.set(Step.Backing);
for (let tries = 0; !findsCrossing(tries > 0, motorsAgree, reach); tries++) {
  if (tries > 0) giveUp(Trouble.OffCentre);
  bIsForward.set(false);
}
step.set(Step.Done);
stopAllTasks();
