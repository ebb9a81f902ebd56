import type { VNode } from "preact";
import type { Check } from "../../../../link/checkup.js";
import { ZADIG_STEP } from "../../../../link/usb-tower.js";
import type { Status } from "../../../protocol.js";
import { DISCONNECTING, LOADING_FIRMWARE } from "../../../studio/tower-view.js";
import { Button, Card, Warning } from "../../widgets.js";
import type { RealBrick, TowerKind, TowerState } from "./real-brick.js";

export interface CardProps {
  readonly brick: RealBrick;
  readonly tower: TowerState;
  /** None while no brick is connected. */
  readonly status: Status | undefined;
  readonly isBusy: boolean;
}

const KINDS = {
  usb: { label: "Connect a USB tower", looks: "It has a USB cable, and no battery.", api: "WebUSB" },
  serial: {
    label: "Connect a serial tower",
    looks: "It has a 9-pin cable, and a 9 V battery.",
    api: "Web Serial",
  },
} as const;
const NOT_LISTED: Readonly<Record<TowerKind, string>> = {
  usb: `Was the tower not in the list? Plug it in with no hub between. ${ZADIG_STEP}`,
  serial: "Not sure which port it is? Unplug the adapter while the list is open, and see which one goes.",
};
const INSECURE =
  "This page came over plain http, where a browser gives it no tower. Open it with https:// instead, or ask whoever runs the server for that.";
const NO_API =
  "This browser cannot reach a tower: it has neither Web Serial nor WebUSB. Open the studio in Chrome or Edge, on a computer or a Chromebook.";

export const needsFirmware = ({ checks }: TowerState): boolean =>
  checks.some(({ name, ok }) => name === "firmware" && !ok);

export function ConnectionCard({ brick, tower, status, isBusy }: CardProps): VNode {
  const { name, activity, checks, notice } = tower;
  if (!brick.offers.usb && !brick.offers.serial) {
    return (
      <Card title="Connect a brick">
        <Warning>{isSecureContext ? NO_API : INSECURE}</Warning>
        <p>You can still write programs here, and run them in simulation: choose Simulated, at the top.</p>
      </Card>
    );
  }
  const isConnected = !!status && !status.towerProblem;
  const isWorking = activity !== undefined && activity !== LOADING_FIRMWARE;
  return (
    <Card title={isConnected ? "Connected" : "Connect a brick"}>
      {isConnected && status.isFleet && (
        <p>
          The bricks in view of {status.port} are taken for a fleet. Go to <a href="#lot">Lot</a>, and press Go, which
          calls the roll first.
        </p>
      )}
      {isConnected && !status.isFleet && (
        <p>
          A brick with firmware {status.firmware} is on {status.port}. Go to <a href="#write">Write</a>, and press
          Download and run.
        </p>
      )}
      {!name && (
        <ol class="steps">
          <li>Plug the tower into this computer.</li>
          <li>Switch the brick on, and put it about 20 cm from the tower, with its dark window facing it.</li>
          <li>Press the button for your tower, and pick it from the browser's list.</li>
        </ol>
      )}
      {checks.length > 0 && <Checks checks={checks} />}
      {isWorking && <p role="status">{activity}…</p>}
      {notice && (notice.isError ? <Warning>{notice.text}</Warning> : <p class="went-well">{notice.text}</p>)}
      {name && (
        <div class="row">
          {!status && (
            <Button
              label="Try again"
              class={needsFirmware(tower) ? "" : "leads"}
              disabled={isBusy}
              onClick={() => brick.connect()}
            />
          )}
          {!status?.isFleet && <Button label="Diagnose" disabled={isBusy} onClick={() => brick.check()} />}
          <Button
            label="Disconnect"
            disabled={activity === LOADING_FIRMWARE || activity === DISCONNECTING}
            onClick={() => brick.disconnect()}
          />
        </div>
      )}
      {!isConnected && !activity && !needsFirmware(tower) && <Choices brick={brick} tower={tower} />}
    </Card>
  );
}

function Choices({ brick, tower }: Pick<CardProps, "brick" | "tower">): VNode {
  return (
    <>
      {tower.name && <p class="hint">If the tower has been unplugged, or this is the wrong one, choose it again:</p>}
      <div class="choices">
        {(["usb", "serial"] as const).map((kind) => (
          <div key={kind}>
            <Button
              label={KINDS[kind].label}
              class={tower.name ? "" : "leads"}
              disabled={!brick.offers[kind]}
              onClick={() => brick.choose(kind)}
            />
            <p class="hint">
              {brick.offers[kind]
                ? KINDS[kind].looks
                : `This browser has no ${KINDS[kind].api}. Use Chrome or Edge on a computer.`}
            </p>
          </div>
        ))}
      </div>
      {tower.dismissed && <p class="hint">{NOT_LISTED[tower.dismissed]}</p>}
    </>
  );
}

function Checks({ checks }: { readonly checks: readonly Check[] }): VNode {
  return (
    <dl class="checks" aria-label="Checks" aria-live="polite">
      {checks.map(({ name, ok, text }, index) => (
        <div key={index}>
          <dt class={ok ? "went-well" : "went-wrong"}>
            {ok ? "✓" : "✗"} {name}
          </dt>
          <dd>{ok ? text[0].toUpperCase() + text.slice(1) : <Warning>{text}</Warning>}</dd>
        </div>
      ))}
    </dl>
  );
}
