// Works out why no valid reply came, from the bytes that did come.
import { equalBytes, indexOfBytes } from "../../common/bytes.js";
import { OPS } from "../../compiler/bytecode/opcodes.js";
import { findMessage } from "../protocol/frame.js";
import { NoReplyError } from "./problems.js";
import { listen, type Transport } from "./transport.js";
import type { Echo, Exchange } from "./wire.js";

/** A tower that wakes may put this many stray bytes before its echo. */
const STRAY_BYTES = 2;
/** This share of an echo's bytes may be lost or damaged. */
const ECHO_DAMAGE_SHARE = 0.3;
/** How long to listen for noise. An idle tower receives nothing, unless light falls on it. */
const IDLE_MS = 400;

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

export function hasBrickMessage(bytes: Uint8Array): boolean {
  return findMessage(bytes, OPS.setMessage.code, [1]) !== undefined;
}

export async function diagnose(transport: Transport, { sent, received }: Exchange, echo: Echo): Promise<NoReplyError> {
  if (received.some(hasBrickMessage)) return garbledBy("messages", "No reply gets through.");
  const nonEmpty = received.filter(({ length }) => length > 0);
  const echoed = nonEmpty.filter((bytes) => isNearlyEcho(bytes, sent));
  const mayEcho = echo === "unknown" ? transport.kind !== "usb" : echo === "present";
  if (nonEmpty.length === 0) return mayEcho ? noEcho(transport) : noBrick();

  const hasMore = (bytes: Uint8Array): boolean => {
    const echoStart = indexOfBytes(bytes, sent);
    return bytes.length > sent.length + (echoStart < 0 ? STRAY_BYTES : echoStart);
  };
  if (echoed.length > 0 && nonEmpty.filter(hasMore).length * 3 < nonEmpty.length) return noBrick();
  const echoOf = (bytes: Uint8Array): Uint8Array => bytes.subarray(0, sent.length);
  const isEchoDamaged =
    mayEcho &&
    echoed.length === 0 &&
    nonEmpty.length > 1 &&
    nonEmpty.every((it) => equalBytes(echoOf(it), echoOf(nonEmpty[0])));
  return garbled(transport, "The brick's replies are garbled.", isEchoDamaged);
}

/** Whether all but a few of the bytes that were sent are at the start of `bytes`, in their order. */
function isNearlyEcho(bytes: Uint8Array, sent: Uint8Array): boolean {
  let from = 0;
  let missing = 0;
  for (const byte of sent) {
    const at = bytes.subarray(from, from + 1 + STRAY_BYTES).indexOf(byte);
    if (at < 0) missing++;
    else from += at + 1;
  }
  return missing <= sent.length * ECHO_DAMAGE_SHARE;
}

/** A frame, which may be a late reply, has each byte followed by its complement. Noise has not. */
function isNoise(bytes: Uint8Array): boolean {
  return bytes.length > 0 && bytes.filter((byte, at) => (byte ^ bytes[at + 1]) === 0xff).length < bytes.length / 4;
}

export async function garbled(transport: Transport, symptom: string, isEchoDamaged: boolean): Promise<NoReplyError> {
  const idle = await listen(transport, IDLE_MS);
  let cause: Cause = isEchoDamaged ? "parity" : "bricks";
  if (hasBrickMessage(idle)) cause = "messages";
  else if (isNoise(idle)) cause = "light";
  return garbledBy(cause, symptom);
}

/** The signs can mislead, so the other remedies follow the likeliest. */
function garbledBy(cause: Cause, symptom: string): NoReplyError {
  const causes = new Set<Cause>([cause, "bricks", "light", "parity"]);
  const steps = [...causes].map((it, index) => `  ${index + 1}. ${REMEDIES[it]}`);
  return new NoReplyError("garbled", [`${symptom} ${SIGNS[cause]} Try these in turn:`, ...steps].join("\n"));
}

export function noEcho({ name, kind }: Transport): NoReplyError {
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
