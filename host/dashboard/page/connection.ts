// The page's connection to rcxc: the state comes in, and commands go out in order.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Command } from "../commands.js";
import type { State } from "../protocol.js";
import type { Channel, News } from "./channel.js";

/** Resolves to whether the command was carried out. The status line shows a refusal, so the caller need not. */
export type Send = (command: Command) => Promise<boolean>;

export interface TabProps {
  readonly state: State;
  readonly send: Send;
}

export interface Connection extends News {
  /** Why the last command was refused, until there has been time to read it. */
  readonly refusal: string | undefined;
  readonly send: Send;
}

/** It is dispatched on the window, to stop what runs in the page itself. */
export const STOP_EVENT = "stop";
/** These commands skip the queue. */
const URGENT: readonly Command["kind"][] = ["stop", "drive"];
const AFTER_REFUSAL_MS = 1000;
const READING = { leastMs: 5000, msALetter: 60 } as const;

export function useConnection(channel: Channel): Connection {
  const [news, setNews] = useState<News>({ isConnected: true });
  const [refusal, setRefusal] = useState<{ readonly text: string }>();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const refusedMs = useRef(-AFTER_REFUSAL_MS);
  const stops = useRef(0);

  useEffect(() => channel.follow(setNews), [channel]);

  useEffect(() => {
    if (!refusal) return undefined;
    const timer = setTimeout(() => setRefusal(undefined), READING.leastMs + READING.msALetter * refusal.text.length);
    return () => clearTimeout(timer);
  }, [refusal]);

  const send = useCallback(
    (command: Command): Promise<boolean> => {
      const post = async (): Promise<boolean> => {
        const problem = await channel.post(command);
        // A refused press of the drive pad is let go at once, and must stay readable.
        if (problem === undefined) {
          if (command.kind !== "drive" || command.move) setRefusal(undefined);
          return true;
        }
        setRefusal({ text: problem });
        refusedMs.current = performance.now();
        return false;
      };
      if (URGENT.includes(command.kind)) {
        // Counting the stops cancels the commands that were queued before this one.
        if (command.kind === "stop") {
          stops.current++;
          dispatchEvent(new Event(STOP_EVENT));
        }
        return post();
      }
      // A click on Go also commits the field that it leaves. If that is refused, the robot must not set out.
      const followsRefusal = (): boolean =>
        command.kind === "go" && performance.now() - refusedMs.current < AFTER_REFUSAL_MS;
      const stopsBefore = stops.current;
      const sent = queue.current.then(() => stops.current === stopsBefore && !followsRefusal() && post());
      queue.current = sent;
      return sent;
    },
    [channel],
  );

  return { ...news, refusal: refusal?.text, send };
}
