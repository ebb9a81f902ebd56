// Choosing and opening a tower. Every way to a real port is replaced here.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { connect } from "../../../host/index.js";
import { openPort } from "../../../host/node/towers/ports.js";
import { createEngine } from "../../../host/setup/simulator.js";
import { programOf, randomBytes, storedCode } from "../../support/made-up.js";
import { legousbtower, usbDevice } from "../../support/usb-stand-ins.js";

const NODE = "/dev/usb/legousbtower2";
const machine = vi.hoisted(() => ({}));

vi.mock("node:fs/promises", () => ({
  async stat(path) {
    if (!(path in machine.files)) throw Object.assign(new Error("ENOENT"), { code: "ENOENT" });
    return { isCharacterDevice: () => machine.files[path] !== "ordinary" };
  },
  open: (path, flags) => machine.files[path].open(flags),
  async readdir(folder) {
    const paths = ["/dev/null", "/dev/ttyUSB3", "/dev/usb/hiddev0", ...Object.keys(machine.files)];
    const below = paths.filter((path) => path.startsWith(`${folder}/`));
    return [...new Set(below.map((path) => path.slice(folder.length + 1).split("/")[0]))];
  },
  realpath: async (path) => path,
  readlink: async (path) => machine.files[path],
  readFile: async (path) => Buffer.from(machine.files[path]),
}));
vi.mock("node:child_process", () => ({
  execFile: (tool, args, _, done) => done(null, machine.outputs[[tool, ...args].join(" ")] ?? ""),
}));
vi.mock("usb", () => ({ usb: { getDevices: async () => machine.devices } }));
vi.mock("serialport/dist/serialport.js", () => ({
  SerialPort: class {
    static list = async () => machine.serialPorts();
    constructor({ path }) {
      machine.opened.push(path);
    }
    open = (done) => done(machine.serialError ? new Error(machine.serialError) : null);
    set(lines, done) {
      machine.lines = lines;
      done(new Error("Error: Inappropriate ioctl for device, cannot get low latency"));
    }
    on = () => this;
  },
}));

beforeEach(async () => {
  Object.assign(machine, { files: {}, devices: [], serialPorts: () => [], opened: [], outputs: {}, serialError: "" });
  vi.stubEnv("RCX_PORT", "");
  await Promise.all([import("usb"), import("serialport/dist/serialport.js")]);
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

test.each([
  ["transferIn", "Stall"],
  ["transferIn", "Fault"],
  ["transferIn", "Unknown(31)"],
  ["transferOut", "Stall"],
  ["transferOut", "Fault"],
  ["controlTransferIn", "Stall"],
])("a %s that now and then fails with %s is repeated, and nothing is lost", async (method, fault) => {
  const engine = usbEngine();
  plugDevice(engine, { faultOf: (called, count) => (called === method && count % 2 === 1 ? fault : undefined) });
  await onFakeClock(async () => {
    const brick = await connect();
    await brick.sendMessage(9);
    expect(brick.link.wire.failures).toBe(0);
    await brick.close();
  });
  expect(engine.bricks[0].machine.message).toBe(9);
});

test.each(["transferIn", "transferOut"])("a %s that always fails is not blamed on the brick", async (method) => {
  const isHeld = plugDevice(usbEngine(), { faultOf: (called) => (called === method ? "Fault" : undefined) });
  expect((await failureOf()).message).toContain(`keeps failing with "${method} error: Fault"`);
  expect(isHeld()).toBe(false);
});

test.each([
  [["/dev/usb/legousbtower0"], 0],
  [["/dev/legousbtower1"], 0],
  [["/dev/usb/legousbtower10", "/dev/usb/legousbtower9"], 1],
])("the driver's tower is found at any number, and the lowest is taken: %j", async (nodes, chosen) => {
  for (const node of nodes) machine.files[node] = legousbtower(usbEngine());
  expect((await openPort()).name).toBe(nodes[chosen]);
});

test.each([
  ["win32", /no LEGO USB tower was found.*Zadig.*such as COM3/],
  ["darwin", /was found\. No serial port.*such as \/dev\/cu\./],
  ["linux", /was found\. No serial port.*such as \/dev\/ttyUSB0/],
])("with no tower on %s, the next step is that system's", async (platform, message) => {
  onPlatform(platform);
  expect((await failureOf()).message).toMatch(message);
});

test("a serial port keeps its low latency, and opens though it has no such flag", async () => {
  expect((await openPort("/dev/ttyUSB3")).kind).toBe("serial");
  expect(machine.lines).toEqual({ rts: true, dtr: true, lowLatency: true });
});

function runProcess(pid, words, device, details = "pos:\t0\n") {
  machine.files[`/proc/${pid}/cmdline`] = `${words.join("\0")}\0`;
  machine.files[`/proc/${pid}/fd/5`] = device;
  machine.files[`/proc/${pid}/fdinfo/5`] = details;
}

test("on Linux, a busy port names the process that has locked it, or else one that has it open", async () => {
  onPlatform("linux");
  machine.serialError = "Error Resource temporarily unavailable Cannot lock port";
  runProcess(7, ["/usr/bin/socat", "pty"], "/dev/pts/4");
  runProcess(8, ["node", "/usr/bin/rcxc", "watch"], "/dev/pts/4", "pos:\t0\nlock:\t1: FLOCK ADVISORY WRITE 8\n");
  runProcess(9, ["/usr/bin/nqc", "-d"], NODE);
  expect((await failureOf({ port: "/dev/pts/4" })).message).toMatch(/process 8 \(rcxc watch\).*kill -INT 8/);
  plugDriver(usbEngine());
  await openPort();
  expect((await failureOf()).message).toMatch(/process 9 \(nqc\) is using it/);
});

test("on macOS, a busy port names the process that has it by either name", async () => {
  onPlatform("darwin");
  machine.serialError = "Error: Resource busy, cannot open /dev/cu.a";
  machine.outputs["lsof -t -- /dev/cu.a /dev/tty.a"] = "412\n";
  machine.outputs["ps -o command= -p 412"] = "node /opt/bin/rcxc navigate lot.yaml\n";
  expect((await failureOf({ port: "/dev/cu.a" })).message).toMatch(/process 412 \(rcxc navigate\) is using it/);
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
  [() => [{ path: "/dev/tty.usbserial-110" }], /found are:\n {2}\/dev\/cu\.usbserial-110$/],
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
