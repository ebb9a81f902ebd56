// A message is one byte, so a number goes as an opening and four hexadecimal digits. Each is repeated until it is
// acknowledged. The digits are marked even and odd in turn, which tells a repeat from the next one.
import { clearMessage, int16, message, random, sendMessage, sleep, task, waitUntil } from "rcxc/robot";

/** A mailbox's constants. */
export interface MailboxOptions {
  /** Exactly two bricks use each channel, so give each pair in a room its own. By default 1. */
  readonly channel?: 1 | 2 | 3 | 4 | 5 | 6 | 7;
  /** How often `send` tries each of its five messages before it gives up. By default 20, or about 8 seconds. */
  readonly tries?: number;
}

/** Whole numbers to and from one other brick. Let only one task send, and only one receive. */
export interface Mailbox {
  /**
   * Sends a whole number from -32768 to 32767, and waits for the other brick to acknowledge it. True means that it
   * arrived, exactly once. After false it most likely did not, but the last acknowledgement may be all that was lost.
   */
  send(value: number): boolean;
  /** Whether a number has come. The mailbox holds one, and the sender of the next keeps trying until it is taken. */
  hasMail(): boolean;
  /** Waits for a number, and takes it. */
  receive(): number;
}

// A channel's messages, counted from its first. The even digits are 0 to 15, and the odd ones 16 to 31.
const OPEN = 32;
const GOT_OPEN = 33;
const GOT_EVEN = 34;
const MESSAGES = 36;

const DIGITS = 4;
const CLOSED = DIGITS + 1;
/** There and back takes two messages of 41 ms, and some instructions at each end. */
const REPLY_MS = 250;

/**
 * Starts listening for the other brick. Make it once, outside loops and tasks. It takes over `message` and
 * `sendMessage`, and keeps the program running until `stopAllTasks`.
 */
export function mailbox({ channel = 1, tries = 20 }: MailboxOptions = {}): Mailbox {
  const first = 1 + (channel - 1) * MESSAGES;
  let mail = 0;
  let isFull = false;
  let reply = 0;
  let isSending = false;
  let idleTurns = 0;

  task(() => {
    let digits = CLOSED;
    while (true) {
      while (message() === 0) idleTurns = int16(idleTurns + 1);
      const heard = message() - first;
      clearMessage();
      if (heard < 0 || heard >= MESSAGES) continue;
      if (heard > OPEN) {
        reply = heard;
      } else if (heard === OPEN) {
        if (isFull) continue;
        digits = 0;
        sendMessage(first + GOT_OPEN);
      } else if (digits !== CLOSED) {
        const parity = heard >> 4;
        const isNew = parity === (digits & 1);
        if (isNew && digits === DIGITS) continue;
        sendMessage(first + GOT_EVEN + parity);
        if (!isNew) continue;
        mail = int16(int16(mail * 16) + (heard & 15));
        digits++;
        if (digits === DIGITS) isFull = true;
      }
    }
  }).start();

  function exchange(sent: number, expected: number): boolean {
    reply = 0;
    for (let tried = 0; tried < tries; tried++) {
      sendMessage(first + sent);
      // Two bricks that collided must not try again together, even if their random numbers are the same.
      const ms = REPLY_MS + ((random(15) + idleTurns) & 15) * 20;
      for (let waited = 0; waited < ms; waited += 20) {
        sleep(10);
        if (reply === expected) return true;
      }
    }
    return false;
  }

  return {
    send(value) {
      let rest = int16(Math.round(value));
      // The answers to a send that was abandoned must not pass for answers to this one.
      if (isSending) sleep(2 * REPLY_MS);
      isSending = true;
      let sent = OPEN;
      let expected = GOT_OPEN;
      for (let digits = 0; exchange(sent, expected); digits++) {
        if (digits === DIGITS) {
          isSending = false;
          return true;
        }
        const parity = digits & 1;
        sent = parity * 16 + ((rest >> 12) & 15);
        expected = GOT_EVEN + parity;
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
