// What stands beside a replay's map.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countUntil, type Frame, type ReplayLine } from "../../replay/replay.js";
import { Outputs } from "../brick/brick-face.js";
import { Card, Check } from "../widgets.js";

/** So many events are listed before the present, and so many after it. */
const LISTED = 100;

interface Moment {
  readonly lines: readonly ReplayLine[];
  readonly nowMs: number;
}

export function BrickReadings(props: Moment & { readonly frame?: Frame; readonly focus: number }): VNode | null {
  const { lines, nowMs, frame, focus } = props;
  const changes = useMemo(() => {
    const own = lines.filter(({ robot = 1 }) => robot === focus + 1);
    return ["A", "B", "C"].map((name) => own.filter(({ motor }) => motor?.output === name));
  }, [lines, focus]);
  // A log that has been thinned no longer tells what the other robots' motors do.
  const thinnedMs = useMemo(() => lines.find(({ kind }) => kind === "thinned")?.atMs ?? Infinity, [lines]);
  const knowsOutputs = changes.some((all) => all.length > 0) && (focus === 0 || nowMs < thinnedMs);
  const values = frame?.values?.at(focus) ?? [];
  if (!knowsOutputs && values.length === 0) return null;
  return (
    <Card title={(frame?.robots?.length ?? 1) > 1 ? `Robot ${focus + 1}` : "Brick"}>
      {knowsOutputs && (
        <Outputs outputs={changes.map((all) => all[countUntil(all, nowMs) - 1]?.motor?.state ?? "brake")} />
      )}
      <dl class="readings">
        {values.map((value, input) => (
          <div key={input}>
            <dt>Input {input + 1}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

export function EventList({ lines: all, nowMs, onSeek }: Moment & { onSeek(atMs: number): void }): VNode {
  const others = useMemo(() => all.filter(({ motor }) => !motor), [all]);
  const [showsMotors, setShowsMotors] = useState(true);
  const lines = showsMotors ? all : others;
  const past = countUntil(lines, nowMs);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { current } = list;
    const top = current?.querySelector<HTMLElement>(".to-come")?.offsetTop ?? current?.scrollHeight ?? 0;
    current?.scrollTo(0, top - 0.7 * current.clientHeight);
  }, [past, lines]);
  const first = Math.max(0, past - LISTED);
  const rows = useMemo(
    () =>
      lines.slice(first, past + LISTED).map(({ atMs, speaker, words }, index) => (
        <button
          type="button"
          key={first + index}
          class={`line said-by-${speaker.split(" ")[0]} ${first + index < past ? "" : "to-come"}`}
          onClick={() => onSeek(atMs)}
        >
          <time>{(atMs / 1000).toFixed(2)} s</time> <b>{speaker}</b> <span>{words}</span>
        </button>
      )),
    [lines, past],
  );
  const filter = others.length < all.length && <Check label="Motors" isOn={showsMotors} onChange={setShowsMotors} />;
  return (
    <Card title="Events" class="grows" aside={filter}>
      <div class="scrolls" ref={list}>
        {lines.length === 0 && <p class="hint">The log has no events.</p>}
        {rows}
      </div>
    </Card>
  );
}
