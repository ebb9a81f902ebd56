// `rcxc replay`: plays a log, all within the page.
import type { RenderableProps, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { frameAt, type Replay, type ReplayedRun } from "../../replay/replay.js";
import { SPEEDS } from "../header.js";
import { FleetList } from "../lot/fleet-list.js";
import { RideRows } from "../lot/ride-rows.js";
import { Button, Card, Select, seconds, Warning } from "../widgets.js";
import { BrickReadings, EventList } from "./panels.js";
import { fleetAt, ReplayMap } from "./replay-map.js";

/** A tab that was hidden goes on from where it was. */
const LONGEST_STEP_MS = 250;

/** The children go in the header. */
export function ReplayPage({ replay, children }: RenderableProps<{ readonly replay: Replay }>): VNode {
  const { file, isSimulated, seed, notes, runs } = replay;
  const [wanted, setWanted] = useState(runs.length - 1);
  const number = Math.min(wanted, runs.length - 1);
  const origin = isSimulated
    ? `simulated${seed === undefined ? "" : `, seed ${seed}`}`
    : runs[number].shift
      ? "real robots"
      : "a real robot";
  return (
    <div class="app replay">
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" />
          rcxc
        </h1>
        <p class="status">
          Replay of {file} ({origin})
        </p>
        {runs.length > 1 && (
          <Select label="Run" value={number} options={runs.map((_, it) => [it, `${it + 1}`])} onChange={setWanted} />
        )}
        {children}
      </header>
      {notes.length > 0 && (
        <div class="bar" role="status">
          {notes.map((note) => (
            <Warning key={note}>{note}</Warning>
          ))}
        </div>
      )}
      <Player key={`${file} ${number}`} run={runs[number]} />
    </div>
  );
}

function Player({ run }: { readonly run: ReplayedRun }): VNode {
  const { lot, frames, endMs } = run;
  const [timeMs, setTimeMs] = useState(0);
  const [wantsPlay, setWantsPlay] = useState(true);
  const [speed, setSpeed] = useState(1);
  const [focus, setFocus] = useState(0);
  const nowMs = Math.min(timeMs, endMs);
  const isPlaying = wantsPlay && nowMs < endMs;
  useEffect(() => {
    if (!isPlaying) return undefined;
    let lastMs: number | undefined;
    const advance = (clockMs: number): void => {
      const stepMs = Math.min(clockMs - (lastMs ?? clockMs), LONGEST_STEP_MS);
      lastMs = clockMs;
      setTimeMs((before) => before + speed * stepMs);
      request = requestAnimationFrame(advance);
    };
    let request = requestAnimationFrame(advance);
    return () => cancelAnimationFrame(request);
  }, [isPlaying, speed]);

  const seek = (atMs: number): void => {
    setWantsPlay(false);
    setTimeMs(atMs);
  };
  const toggle = (): void => {
    if (nowMs >= endMs) setTimeMs(0);
    setWantsPlay(!isPlaying);
  };
  const frame = frameAt(frames, nowMs);
  const robots = frame?.robots ?? [];
  const shift = fleetAt(run, frame, nowMs, focus);
  return (
    <>
      <div class="bar">
        <Button
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          class="pause"
          onClick={toggle}
        />
        <input
          type="range"
          class="time"
          aria-label="Time"
          aria-valuetext={seconds(nowMs)}
          min={0}
          max={Math.ceil(endMs / 100)}
          value={Math.ceil(nowMs / 100)}
          onInput={({ currentTarget }) => seek(100 * currentTarget.valueAsNumber)}
        />
        <span class="clock">
          {seconds(nowMs)} of {seconds(endMs)}
        </span>
        {robots.length > 1 && (
          <Select
            label="Look at"
            value={focus}
            options={robots.map((_, it) => [it, `#${it + 1}`])}
            onChange={setFocus}
          />
        )}
        <Select label="Speed" value={speed} options={SPEEDS.map((it) => [it, `${it}×`])} onChange={setSpeed} />
      </div>
      <main class={lot ? "lot-tab" : "only-events"}>
        {lot && (
          <section class="card stage" aria-label="The world">
            <ReplayMap
              {...{ run, lot, frame, nowMs, focus, shift }}
              onRobot={robots.length > 1 ? setFocus : undefined}
            />
          </section>
        )}
        <aside>
          {shift && <FleetList {...shift} onLook={setFocus} />}
          {shift && shift.rides.length > 0 && (
            <Card title="Rides">
              <div class="rides">
                <RideRows rides={shift.rides} isFleet />
              </div>
            </Card>
          )}
          <BrickReadings lines={run.lines} {...{ frame, nowMs, focus }} />
          <EventList lines={run.lines} nowMs={nowMs} onSeek={seek} />
        </aside>
      </main>
    </>
  );
}
