// A message is one byte, so a number goes as an opening and four hexadecimal digits. Each is repeated until it is
// acknowledged. The digits are marked even and odd in turn, which tells a repeat from the next one.
import { clearMessage, int16, message, random, sendMessage, sleep, task, waitUntil } from "rcxc/robot";

/** A mailbox's constants. */
export interface MailboxOptions {
  /** Exactly two bricks use each channel, so give each pair in a room its own. By default 1. */
  readonly channel?: 1 | 2 | 3 | 4 | 5 | 6 | 7;
  /** How often `send` tries each of its five messages before it gives up. By default 20, or about 15 seconds. */
  readonly tries?: number;
}

/** Whole numbers to and from one other brick. Let only one task send, and only one receive. */
export interface Mailbox {
  /**
   * Sends a whole number from -32768 to 32767, and waits for the other brick to acknowledge it. True means that it
   * arrived, exactly once. After false it most likely did not, but the last acknowledgement may be all that was lost.
   * A fraction is rounded, and a number out of range gives false.
   */
  send(value: number): boolean;
  /** Whether a number has come. The mailbox holds one, and the sender of the next keeps trying until it is taken. */
  hasMail(): boolean;
  /** Waits for a number, and takes it. */
  receive(): number;
}

// A channel's messages, counted from its first. The even digits are 0 to 15, and the odd ones 16 to 31.
const OPEN = 32;
const FIRST_ANSWER = 33;
const MESSAGES = 36;
const NOTHING = -1;

/** There is one answer for an even digit, one for an odd digit, and one for the opening. */
const answerTo = (sent: number): number => FIRST_ANSWER + (sent >> 4);

const DIGITS = 4;
const CLOSED = DIGITS + 1;
const LOOK_MS = 20;
/** There and back takes two messages of 41 ms, and some instructions at each end. */
const LEAST_LOOKS = 13;
const LATEST_ANSWER_MS = 500;

/**
 * Starts listening for the other brick. Make it once, outside loops and tasks. It takes over `message` and
 * `sendMessage`, and keeps the program running until `stopAllTasks`.
 */
export function mailbox({ channel = 1, tries = 20 }: MailboxOptions = {}): Mailbox {
  const first = 1 + (channel - 1) * MESSAGES;
  let mail = 0;
  let isFull = false;
  let awaited = NOTHING;
  let idleTurns = 0;

  function listen(): void {
    let digits = CLOSED;
    while (true) {
      while (message() === 0) idleTurns = int16(idleTurns + 1);
      const heard = message() - first;
      clearMessage();
      if (heard < 0) continue;
      if (heard > OPEN) {
        if (heard === awaited) awaited = NOTHING;
      } else if (heard === OPEN) {
        if (isFull) continue;
        digits = 0;
        sendMessage(first + answerTo(OPEN));
      } else if (digits !== CLOSED) {
        const isRepeat = (((heard >> 4) + digits) & 1) === 1;
        if (isRepeat || digits < DIGITS) sendMessage(first + answerTo(heard));
        if (isRepeat || digits === DIGITS) continue;
        mail = int16(int16(mail * 16) + (heard & 15));
        digits++;
        if (digits === DIGITS) isFull = true;
      }
    }
  }
  task(listen).start();

  function exchange(sent: number): boolean {
    awaited = answerTo(sent);
    for (let tried = 0; tried < tries; tried++) {
      sendMessage(first + sent);
      // Two bricks that collided must not try again together, even if their random numbers are the same.
      let looks = int16(random(63) + idleTurns) & 63;
      // The first tries come quickly. The later ones spread out, to leave room for other bricks.
      if (tried < 2) looks >>= 2;
      for (looks += LEAST_LOOKS; looks > 0; looks--) {
        sleep(LOOK_MS);
        if (awaited === NOTHING) return true;
      }
    }
    return false;
  }

  return {
    send(value) {
      const whole = Math.round(value);
      if (whole < -32768 || whole > 32767) return false;
      let rest = int16(whole);
      // The answers to a send that was cut short must not pass for answers to this one.
      if (awaited !== NOTHING) sleep(LATEST_ANSWER_MS);
      let sent = OPEN;
      for (let digits = 0; exchange(sent); digits++) {
        if (digits === DIGITS) return true;
        sent = (rest >> 12) & 15;
        if (digits & 1) sent += 16;
        rest = int16(rest * 16);
      }
      return false;
    },
    hasMail: () => isFull,
    receive() {
      waitUntil(() => isFull);
      const value = mail;
      isFull = false;
      return value;
    },
  };
}
