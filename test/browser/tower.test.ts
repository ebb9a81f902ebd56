// The studio with a real brick, through stand-ins for Web Serial and WebUSB that lead to the virtual tower.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { readImage } from "../../compiler/bytecode/program.js";
import { fragmentOf } from "../../host/dashboard/studio/link.js";
import { stampOf } from "../../host/protocol/stamp.js";
import { REFERENCE_GRID } from "../../host/world/lot.js";
import { towerForPage } from "../support/browser-tower.js";
import { rcxc } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { firmwareBytes, sRecords, withSum } from "../support/made-up.js";
import { SMALL_AGV_FILE } from "../support/programs.js";
import { serveStatic, studioInChromium } from "../support/studio.js";

const SPIN = `import { motor, shared, sleep } from "rcxc/robot";
export const laps = shared(0);
console.log("Off we go");
motor("A").forward();
while (true) {
  sleep(100);
  laps.set(laps.get() + 1);
}
`;
const BEEP = 'import { playSound, Sound } from "rcxc/robot";\nplaySound(Sound.Click);\n';
const LOT = {
  "lot.yaml": "version: 1\nrobots:\n  - { program: shuttle.ts }\nrides:\n  - { from: '0,0', to: '3,0' }\n",
  "shuttle.ts": readFileSync(SMALL_AGV_FILE, "utf8"),
};
const WAIT = { timeout: 30_000, interval: 20 };

/** Runs in the page. Chromium gives a hidden tab's timers one turn a second, and at last one a minute. */
function hide() {
  for (const name of ["setTimeout", "setInterval"]) {
    const start = window[name];
    window[name] = (work, ms, ...rest) => start(work, window.isHidden ? 60_000 : ms, ...rest);
  }
}

describe("a real brick", { timeout: 180_000 }, () => {
  const openStudio = studioInChromium();

  async function setUp(finishing, files, { file, ...options }) {
    const tower = towerForPage(finishing, options);
    const prepare = async (context) => {
      await tower.prepare(context);
      await context.addInitScript(hide);
    };
    const server = await serveStatic();
    finishing(() => server.close());
    const bytes = Object.entries(files).map(([path, text]) => [path, new TextEncoder().encode(text)]);
    const tab = await openStudio(finishing, { prepare, url: server.url + fragmentOf("Class 7b", new Map(bytes)) });
    const { page } = tab;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const open = (name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
    const connect = () => press(options.kind === "usb" ? "Connect a USB tower" : "Connect a serial tower");
    await press(file);
    await press("Real brick");
    await open("Tower");
    const moves = () => tower.machine.drives.some(({ kind }) => kind === "forward" || kind === "reverse");
    const inPage = (work) => page.evaluate(work);
    return { ...tab, tower, press, open, connect, moves, inPage };
  }

  /** The command builds meanwhile. */
  async function imageOf(finishing, source, target) {
    const cwd = folderWith({ "a.ts": source });
    await rcxc(["build", "a.ts", "-o", "a.rcx", "--target", target], { cwd, finishing });
    return readImage(readFileSync(join(cwd, "a.rcx")));
  }

  function expectImage({ machine }, slot, { chunks }) {
    // The firmware adds a return to each subroutine.
    const stored = chunks.map(({ kind, number }) => [
      ...machine.memory.chunk(slot - 1, kind, number).bytes.slice(0, kind === "sub" ? -1 : undefined),
    ]);
    expect(stored).toEqual(chunks.map(({ code }) => [...code]));
  }

  test("a serial tower downloads through line errors in a hidden tab, and is unplugged", async ({ onTestFinished }) => {
    const image = imageOf(onTestFinished, SPIN, "rcx2");
    const files = { "spin.ts": SPIN, "wrong.ts": "nothing();\n" };
    const it = await setUp(onTestFinished, files, { file: "spin.ts" });
    const { page, tower, press, open, see, connect, moves, inPage } = it;
    expect([await inPage(() => devices.choices), tower.sentBytes]).toEqual([0, 0]);

    await inPage(() => (devices.isCancelling = true));
    await connect();
    await see("Not sure which port it is?");
    expect(await page.locator(".warning").count()).toBe(0);
    await inPage(() => Object.assign(devices, { isCancelling: false, refusal: "open" }).choices);
    await connect();
    await see("another tab or program may be using it");
    await inPage(() => (devices.refusal = undefined));
    await press("Try again");
    await see("A brick with firmware 0328 is on the serial tower");
    expect(await inPage(() => devices.options)).toMatchObject({ baudRate: 2400, parity: "odd" });

    await open("Write");
    await page.getByLabel("Slot").selectOption("3");
    const errors = ["ParityError", "FramingError", "BreakError", "BufferOverrunError"];
    let count = 0;
    await press("Download and run");
    await page.getByRole("progressbar").waitFor();
    tower.spoil = () => (++count % 40 === 0 ? errors.shift() : undefined);
    await inPage(() => (window.isHidden = true));
    await expect.poll(moves, WAIT).toBe(true);
    await inPage(() => (window.isHidden = false));
    expect(errors).toEqual([]);
    expectImage(tower, 3, await image);
    await see("spin.ts has been started");
    await press("Read lines");
    await page.getByLabel("Console").getByText("Off we go").waitFor();
    await expect.poll(async () => Number(await page.getByLabel("laps").inputValue()), WAIT).toBeGreaterThan(0);

    // The Stop that cannot be sent is owed, and goes out once the tower is back.
    await inPage(() => devices.unplug());
    await see("The tower is unplugged");
    await page.keyboard.press("Escape");
    await pause(500);
    expect(moves()).toBe(true);
    await inPage(() => devices.plugIn());
    await expect.poll(moves, WAIT).toBe(false);
    await see(/back in reach, and is stopped|Stopped, with the motors braked/);

    await open("Brick");
    await press("Run");
    await expect.poll(moves, WAIT).toBe(true);
    await open("Write");
    await press("wrong.ts");
    await expect.poll(moves, WAIT).toBe(false);
    await see("nothing runs until it is mended");
    await press("Download");
    await see("The program does not build");
    expectImage(tower, 3, await image);

    await open("Tower");
    await press("Disconnect");
    await see("Plug the tower into this computer");
    expect([await inPage(() => devices.port.isOpen), it.problems]).toEqual([false, []]);
  });

  test("a USB tower finds silence, then no firmware, loads it and runs a program", async ({ onTestFinished }) => {
    const image = imageOf(onTestFinished, BEEP, "rcx1");
    const it = await setUp(onTestFinished, { "beep.ts": BEEP }, { file: "beep.ts", kind: "usb", firmware: "none" });
    const { page, tower, press, open, see, connect, inPage } = it;
    tower.isSilent = true;
    await connect();
    await see("The tower works, but no brick answers");
    tower.isSilent = false;
    await press("Diagnose");
    await see("Choose a firmware file under Tower");

    const choose = (text) =>
      page
        .getByLabel("Firmware file")
        .setInputFiles({ name: "a.lgo", mimeType: "text/plain", buffer: Buffer.from(text) });
    await choose("Dear all");
    await see("a.lgo: This is not a firmware file");
    await choose(sRecords(firmwareBytes(3000)));
    await see("Every brick in view of the tower will be overwritten");
    await press("Erase and load");
    await page.locator("progress[value]").waitFor();
    const asked = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    await (await asked).dismiss();
    await press("Cancel");
    await see("The brick may have no firmware now");
    // The brick takes an image with this sum for firmware 0309.
    await choose(sRecords(withSum(0xc278, 226)));
    await inPage(() => Object.assign(devices.stalls, { in: 1, out: 1 }));
    await press("Erase and load");
    await see("A brick with firmware 0309 is on the USB tower");
    expect(tower.machine.firmware).toBe("0309");

    // The real tower has no serial number, so the browser forgets it.
    await inPage(() => Object.assign(devices, { keepsPermission: false }).unplug());
    await see("choose it again under Tower");
    await inPage(() => devices.plugIn());
    await connect();
    await see("The tower is plugged in again");
    await press("Diagnose");
    await see("All is well");
    await open("Write");
    await press("Download");
    await see("beep.ts is on the brick");
    expectImage(tower, 1, await image);
    await open("Tower");
    await page.getByLabel("Part").selectOption("1");
    await press("Empty slot 1");
    await see("Slot 1 is empty");
    expect([tower.machine.memory.chunk(0, "task", 0)?.bytes.length ?? 0, it.problems]).toEqual([0, []]);
  });

  test("a guided robot is stopped by a reload, and by a crash at its next crossing", async ({ onTestFinished }) => {
    const image = imageOf(onTestFinished, LOT["shuttle.ts"], "rcx2");
    const it = await setUp(onTestFinished, LOT, { file: "lot.yaml", world: {} });
    const { page, tower, press, open, connect, moves } = it;
    const [robot] = tower.engine.robots;
    const start = { ...robot.pose };
    const { spacing } = REFERENCE_GRID;
    // A download would take longer than all the rest.
    const program = await image;
    tower.engine.bricks[0].store([...program.chunks, stampOf(program)]);
    await connect();
    await press("Go");
    await expect.poll(() => robot.pose.x, WAIT).toBeGreaterThan(0.1 * spacing);
    const dialogs = [];
    page.on("dialog", (dialog) => dialogs.push(dialog.type()) && dialog.accept());
    await page.reload();
    await expect.poll(() => tower.machine.isRunning, WAIT).toBe(false);
    expect([dialogs, moves()]).toEqual([["beforeunload"], false]);

    robot.pose = start;
    await press("Real brick");
    await open("Tower");
    await connect();
    await press("Go");
    // By now an order that was sent ahead would have reached it.
    await expect.poll(() => robot.pose.x, WAIT).toBeGreaterThan(0.5 * spacing);
    const crashed = page.waitForEvent("crash");
    void (await it.context.newCDPSession(page)).send("Page.crash").catch(() => undefined);
    await crashed;
    await expect.poll(moves, WAIT).toBe(false);
    await pause(1000);
    expect([moves(), Math.round(robot.pose.x / spacing)]).toEqual([false, 1]);
  });

  test.for([
    [true, "it has neither Web Serial nor WebUSB"],
    [false, "This page came over plain http"],
  ])("with no device API, in a secure context: %s, the page says so", async ([isSecure, text], { onTestFinished }) => {
    const prepare = (context) =>
      context.addInitScript((value) => {
        for (const api of ["serial", "usb"]) delete Navigator.prototype[api];
        Object.defineProperty(window, "isSecureContext", { value });
      }, isSecure);
    const { page, press, open, see, problems } = await openStudio(onTestFinished, { prepare });
    await press("Real brick");
    await open("Connect a brick");
    await see(text);
    if (isSecure) {
      await page.keyboard.press("Control+Enter");
      await see("is running");
    }
    expect(problems).toEqual([]);
  });
});
