import { useLayoutEffect, useState } from "preact/hooks";
import type { FirmwareImage } from "../../../../protocol/firmware-file.js";
import type { Entry } from "../../../studio/project.js";
import type { TowerView } from "../../../studio/tower-view.js";
import type { Channel } from "../../channel.js";

export type TowerKind = "usb" | "serial";

export interface TowerState extends TowerView {
  /** Of the tower that is chosen, if any. */
  readonly name?: string;
  /** The browser's list of these was closed with nothing chosen. */
  readonly dismissed?: TowerKind;
  /** Where downloads go. By default it is the slot that is selected on the brick. */
  readonly slot?: number;
}

export interface RealBrick {
  /** It has a state while a brick with firmware, or a fleet, is connected. */
  readonly channel: Channel;
  /** Whether this browser has the API for each kind. */
  readonly offers: Readonly<Record<TowerKind, boolean>>;
  readonly tower: TowerState;
  /** Hears of every change of `tower`. Gives what ends that. */
  subscribe(listener: () => void): () => void;
  /** Says what the file in view would run. Another entry stops what the last one has set going. */
  show(entry: Entry | undefined): void;
  setSlot(slot: number | undefined): void;
  /** Shows the browser's list of devices, so it must be called from a click. Then it connects. */
  choose(kind: TowerKind): Promise<void>;
  connect(): Promise<void>;
  /** Downloads the AGV of that robot of the lot in view, counted from 1, to the one brick that answers. */
  number(robot: number): Promise<void>;
  /** Takes all the bricks in view for the numbered robots of the lot in view. */
  connectFleet(): Promise<void>;
  check(): Promise<void>;
  loadFirmware(image: FirmwareImage): Promise<void>;
  /** With no slot, it is the datalog that is emptied. */
  empty(slot: number | undefined): Promise<void>;
  cancel(): Promise<void>;
  disconnect(): Promise<void>;
}

/** Keeps the brick's session on `entry`, and the component on the tower's state. */
export function useTower(brick: RealBrick, entry: Entry | undefined): TowerState {
  const [, redraw] = useState({});
  useLayoutEffect(() => brick.subscribe(() => redraw({})), [brick]);
  // Before any click on what is drawn for this entry.
  useLayoutEffect(() => brick.show(entry), [brick, entry]);
  return brick.tower;
}
