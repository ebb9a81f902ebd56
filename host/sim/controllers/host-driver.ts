import { diceFor, type Random } from "../../../common/random.js";
import { degreesOf } from "../../geometry/plane.js";
import type { Layout } from "../../world/layout.js";
import type { LotRobot } from "../../world/robots.js";
import { KINDS, kindOf, type SensorReadings } from "../../world/sensors/kinds.js";
import type { Driver, Engine } from "../engine.js";
import { Transmitter } from "../infrared.js";
import type { Robot } from "../physics/robot.js";
import { Beacon } from "./beacon.js";
import type { Controller, Readings, WheelSpeeds } from "./controller.js";
import { type ControllerCode, failureOf, instantiate } from "./instantiate.js";

/** About as often as a short loop comes round on a brick. */
const PERIOD_MS = 30;
const STILL = { left: 0, right: 0 } as const;

function describe(value: unknown): string {
  if (typeof value === "string") return `'${value}'`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return String(value);
}

/** Stands in for a robot's brick, with a function on the host. */
export class HostDriver implements Driver {
  readonly receivesOwnBytes: boolean = false;
  readonly transmitter: Transmitter;
  hasEnded: boolean = false;
  private readonly robot: Robot;
  private readonly controller: Controller;
  private readonly beacon: Beacon | undefined;
  private readonly random: Random;
  private readonly startMs: number;
  private nextMs: number = 0;

  constructor(
    { robots, seed, nowMs }: Engine,
    number: number,
    private readonly given: LotRobot,
    private readonly code: ControllerCode,
    readonly shared: Record<string, number>,
    infrared: Layout["infrared"],
  ) {
    this.robot = robots[number];
    this.robot.aims = STILL;
    this.random = diceFor(seed, `controller ${number}`);
    this.controller = instantiate(code, this.random);
    this.startMs = nowMs;
    this.beacon = infrared && new Beacon(number, infrared.everyMs, diceFor(seed, `beacon ${number}`), nowMs);
    this.transmitter = this.beacon?.port.transmitter ?? new Transmitter();
  }

  stop(): void {
    this.hasEnded = true;
    this.robot.aims = STILL;
  }

  receive(byte: number, atMs: number): void {
    this.beacon?.port.receive(byte, atMs);
  }

  advanceTo(nowMs: number): void {
    this.beacon?.update(nowMs, this.robot.pose);
    if (nowMs < this.nextMs || this.hasEnded) return;
    this.nextMs = nowMs + PERIOD_MS;
    const { left, right, done } = this.decide(this.readings(nowMs));
    const { speed: top, wheels } = this.given;
    const limited = (speed: number): number => Math.min(Math.max(speed, -top), top);
    this.hasEnded = Boolean(done);
    this.robot.aims = done ? STILL : { left: limited(left), right: limited(right) * wheels.rightShare };
  }

  private decide(readings: Readings): WheelSpeeds {
    try {
      const speeds: Partial<WheelSpeeds> | undefined = this.controller(readings);
      const { left = Number.NaN, right = Number.NaN, done } = speeds ?? {};
      if (done) return { ...STILL, done };
      if (speeds instanceof Promise) {
        speeds.catch(() => undefined);
        throw new Error("it is async, and the simulation cannot wait. Make it a plain function.");
      }
      if (Array.isArray(speeds)) throw new Error("it gave a list. Return { left, right }, in mm/s.");
      if (Number.isFinite(left) && Number.isFinite(right)) return { left, right };
      throw new Error(
        `it gave left ${describe(speeds?.left)} and right ${describe(speeds?.right)}. Return { left, right }, as numbers of mm/s.`,
      );
    } catch (error) {
      throw failureOf(this.code, error, `at ${readings.ms} ms`);
    }
  }

  private readings(nowMs: number): Readings {
    const { senses, pose, body } = this.robot;
    const lists: Record<string, unknown[]> = {};
    for (const { list } of KINDS) lists[list] = [];
    // The sensors are measured in the world file's order, which fixes the order of their random draws.
    for (const sensor of body.mounted) {
      const { list, measure } = kindOf(sensor);
      lists[list].push(measure(sensor, senses, pose));
    }
    const neighbours = this.beacon?.neighbours(nowMs) ?? [];
    const laplacian = { x: 0, y: 0 };
    for (const { positions } of neighbours) {
      laplacian.x += pose.x - positions[0].x;
      laplacian.y += pose.y - positions[0].y;
    }
    return {
      ms: nowMs - this.startMs,
      ...(lists as Record<keyof SensorReadings, never[]>),
      pose: { x: pose.x, y: pose.y, degrees: degreesOf(pose.angle) },
      neighbours,
      laplacian,
      shared: this.shared,
      random: this.random,
    };
  }
}
