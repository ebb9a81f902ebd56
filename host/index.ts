export { type Brick, type ConnectOptions, connect, type DownloadOptions, type StartOptions } from "./link/brick.js";
export type { Progress } from "./link/download.js";
export type { Firmware } from "./link/frame.js";
export { type NavigateOptions, navigate, type Trip, type TripEvent } from "./navigator/navigate.js";
export type { World } from "./planning/lot.js";
export { type SimulateOptions, type Simulation, simulate } from "./sim/simulate.js";
