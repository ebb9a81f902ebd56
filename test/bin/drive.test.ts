import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Keys } from "../../bin/keys.js";
import { connectThrough } from "../../host/link/connect.js";
import { driveFreely } from "../../host/link/remote-control.js";
import { packageFile } from "../../host/node/disk.js";
import { createEngine } from "../../host/setup/simulator.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { rcxc, startRcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { lacks } from "../support/tools.js";

/** A key as a terminal reports it while it is held. */
function held(name, fromMs, untilMs) {
  const repeats = Array.from({ length: Math.max(0, (untilMs - fromMs - 500) / 30) }, (_, count) => 500 + 30 * count);
  return [0, ...repeats].map((ms) => [fromMs + ms, name]);
}

describe.each(["0309", "0328"])("on firmware %s", (firmware) => {
  /** Gives each change of B and C, with its time. */
  async function drive(presses, { faults, crashMs = Number.POSITIVE_INFINITY } = {}) {
    const engine = createEngine(undefined, firmware, 1, faults);
    const changes = { B: [], C: [] };
    engine.bricks[0].onEvent = ({ output, state }, atMs) => changes[output].push([state, atMs]);
    const keys = new Keys(() => engine.nowMs);
    const brick = await connectThrough(new SimulatedTransport(engine));
    const wish = () => {
      if (engine.nowMs > crashMs) {
        brick.link.transport.close();
        throw new Error("the host has died");
      }
      while (presses[0]?.[0] <= engine.nowMs) keys.press({ name: presses.shift()[1] });
      if (presses.length === 0) keys.end();
      return keys.requestedMove();
    };
    const failure = await driveFreely(brick, { wheels: ["B", "C"], power: 5, nextMove: wish }).catch((error) => error);
    engine.advanceTo(engine.nowMs + 1000);
    return { ...changes, failure };
  }
  const within = (state, fromMs, untilMs) => [state, expect.toSatisfy((ms) => ms >= fromMs && ms <= untilMs)];

  test("a held key drives without a break, and the robot stops when the key does", async () => {
    const { B, C, failure } = await drive([...held("up", 1500, 4000), [6000, "x"]]);
    for (const wheel of [B, C]) expect(wheel).toEqual([within("forward 5", 1500, 1600), within("brake", 4000, 4350)]);
    expect(failure).toBeUndefined();
  });

  test("each key has its move, a tap is short, and any other key stops at once", async () => {
    const { B, C } = await drive([
      [1500, "a"],
      [3000, "right"],
      [3300, "s"],
      [3600, "space"],
      [5000, "w"],
      [5200, "q"],
      [9000, "w"],
    ]);
    const moves = (wheel) => wheel.map(([state]) => state).filter((state) => state !== "brake");
    expect(moves(B)).toEqual(["reverse 5", "forward 5", "reverse 5", "forward 5"]);
    expect(moves(C)).toEqual(["forward 5", "reverse 5", "reverse 5", "forward 5"]);
    expect([B[1], B.at(-3), B.at(-1)]).toEqual([
      within("brake", 2050, 2200),
      within("brake", 3600, 3750),
      within("brake", 5200, 5350),
    ]);
  });

  test.each([
    [{ crashMs: 2000 }, /host has died/],
    [{ faults: ["unplug=2s"] }, /unplugged/],
    [{ faults: ["away=2s"] }, /no brick answers/],
  ])("the robot stops by itself with %j", async (options, message) => {
    const { B, failure } = await drive(held("up", 1500, 4000), options);
    expect(B.at(-1)).toEqual(within("brake", 2000, 2400));
    expect(failure.message).toMatch(message);
  });
});

test.skipIf(lacks("socat"))("when its terminal closes, it brakes the motors and ends with status 0", async () => {
  const [port] = await startRcxc(["brick", "--tcp", "0"]).printed(/tcp:\S+/);
  const link = join(folderWith(), "terminal");
  const terminal = spawn("socat", ["-", `pty,link=${link}`]);
  onTestFinished(() => terminal.kill());
  let shown = "";
  terminal.stdout.on("data", (text) => (shown += text));
  await vi.waitUntil(() => existsSync(link), 30_000);
  const descriptor = openSync(link, constants.O_RDWR | constants.O_NOCTTY);
  const args = [packageFile("bin", "rcxc.js"), "drive", "--port", port];
  const driver = spawn(process.execPath, args, { stdio: [descriptor, descriptor, descriptor] });
  onTestFinished(() => driver.kill());
  const ended = once(driver, "exit");
  closeSync(descriptor);
  await vi.waitUntil(() => shown.includes("standing"), 30_000);
  terminal.stdin.write("w");
  await vi.waitUntil(() => shown.includes("forward"), 30_000);
  terminal.kill();
  expect(await ended).toEqual([0, null]);
  const { stdout } = await rcxc(["watch", "--json", "--port", port]);
  expect(JSON.parse(stdout).outputs).toEqual(["brake", "brake", "brake"]);
});
