// A numbered robot's part in a fleet: it turns polls into orders, and reports into answers.
// Firmware 0309 has one variable left for this. So each state is a loop of its own, and every sum is done in place.
import { clearMessage, message, random, selectView, sendMessage, setWatch, shared, sleep } from "rcxc/robot";
import {
  ANSWER_BITS,
  Blank,
  CALL_SLOT_MS,
  Command,
  HALT,
  IS_NUMBERED,
  Notice,
  ON_OFFER,
  POLL_VALUES,
  Status,
} from "rcxc/robot/agv";
import { leftEye } from "./body.js";
import { order, report } from "./dialogue.js";
import { stopDriving } from "./ending.js";

/**
 * The poll, and then the answer. As it is shared, the compiler leaves the blanks in its sums as they are. A robot with
 * no number never uses it, and spends no variable on it.
 */
const word = IS_NUMBERED ? shared<number>(Blank.Tag) : order;
/** Where an answer has its stop. */
const STOP_UNIT = 64;

/** Waits for a poll of this robot, and leaves its value in `word`. False if a halt comes first. */
function awaitPoll(): boolean {
  while (true) {
    // A task that sleeps costs the others no time.
    do sleep(20);
    while (message() === 0);
    word.set(message());
    clearMessage();
    if (word.get() === HALT) return false;
    word.set(word.get() - Blank.Polls);
    if (word.get() >= 0 && word.get() < POLL_VALUES) return true;
  }
}

/** Firmware 0309 can show no number but the time. That moves on, so it is set again and again. */
const showNumber = (): void => setWatch(Blank.Hours, 0);

function answer(): void {
  word.set(word.get() + Blank.Answers);
  sendMessage(word.get());
  showNumber();
}

function takeReport(): void {
  word.set(report.get());
  word.set(word.get() & ANSWER_BITS);
}

/** From 0 to 3. Two bricks may draw the same random numbers, but their eyes see different noise. */
function rollDie(): void {
  word.set(leftEye.raw());
  if (random(1) === 0) word.set(word.get() + 1);
  if (random(1) === 0) word.set(word.get() + 2);
  word.set(word.get() & 3);
}

/** False if it is halted instead. */
function awaitEnlisting(): boolean {
  while (awaitPoll()) {
    if (word.get() === Command.Enlist) return true;
    if (word.get() === Command.Call) {
      rollDie();
      word.set(word.get() * STOP_UNIT);
      word.set(word.get() + Status.Lost);
    } else if (word.get() === Command.SlowCall) {
      for (rollDie(); word.get() > 0; word.set(word.get() - 1)) sleep(CALL_SLOT_MS);
      word.set(Status.Lost);
    } else word.set(Notice.Fresh);
    answer();
  }
  return false;
}

/** Until a halt. A call ends it too, since that is from a host that takes it for a fresh program. */
function takeOrders(): void {
  order.set(0);
  takeReport();
  answer();
  while (awaitPoll()) {
    if (word.get() < Command.Call && word.get() !== Command.SlowCall) {
      order.set(word.get());
      takeReport();
    } else if (word.get() !== Command.Enlist) return;
    else if (order.get() < ON_OFFER) {
      order.set(order.get() - ON_OFFER);
      word.set(Notice.SettingTaken);
    } else takeReport();
    answer();
  }
}

/** It never returns. */
export function answerPolls(): void {
  selectView("watch");
  showNumber();
  if (awaitEnlisting()) takeOrders();
  stopDriving();
  while (true) {
    if (!awaitPoll()) continue;
    word.set(Notice.Halted);
    answer();
  }
}
