import type { VNode } from "preact";
import { SLOTS } from "../../../../link/slots.js";
import type { Entry } from "../../../studio/project.js";
import type { Connection } from "../../connection.js";
import { Button, Select } from "../../widgets.js";
import { ConnectionCard } from "./connection-card.js";
import { FirmwareCard } from "./firmware-card.js";
import { FleetCard } from "./fleet-card.js";
import { MemoryCard } from "./memory-card.js";
import { type RealBrick, useTower } from "./real-brick.js";
import "./tower.css";

export interface TowerProps {
  readonly brick: RealBrick;
  /** To the real brick's session. */
  readonly connection: Connection;
  /** What the file in view would run. */
  readonly entry: Entry | undefined;
}

/** The tab that connects, diagnoses and loads firmware. */
export function TowerTab({ brick, connection, entry }: TowerProps): VNode {
  const tower = useTower(brick, entry);
  const status = connection.state?.status;
  const props = { brick, tower, status, isBusy: !!(tower.activity ?? status?.activity) };
  return (
    <div class="tower">
      <ConnectionCard {...props} />
      {!status?.isFleet && (brick.offers.usb || brick.offers.serial) && <FirmwareCard {...props} />}
      {status && !status.isFleet && <MemoryCard {...props} />}
      {tower.name && !status?.isFleet && <FleetCard {...props} />}
    </div>
  );
}

/** They stand in the editor's toolbar while the real brick is chosen. */
export function BrickButtons({ brick, connection: { state, send }, entry }: TowerProps): VNode {
  const { slot, activity, progress } = useTower(brick, entry);
  if (!state) {
    return (
      <a class="to-tower" href="#tower">
        {activity
          ? `${activity}…${progress === undefined ? "" : ` ${Math.floor(100 * progress)}%`}`
          : "Connect a brick"}
      </a>
    );
  }
  if (state.status.isFleet)
    return (
      <a class="to-tower" href="#lot">
        Guide the fleet
      </a>
    );
  const disabled = !entry || !!state.status.activity;
  const selected = state.brick.slot ? `as selected (${state.brick.slot})` : "as selected";
  return (
    <>
      <Button
        icon="play"
        label="Download and run"
        class="leads"
        disabled={disabled}
        onClick={() => send({ kind: "download", runs: true })}
      />
      <Button label="Download" disabled={disabled} onClick={() => send({ kind: "download" })} />
      <Select
        label="Slot"
        value={slot ?? 0}
        options={[[0, selected], ...SLOTS.map((it): [number, string] => [it, `${it}`])]}
        onChange={(chosen) => brick.setSlot(chosen || undefined)}
      />
    </>
  );
}
