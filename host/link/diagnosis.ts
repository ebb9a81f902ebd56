// Works out why no valid reply came, from what did.
import { OPS } from "../../compiler/bytecode/opcodes.js";
import { findMessage } from "./frame.js";
import { NoReplyError } from "./problems.js";
import { listen, type Transport } from "./transport.js";

/** A tower that wakes may put this many stray bytes before its echo. */
const STRAY_BYTES = 2;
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
  parity: "Even the tower's echo is damaged, alike each time, which points to wrong parity.",
  bricks: "Two bricks may be answering, or the light may be poor.",
  messages: "A brick's program keeps sending messages, and a brick is deaf while it sends.",
} as const;
type Cause = keyof typeof SIGNS;

const REMEDIES: Readonly<Record<Cause, string>> = {
  bricks: "Switch off or cover every other brick.",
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
  const echoed = heard.filter((bytes) => bytes.includes(sent));
  const mayEcho = echoes ?? transport.kind !== "usb";
  if (heard.length === 0) return mayEcho ? noEcho(transport) : noBrick();

  const hasMore = (bytes: Buffer): boolean =>
    bytes.includes(sent) ? bytes.length > sent.length + STRAY_BYTES : bytes.length > sent.length;
  if (echoed.length > 0 && heard.filter(hasMore).length * 3 < heard.length) return noBrick();
  const echoOf = (bytes: Buffer): Buffer => bytes.subarray(0, sent.length);
  const isEchoDamaged =
    mayEcho && echoed.length === 0 && heard.length > 1 && heard.every((it) => echoOf(it).equals(echoOf(heard[0])));
  return garbled(transport, "The brick's replies are garbled.", isEchoDamaged);
}

export async function garbled(transport: Transport, finding: string, isEchoDamaged: boolean): Promise<NoReplyError> {
  const idle = await listen(transport, IDLE_MS);
  let cause: Cause = isEchoDamaged ? "parity" : "bricks";
  if (idle.length > 0) cause = hasBrickMessage(idle) ? "messages" : "light";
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
