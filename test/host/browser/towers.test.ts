// The page's towers, against Web Serial and WebUSB as their specifications have them.
import { setImmediate as turn } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { openRelayed, Relay } from "../../../host/browser/towers/relay.js";
import { chooseSerialTower } from "../../../host/browser/towers/serial-tower.js";
import { follower } from "../../../host/browser/towers/tower.js";
import { chooseUsbTower } from "../../../host/browser/towers/usb-tower.js";
import { deviceApis } from "../../support/device-apis.js";

afterEach(() => vi.unstubAllGlobals());

/** Every wait of the page's is over after one turn of the event loop. */
async function chosen(kind) {
  const sent = [];
  const devices = deviceApis((bytes) => sent.push(...bytes));
  const relay = new Relay((ms) => (ms < 100 ? turn() : turn().then(turn).then(turn).then(turn)));
  relay.tower = await (kind === "usb" ? chooseUsbTower(devices.usb) : chooseSerialTower(devices.serial));
  const isOpen = () => devices.port.isOpen || devices.device.opened;
  return { devices, sent, isOpen, open: () => openRelayed(relay) };
}

async function received(transport, count) {
  const bytes = [];
  while (bytes.length < count) bytes.push(...(await transport.read(1000)));
  return bytes;
}

describe.each(["serial", "usb"])("a %s tower", (kind) => {
  test("loses no byte to a read that has timed out, and is let go while a read is pending", async () => {
    const { devices, sent, isOpen, open } = await chosen(kind);
    for (const round of [1, 2]) {
      const transport = await open();
      expect(await transport.read(1)).toHaveLength(0);
      const bytes = Array.from({ length: 20 }, (_, index) => index + round);
      devices.receive(bytes);
      expect(await received(transport, 20)).toEqual(bytes);
      await transport.write(Uint8Array.of(round));
      await transport.close();
      expect(isOpen()).toBe(false);
    }
    expect(sent).toEqual([1, 2]);
  });

  test("fails as unplugged, and is found again as a new object", async () => {
    const { devices, isOpen, open } = await chosen(kind);
    const transport = await open();
    devices.unplug();
    await expect(transport.read(1000)).rejects.toMatchObject({ problem: "unplugged" });
    await expect(transport.write(Uint8Array.of(1))).rejects.toMatchObject({ problem: "unplugged" });
    await transport.close();
    await expect(open()).rejects.toMatchObject({ problem: "unplugged" });
    devices.plugIn();
    await open();
    expect([isOpen(), devices.choices]).toEqual([true, 1]);
  });

  test("takes no more frames behind one that hangs, and can be opened again", async () => {
    const { devices, sent, open } = await chosen(kind);
    const transport = await open();
    devices.isHanging = true;
    await transport.write(Uint8Array.of(1));
    await expect(transport.write(Uint8Array.of(2))).rejects.toThrow(/Nothing can be sent/);
    await transport.close();
    devices.isHanging = false;
    await (await open()).write(Uint8Array.of(3));
    expect(sent).toEqual([3]);
  });
});

test("no number of line errors ends a serial port, but errors of the system's do", async () => {
  const { devices, open } = await chosen("serial");
  const transport = await open();
  for (const name of ["ParityError", "FramingError", "BreakError", "BufferOverrunError"])
    for (let count = 0; count < 30; count++) devices.receive(name);
  devices.receive("UnknownError");
  devices.receive([7]);
  expect(await received(transport, 1)).toEqual([7]);
  for (let count = 0; count < 30; count++) devices.receive("UnknownError");
  await expect(transport.read(1000)).rejects.toMatchObject({ problem: "unplugged" });
});

test("the USB tower is reset and flushed, has one read pending, and gets past stalls", async () => {
  const { devices, sent, open } = await chosen("usb");
  const transport = await open();
  expect(devices.controls.join(" ")).toBe("4,0 3,3");
  Object.assign(devices.stalls, { in: 2, out: 1 });
  devices.receive([1, 2]);
  await transport.write(Uint8Array.of(9));
  expect([await received(transport, 2), sent, devices.device.pendingReads]).toEqual([[1, 2], [9], 1]);
});

test.each([
  ["usb", "Windows NT", { refusal: "open" }, /Zadig/],
  ["usb", "Windows NT", { refusal: "claim" }, /another tab.*Zadig/s],
  ["usb", "X11; Linux", { refusal: "open" }, /udev/],
  ["usb", "X11; Linux", { refusal: "claim" }, /another tab.*modprobe -r legousbtower/s],
  ["usb", "X11; CrOS", { refusal: "claim" }, /another tab.*try again\.$/],
  ["usb", "X11; CrOS", { isHanging: true }, /does not answer\. Unplug it/],
  ["serial", "X11; Linux", { refusal: "open" }, /another tab.*dialout/s],
  ["serial", "Macintosh", { refusal: "open" }, /another tab.*try again\.$/],
])("a %s tower on %s with %o gets its next step, and is let go", async (kind, userAgent, fault, message) => {
  vi.stubGlobal("navigator", { userAgent });
  const { devices, isOpen, open } = await chosen(kind);
  Object.assign(devices, fault);
  await expect(open()).rejects.toThrow(message);
  expect(isOpen()).toBe(false);
});

test("a like device that was there all along is not taken for the one that has gone", async () => {
  let present = ["mine", "other"];
  const find = follower("mine", async () => present, Boolean);
  expect(await find()).toBe("mine");
  present = ["other"];
  expect(await find()).toBeUndefined();
  present = ["other", "mine again"];
  expect(await find()).toBe("mine again");
});
