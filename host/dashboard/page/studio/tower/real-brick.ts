import type { Channel } from "../../channel.js";

export interface RealBrick {
  /** It has a state while a brick with firmware is connected. */
  readonly channel: Channel;
}
