// The USB tower as its Linux driver and as the `usb` package show it, after their sources, on vitest's fake clock.
import { constants } from "node:fs";
import { BYTE_MS } from "../../host/protocol/frame.js";

const failure = (code) => Object.assign(new Error(code), { code });
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The engine's tower, kept up with the clock. It has no echo and clips headers if the engine has those faults. */
function towerOf(engine) {
  const zeroMs = performance.now() - engine.nowMs;
  const tower = { received: [], lastByteMs: 0, busyMs: () => engine.tower.transmitter.busyUntilMs - engine.nowMs };
  tower.update = () => {
    while (engine.nowMs < performance.now() - zeroMs) {
      engine.tick();
      if (!engine.tower.hasReceived) continue;
      tower.received.push(...engine.tower.takeReceived());
      tower.lastByteMs = engine.nowMs;
    }
  };
  return tower;
}

/** `open` as in node:fs/promises. With `ignoresNonBlocking`, a read waits for 200 ms and then times out. */
export function legousbtower(engine, { ignoresNonBlocking = false } = {}) {
  const driver = { isOpen: false };
  driver.open = async (flags) => {
    if (driver.isOpen) throw failure("EBUSY");
    driver.isOpen = true;
    const tower = towerOf(engine);
    const isBlocking = ignoresNonBlocking || !(flags & constants.O_NONBLOCK);
    const enter = (position) => {
      tower.update();
      if (engine.tower.isUnplugged) throw failure("ENODEV");
      if (typeof position === "number") throw failure("ESPIPE");
    };
    return {
      async read(buffer, offset, length, position) {
        for (let waitedMs = 0; ; waitedMs += 10) {
          enter(position);
          if (tower.received.length > 0 && engine.nowMs - tower.lastByteMs >= 50) break;
          if (!isBlocking) throw failure("EAGAIN");
          if (waitedMs >= 200) throw failure("ETIMEDOUT");
          await pause(10);
        }
        const bytes = tower.received.splice(0, length);
        buffer.set(bytes, offset);
        return { bytesRead: bytes.length };
      },
      async write(buffer, offset, length, position) {
        enter(position);
        if (tower.busyMs() > 0 && !isBlocking) throw failure("EAGAIN");
        const bytesWritten = Math.min(length, 480);
        engine.tower.send(buffer.subarray(offset, offset + bytesWritten));
        return { bytesWritten };
      },
      async close() {
        tower.update();
        driver.isOpen = false;
      },
    };
  };
  return driver;
}

/**
 * With `neverTimesOut` a read waits for ever, as in a browser. `openError` is what opening fails with. `faultOf` gives
 * the failure, if any, of a method's nth call. The package throws them all, and a stall lasts until it is cleared.
 */
export function usbDevice(engine, { neverTimesOut = false, openError, configuration = null, faultOf } = {}) {
  const tower = towerOf(engine);
  const device = { vendorId: 0x0694, productId: 0x0001, configuration, opened: false, claimed: false, controls: [] };
  const enter = (what, isRight) => {
    tower.update();
    if (engine.tower.isUnplugged) throw new Error(`${what} error: Disconnected`);
    if (!isRight) throw new Error(`${what} error: invalid state`);
  };
  const calls = { controlTransferIn: 0, transferIn: 0, transferOut: 0 };
  const halted = new Set();
  const mayFail = (method, endpoint) => {
    const fault = halted.has(endpoint) ? "Stall" : faultOf?.(method, ++calls[method]);
    if (fault === "Stall" && endpoint) halted.add(endpoint);
    if (fault) throw new Error(`${method} error: ${fault}`);
  };
  let isReading = false;
  return Object.assign(device, {
    async open() {
      if (openError) throw new Error(openError);
      device.opened = true;
    },
    async close() {
      tower.update();
      device.opened = false;
    },
    async selectConfiguration(configurationValue) {
      enter("selectConfiguration", device.opened && !configuration);
      device.configuration = { configurationValue };
    },
    async claimInterface(number) {
      enter("claimInterface", device.opened && device.configuration && number === 0);
      device.claimed = true;
    },
    async releaseInterface() {
      device.claimed = false;
    },
    async clearHalt(direction, endpoint) {
      enter("clearHalt", device.claimed);
      halted.delete(`${direction} ${endpoint}`);
    },
    async controlTransferIn({ requestType, recipient, request, value, index }, length) {
      enter("controlTransferIn", device.opened && requestType === "vendor" && recipient === "device" && index === 0);
      mayFail("controlTransferIn");
      device.controls.push([request, value]);
      const reply = Uint8Array.of(4, 0, [2, 3, 4].includes(request) ? 0 : 0xff, 0);
      return { status: "ok", data: new DataView(reply.buffer, 0, Math.min(4, length)) };
    },
    async transferIn(endpoint, length, timeoutMs = 1000) {
      enter("transferIn", device.claimed && endpoint === 1 && !isReading);
      mayFail("transferIn", "in 1");
      isReading = true;
      try {
        for (let waitedMs = 0; tower.received.length === 0; waitedMs += 10) {
          if (waitedMs >= timeoutMs && !neverTimesOut) throw new Error("transferIn error: Cancelled");
          await pause(10);
          enter("transferIn", device.opened);
        }
      } finally {
        isReading = false;
      }
      const packet = Uint8Array.from(tower.received.splice(0, Math.min(8, length)));
      return { status: "ok", data: new DataView(packet.buffer) };
    },
    /** The tower holds only a few packets, so a long frame takes about its time on the air. */
    async transferOut(endpoint, bytes, timeoutMs = 1000) {
      enter("transferOut", device.claimed && endpoint === 2);
      mayFail("transferOut", "out 2");
      const takesMs = Math.max(0, bytes.length - 32) * BYTE_MS;
      if (takesMs > timeoutMs) throw new Error("transferOut error: Cancelled");
      engine.tower.send(bytes);
      await pause(takesMs);
      return { status: "ok", bytesWritten: bytes.length };
    },
  });
}
