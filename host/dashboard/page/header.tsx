// What stays in view on every tab.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { SimulationView, Status } from "../protocol.js";
import { type StatusText, statusTextOf } from "../status-text.js";
import type { Connection, Send } from "./connection.js";
import { Button, Icon, Select, seconds, Warning } from "./widgets.js";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100] as const;
/** A link is poor if less than this share of the attempts is answered. */
const POOR_BELOW = 0.9;
const DISCONNECTED = "rcxc does not answer, so what you see is old. Start it again.";

function linkText({ link: { answered, attempts, isLost } }: Status): [text: string, isBad: boolean] {
  if (isLost) return ["lost", true];
  if (attempts === 0) return ["idle", false];
  return answered < POOR_BELOW * attempts ? [`poor, ${answered} of ${attempts}`, true] : ["good", false];
}

function reading(name: string, text: string, isBad?: boolean): VNode {
  return (
    <div class={isBad ? "bad" : ""}>
      <dt>{name}</dt>
      <dd>
        {isBad && <Icon name="warning" />}
        {text}
      </dd>
    </div>
  );
}

/** A fleet's bricks cannot be asked for their batteries, and its list says which of them answer. */
function Readings({ status, namesBrick }: { readonly status: Status; readonly namesBrick: boolean }): VNode {
  const { isFleet } = status;
  const volts = status.millivolts === undefined ? "unknown" : `${(status.millivolts / 1000).toFixed(1)} V`;
  return (
    <dl class="readings">
      {namesBrick &&
        reading(`${status.port ? "Real brick" : "Brick"}${isFleet ? "s" : ""}`, status.port ?? "simulated")}
      {!isFleet && reading("Link", ...linkText(status))}
      {!isFleet && reading("Battery", status.isBatteryLow ? `${volts}, low` : volts, status.isBatteryLow)}
    </dl>
  );
}

interface HeaderProps extends Pick<Connection, "state" | "send"> {
  readonly brickChoice?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Header({ state, send, brickChoice, children }: HeaderProps): VNode {
  const status = state?.status;
  const header = useRef<HTMLElement>(null);
  // On a narrow screen the status line sticks right under the header, whose rows wrap.
  useEffect(() => {
    const sizes = new ResizeObserver(() => {
      document.documentElement.style.setProperty("--header-height", `${header.current?.offsetHeight}px`);
    });
    if (header.current) sizes.observe(header.current);
    return () => sizes.disconnect();
  }, []);
  return (
    <header class="top" ref={header}>
      <h1>
        <img src="icon.svg" alt="" />
        rcxc
      </h1>
      {children}
      {status && (!brickChoice || status.port) && <Readings status={status} namesBrick={!brickChoice} />}
      {brickChoice}
      <div class="go-and-stop">
        {status?.canNavigate && (
          <Button
            icon="play"
            label="Go"
            class="big go"
            aria-disabled={!!status.activity}
            onClick={() => status.activity || send({ kind: "go" })}
          />
        )}
        <button type="button" class="big stop" aria-keyshortcuts="Escape" onClick={() => send({ kind: "stop" })}>
          <Icon name="stop" />
          {status?.isFleet || (state?.simulation?.robots.length ?? 1) > 1 ? "Stop all" : "Stop"} <kbd>Esc</kbd>
        </button>
      </div>
    </header>
  );
}

export function StatusLine({
  state,
  isConnected,
  refusal,
  override,
}: Connection & { readonly override?: StatusText }): VNode {
  const { activity, progress } = state?.status ?? {};
  const known: StatusText = override ?? (state ? statusTextOf(state) : {});
  const { text, problem }: StatusText = isConnected ? known : { problem: DISCONNECTED };
  return (
    <div class="status" role="status">
      {text && <p>{text}</p>}
      {problem && <Warning>{problem}</Warning>}
      {isConnected && progress !== undefined && <progress value={progress} aria-label={activity} />}
      {isConnected && refusal && <Warning>{refusal}</Warning>}
    </div>
  );
}

type SimulationProps = { readonly simulation: SimulationView; readonly send: Send };

export function SimulationControls({ simulation, send }: SimulationProps): VNode {
  const { isPaused, speed, nowMs, robots, focus } = simulation;
  return (
    <fieldset class="row" aria-label="Simulation">
      {robots.length > 1 && (
        <Select
          label="Look at"
          value={focus}
          options={robots.map((_, robot) => [robot, `#${robot + 1}`])}
          onChange={(robot) => send({ kind: "lookAt", robot })}
        />
      )}
      <span class="clock">
        {isPaused && "Paused at "}
        {isPaused ? `${(nowMs / 1000).toFixed(3)} s` : seconds(nowMs)}
      </span>
      <Button
        icon={isPaused ? "play" : "pause"}
        label={isPaused ? "Resume" : "Pause"}
        class="pause"
        onClick={() => send({ kind: "pause", isPaused: !isPaused })}
      />
      <Button icon="restart" label="Restart" onClick={() => send({ kind: "restart" })} />
      <Select
        label="Speed"
        value={speed}
        options={SPEEDS.map((it): [number, string] => [it, `${it}×`])}
        onChange={(chosen) => send({ kind: "setSpeed", speed: chosen })}
      />
    </fieldset>
  );
}
