// Choosing and opening a tower. Every way to a real port is replaced here.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { connect } from "../../../host/index.js";
import { createEngine } from "../../../host/sim/simulate.js";
import { programOf, randomBytes, storedCode } from "../../support/made-up.js";
import { legousbtower, usbDevice } from "../../support/usb-stand-ins.js";

const NODE = "/dev/usb/legousbtower0";
const machine = vi.hoisted(() => ({}));

vi.mock("node:fs/promises", () => ({
  async stat(path) {
    if (!(path in machine.files)) throw Object.assign(new Error("ENOENT"), { code: "ENOENT" });
    return { isCharacterDevice: () => machine.files[path] !== "ordinary" };
  },
  open: (path, flags) => machine.files[path].open(flags),
  readdir: async () => ["null", "ttyUSB3"],
}));
vi.mock("usb", () => ({ usb: { getDevices: async () => machine.devices } }));
vi.mock("serialport", () => ({
  SerialPort: class {
    static list = async () => machine.serialPorts();
    constructor({ path }) {
      machine.opened.push(path);
    }
    open = (done) => done(new Error(machine.serialError));
  },
}));

beforeEach(async () => {
  Object.assign(machine, { files: {}, devices: [], serialPorts: () => [], opened: [] });
  vi.stubEnv("RCX_PORT", "");
  await Promise.all([import("usb"), import("serialport")]);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function onFakeClock(job) {
  let isDone = false;
  const result = job().finally(() => (isDone = true));
  result.catch(() => undefined);
  while (!isDone) await vi.advanceTimersByTimeAsync(200);
  return result;
}

const usbEngine = (...faults) => createEngine(undefined, "0328", 1, ["no-echo", "clipped-header", ...faults]);
const failureOf = (options) => onFakeClock(() => connect(options)).catch((error) => error);
const onPlatform = (platform) => vi.spyOn(process, "platform", "get").mockReturnValue(platform);

function plugDriver(engine, options) {
  const driver = legousbtower(engine, options);
  machine.files[NODE] = driver;
  return () => driver.isOpen;
}
function plugDevice(engine, options) {
  const device = usbDevice(engine, options);
  machine.devices = [{ vendorId: 0x0694, productId: 2 }, device];
  return () => device.opened || device.claimed;
}

describe.each([
  ["the Linux driver", plugDriver, {}],
  ["a Linux driver whose reads time out", plugDriver, { ignoresNonBlocking: true }],
  ["the usb package", plugDevice, {}],
  [
    "the usb package, where the system has configured the tower",
    plugDevice,
    { configuration: { configurationValue: 1 } },
  ],
  ["a usb package whose reads never time out", plugDevice, { neverTimesOut: true }],
])("through %s", (_, plug, options) => {
  test("the USB tower is found with no port named, takes a download with no retry and a message, and is let go", async () => {
    const engine = usbEngine();
    const isHeld = plug(engine, options);
    const code = randomBytes(450);
    await onFakeClock(async () => {
      const brick = await connect();
      await brick.download(programOf(code));
      await brick.sendMessage(9);
      expect(brick.link.wire.failures).toBe(0);
      await brick.close();
    });
    expect(storedCode(engine.bricks[0].machine)).toEqual(code);
    expect(engine.bricks[0].machine.message).toBe(9);
    expect([isHeld(), machine.opened]).toEqual([false, []]);
  });

  test("silence means no brick, since this tower has no echo", async () => {
    const isHeld = plug(usbEngine("off=0s"), options);
    expect(await failureOf({ port: "usb" })).toMatchObject({ problem: "noBrick" });
    expect(isHeld()).toBe(false);
  });

  test("unplugging is named", async () => {
    plug(usbEngine("unplug=2s"), options);
    const downloading = onFakeClock(async () => (await connect()).download(programOf(randomBytes(450))));
    await expect(downloading).rejects.toMatchObject({ problem: "unplugged" });
  });
});

test("the device is reset and flushed, and usb:short sets its range", async () => {
  plugDevice(usbEngine());
  await onFakeClock(async () => (await connect({ port: "usb:short" })).close());
  expect(machine.devices[1].controls).toEqual([
    [4, 0],
    [2, 0x0102],
    [3, 3],
  ]);
});

test("the driver's tower says when it is in use, and cannot set its range", async () => {
  plugDriver(usbEngine());
  await onFakeClock(() => connect({ port: `usb:${NODE}` }));
  expect(await failureOf()).toMatchObject({ problem: "portBusy" });
  expect((await failureOf({ port: "usb:short" })).message).toMatch(/cannot set the USB tower's range/);
});

test("with no permission, the driver's tower gives the udev rule", async () => {
  machine.files[NODE] = { open: () => Promise.reject(Object.assign(new Error("EACCES"), { code: "EACCES" })) };
  expect(await failureOf()).toMatchObject({
    problem: "noPermission",
    message: expect.stringMatching(/udev.*legousbtower/s),
  });
});

test.each([
  ["linux", "open error: permission denied (errno 13)", "noPermission", /udev.*idVendor}=="0694"/s],
  ["win32", "open error: incompatible driver is installed for this device", "noPermission", /WinUSB.*Zadig/],
  ["darwin", "open error: device is busy", "portBusy", /another program/],
])("on %s, '%s' is explained", async (platform, openError, problem, message) => {
  onPlatform(platform);
  plugDevice(usbEngine(), { openError });
  expect(await failureOf()).toMatchObject({ problem, message: expect.stringMatching(message) });
});

test("an ordinary file is not written to", async () => {
  machine.files["notes.txt"] = "ordinary";
  expect((await failureOf({ port: "usb:notes.txt" })).message).toMatch(/it is not a device/);
});

test.each([
  [
    () => [{ path: "/dev/ttyS0" }, { path: "COM7", vendorId: "0403", manufacturer: "FTDI" }],
    /\n {2}COM7 \(FTDI\)\n {2}\/dev\/ttyS0$/,
  ],
  [() => Promise.reject(new Error("spawn udevadm ENOENT")), /found are:\n {2}\/dev\/ttyUSB3$/],
  [() => [], /No serial port was found/],
])(
  "with no port named and no USB tower, the serial ports are listed and none is opened: %#",
  async (serialPorts, message) => {
    machine.serialPorts = serialPorts;
    expect(await failureOf()).toMatchObject({ problem: "noPort", message: expect.stringMatching(message) });
    expect(machine.opened).toEqual([]);
  },
);

test.each([
  ["Error: No such file or directory, cannot open COM9", "noPort", /there is no such port/],
  ["Error: Permission denied, cannot open COM9", "noPermission", /dialout/],
  ["Error Resource temporarily unavailable Cannot lock port", "portBusy", /another program/],
  ["Opening COM9: Access denied", "portBusy", /another program/],
])("RCX_PORT comes before the USB tower, and '%s' is explained", async (serialError, problem, message) => {
  plugDriver(usbEngine());
  vi.stubEnv("RCX_PORT", "COM9");
  machine.serialError = serialError;
  expect(await failureOf()).toMatchObject({ problem, message: expect.stringMatching(message) });
  expect(machine.opened).toEqual(["COM9"]);
});
