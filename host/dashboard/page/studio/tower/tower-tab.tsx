import type { VNode } from "preact";
import type { Entry } from "../../../studio/project.js";
import type { Connection } from "../../connection.js";
import type { RealBrick } from "./real-brick.js";

export interface TowerProps {
  readonly brick: RealBrick;
  /** To the real brick's session. */
  readonly connection: Connection;
  /** What the file in view would run. */
  readonly entry: Entry | undefined;
}

/** The tab that connects, diagnoses and loads firmware. */
export function TowerTab(_: TowerProps): VNode {
  return <p>Tower</p>;
}

/** They stand in the editor's toolbar while the real brick is chosen. */
export function BrickButtons(_: TowerProps): VNode {
  return <a href="#tower">Connect</a>;
}
