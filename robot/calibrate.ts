// What `rcxc calibrate` runs. The robot stands on a crossing, with a line between its eyes, and ends as it began.
// It takes nothing for granted about which way the motors turn or which eye is on which side.
import { lightSensor, type Motor, motor, shared, sleep, stopAllTasks, task, timer, waitUntil } from "rcxc/robot";
import { LEAST_CONTRAST, SPIN_TURNS, Step, Trouble } from "./calibrate-protocol.js";

const SWEEP_MS = 600;
const SETTLE_MS = 250;
const PATIENCE_MS = 2000;
const LONGEST_SWING = 10_000;
/** No line lies between the eyes for about 60% of a spin on a crossing, and for 80% on a plain line. */
const MOST_PERCENT_BETWEEN_LINES = 72;
const LINES_PASSED = 4 * SPIN_TURNS;

export const step = shared(Step.Sweeping);
export const trouble = shared(Trouble.None);
/** The extremes after the sweep, and the means after the spin. */
export const floor1 = shared(1023);
export const tape1 = shared(0);
export const floor3 = shared(1023);
export const tape3 = shared(0);
/** Whether input 1 meets the line before input 3 does, when only that motor runs forward. */
export const bTurnsTo1 = shared(false);
export const cTurnsTo1 = shared(false);
export const spinTenths = shared(0);
/** Whether motor B drives ahead when it runs forward. */
export const bIsForward = shared(true);

const [eye1, eye3] = [lightSensor(1), lightSensor(3)];
const [b, c] = [motor("B"), motor("C")];
const wheels = motor("B", "C");
const clock = timer();
let threshold1 = 0;
let threshold3 = 0;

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

/** Moves until that eye meets a line, or for `limit` counts, and gives the count. */
function swing(is1: boolean, limit: number): number {
  let count = 0;
  while (count < limit && !sees(is1)) count++;
  halt();
  return count;
}

/** With that eye just on the line: swings back until the other is, and then half as far forth. */
function centre(move: (isForth: boolean) => void, is1: boolean): void {
  halt();
  for (let pass = 0, limit = LONGEST_SWING; pass < 2; pass++) {
    watchdog.start();
    move(pass > 0);
    limit = swing(is1 === pass > 0, limit) >> 1;
  }
}

function turnsTo1(wheel: Motor): boolean {
  wheel.forward();
  let is1 = true;
  while (!sees(is1)) is1 = !is1;
  centre((isForth) => run(wheel, isForth), is1);
  return is1;
}

/** The darkest that one eye reads until the other meets a line. */
function peak(is1: boolean): number {
  let darkest = 0;
  while (!sees(!is1)) darkest = Math.max(darkest, is1 ? eye1.raw() : eye3.raw());
  return darkest;
}

function spin(isFirst1: boolean, motorsAgree: boolean): void {
  const turn = (isForth: boolean): void => {
    run(b, isForth);
    run(c, isForth !== motorsAgree);
  };
  turn(true);
  waitUntil(() => sees(isFirst1));
  clock.reset();
  const sums = { floor1: 0, tape1: 0, floor3: 0, tape3: 0, betweenLines: 0 };
  for (let pass = 0, is1 = isFirst1; pass < 2 * LINES_PASSED; pass++, is1 = !is1) {
    watchdog.start();
    // From the first eye meeting a line until the other meets the next.
    sums.betweenLines += is1 === isFirst1 ? -clock.tenths() : clock.tenths();
    // While one eye is on a line, the other is not.
    if (is1) {
      sums.floor3 += eye3.raw();
      sums.tape1 += peak(true);
    } else {
      sums.floor1 += eye1.raw();
      sums.tape3 += peak(false);
    }
  }
  spinTenths.set(clock.tenths());
  centre(turn, isFirst1);
  if (sums.betweenLines > Math.trunc((spinTenths.get() * MOST_PERCENT_BETWEEN_LINES) / 100)) giveUp(Trouble.OffCentre);
  floor1.set(Math.trunc(sums.floor1 / LINES_PASSED));
  tape1.set(Math.trunc(sums.tape1 / LINES_PASSED));
  floor3.set(Math.trunc(sums.floor3 / LINES_PASSED));
  tape3.set(Math.trunc(sums.tape3 / LINES_PASSED));
}

/** Sets off as the clock ticks, so that two drives of as many tenths are equally long. */
function driveStraight(isBForward: boolean, motorsAgree: boolean): void {
  clock.reset();
  waitUntil(() => clock.tenths() > 0);
  clock.reset();
  run(b, isBForward);
  run(c, isBForward === motorsAgree);
}

/** The eyes are ahead of the crossing, so only a robot that goes backwards sees tape with both. */
function findsCrossing(isBForward: boolean, motorsAgree: boolean): boolean {
  // About as far as the wheels are apart.
  const limit = Math.trunc((spinTenths.get() * 3) / (10 * SPIN_TURNS));
  driveStraight(isBForward, motorsAgree);
  waitUntil(() => (sees1() && sees3()) || clock.tenths() >= limit);
  const isFound = clock.tenths() < limit;
  const tenths = clock.tenths() + 1;
  waitUntil(() => clock.tenths() >= tenths);
  halt();
  driveStraight(!isBForward, motorsAgree);
  waitUntil(() => clock.tenths() >= tenths);
  halt();
  return isFound;
}

sweep();
placeGuard.start();
begin(Step.TryingLeftMotor);
bTurnsTo1.set(turnsTo1(b));
begin(Step.TryingRightMotor);
cTurnsTo1.set(turnsTo1(c));
const motorsAgree = bTurnsTo1.get() !== cTurnsTo1.get();
begin(Step.Spinning);
spin(bTurnsTo1.get(), motorsAgree);
placeGuard.stop();
watchdog.stop();
step.set(Step.Backing);
for (let tries = 0; !findsCrossing(tries > 0, motorsAgree); tries++) {
  if (tries > 0) giveUp(Trouble.OffCentre);
  bIsForward.set(false);
}
step.set(Step.Done);
stopAllTasks();
