// Works out why no valid reply came, from what did.
import { OPS } from "../../compiler/bytecode/opcodes.js";
import { findMessage } from "../protocol/frame.js";
import { NoReplyError } from "./problems.js";
import { listen, type Transport } from "./transport.js";

/** A tower that wakes may put this many stray bytes before its echo. */
const STRAY_BYTES = 2;
/** An echo may lack or have spoilt this share of its bytes. */
const ECHO_DAMAGE_SHARE = 0.3;
/** A tower that nobody talks to is silent, unless light falls on it. */
const IDLE_MS = 400;

/** The attempts at one request. */
export interface Evidence {
  readonly sent: Buffer;
  /** All that came in during each attempt. */
  readonly hearings: readonly Buffer[];
  /** Whether the tower has echoed when the brick did answer. Unknown if it never has. */
  readonly echoes: boolean | undefined;
}

/** What shows each cause of garbling. */
const SIGNS = {
  light: "The tower hears noise while nothing is sent, which points to room light.",
  parity: "No clean echo comes, and the damage is alike each time, which points to wrong parity.",
  bricks: "Two bricks may be answering, or the light may be poor.",
  messages: "A brick's program keeps sending messages, and a brick is deaf while it sends.",
} as const;
type Cause = keyof typeof SIGNS;

const REMEDIES: Readonly<Record<Cause, string>> = {
  bricks: "Switch off or cover every other brick, and see that this one is on.",
  light: "Shade the brick and the tower from sunlight and lamps, and put the two about 20 cm apart.",
  parity: "With a serial adapter, check that it can do 2400 baud with odd parity.",
  messages: "Press that brick's Run button to stop it.",
};

export function hasBrickMessage(heard: Buffer): boolean {
  return findMessage(heard, OPS.setMessage.code, [1]) !== undefined;
}

export async function diagnose(transport: Transport, { sent, hearings, echoes }: Evidence): Promise<NoReplyError> {
  if (hearings.some(hasBrickMessage)) return garbledBy("messages", "No reply gets through.");
  const heard = hearings.filter(({ length }) => length > 0);
  const echoed = heard.filter((bytes) => isNearlyEcho(bytes, sent));
  const mayEcho = echoes ?? transport.kind !== "usb";
  if (heard.length === 0) return mayEcho ? noEcho(transport) : noBrick();

  const hasMore = (bytes: Buffer): boolean =>
    bytes.length > sent.length + (bytes.includes(sent) ? bytes.indexOf(sent) : STRAY_BYTES);
  if (echoed.length > 0 && heard.filter(hasMore).length * 3 < heard.length) return noBrick();
  const echoOf = (bytes: Buffer): Buffer => bytes.subarray(0, sent.length);
  const isEchoDamaged =
    mayEcho && echoed.length === 0 && heard.length > 1 && heard.every((it) => echoOf(it).equals(echoOf(heard[0])));
  return garbled(transport, "The brick's replies are garbled.", isEchoDamaged);
}

/** Whether all but a few of the bytes that were sent begin what was heard, in their order. */
function isNearlyEcho(heard: Buffer, sent: Buffer): boolean {
  let [from, missing] = [0, 0];
  for (const byte of sent) {
    const at = heard.subarray(from, from + 1 + STRAY_BYTES).indexOf(byte);
    if (at < 0) missing++;
    else from += at + 1;
  }
  return missing <= sent.length * ECHO_DAMAGE_SHARE;
}

/** A frame, which may be a late reply, has each byte followed by its complement. Noise has not. */
function isNoise(heard: Buffer): boolean {
  return heard.length > 0 && heard.filter((byte, at) => (byte ^ heard[at + 1]) === 0xff).length < heard.length / 4;
}

export async function garbled(transport: Transport, finding: string, isEchoDamaged: boolean): Promise<NoReplyError> {
  const idle = await listen(transport, IDLE_MS);
  let cause: Cause = isEchoDamaged ? "parity" : "bricks";
  if (hasBrickMessage(idle)) cause = "messages";
  else if (isNoise(idle)) cause = "light";
  return garbledBy(cause, finding);
}

/** The signs can mislead, so the other remedies follow the likeliest. */
function garbledBy(cause: Cause, finding: string): NoReplyError {
  const causes = new Set<Cause>([cause, "bricks", "light", "parity"]);
  const steps = [...causes].map((it, index) => `  ${index + 1}. ${REMEDIES[it]}`);
  return new NoReplyError("garbled", [`${finding} ${SIGNS[cause]} Try these in turn:`, ...steps].join("\n"));
}

function noEcho({ name, kind }: Transport): NoReplyError {
  const nextStep =
    kind === "tcp"
      ? "Check that a tower is served there, and that its brick is on."
      : "Check the port, the cable and the tower's 9 V battery. If the tower is one without an echo, switch the brick on and point it there.";
  return new NoReplyError("noEcho", `Nothing came back from ${name}, not even the tower's echo. ${nextStep}`);
}

function noBrick(): NoReplyError {
  return new NoReplyError(
    "noBrick",
    "The tower works, but no brick answers. Switch the brick on, and bring it into range with its dark window facing the tower.",
  );
}
