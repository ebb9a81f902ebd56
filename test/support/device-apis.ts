// Web Serial and WebUSB with one tower behind each, as strict as their specifications.

/**
 * `send` gets what the tower is to transmit. It uses nothing from outside, since it is also put into pages as text.
 * What it gives beside the two APIs plays the world: bytes, line errors, stalls and the plug.
 */
export function deviceApis(send) {
  const error = (name, message = name) => new DOMException(message, name);
  const world = { choices: 0, isCancelling: false, keepsPermission: true, refusal: undefined, isHanging: false };
  Object.assign(world, { controls: [], options: undefined, stalls: { in: 0, out: 0 } });
  const idle = () => new Promise(() => undefined);

  function newPort() {
    let [state, readable, writable, source, isFatal, held] = ["closed", null, null, null, false, []];
    // What comes while there is no stream waits in the system's buffer.
    const flush = () => {
      while (source && held.length > 0) {
        const next = held[0];
        // An error would throw away the chunks that have not been read.
        if (next instanceof DOMException && source.desiredSize < 255) return;
        held.shift();
        if (next instanceof DOMException) {
          source.error(next);
          readable = source = null;
        } else source.enqueue(next);
      }
    };
    const port = {
      connected: true,
      getInfo: () => ({ usbVendorId: 0x0403, usbProductId: 0x6001 }),
      get isOpen() {
        return state === "opened";
      },
      async open(options) {
        if (state !== "closed") throw error("InvalidStateError");
        if (!port.connected || world.refusal) throw error("NetworkError", "Failed to open serial port.");
        [state, isFatal, held, world.options] = ["opened", false, [], options];
      },
      async setSignals() {
        if (state !== "opened") throw error("InvalidStateError");
      },
      get readable() {
        if (readable || state !== "opened" || isFatal) return readable;
        const start = (controller) => {
          source = controller;
        };
        const cancel = () => {
          readable = source = null;
        };
        readable = new ReadableStream({ type: "bytes", start, pull: flush, cancel }, { highWaterMark: 255 });
        return readable;
      },
      get writable() {
        if (writable || state !== "opened" || isFatal) return writable;
        const end = () => {
          writable = null;
        };
        const write = (bytes) => {
          if (isFatal) throw error("NetworkError", "The device has been lost.");
          return world.isHanging ? idle() : void send([...bytes]);
        };
        writable = new WritableStream({ write, close: end, abort: end });
        return writable;
      },
      async close() {
        if (state !== "opened") throw error("InvalidStateError");
        if (readable?.locked || writable?.locked) throw new TypeError("Cannot close a port whose stream is locked.");
        await readable?.cancel();
        void writable?.abort().catch(() => undefined);
        [state, writable] = ["closed", null];
      },
      receive(news) {
        if (state !== "opened" || isFatal) return;
        held.push(typeof news === "string" ? error(news) : Uint8Array.from(news));
        flush();
      },
      lose() {
        [port.connected, isFatal] = [false, true];
        source?.error(error("NetworkError", "The device has been lost."));
        readable = source = null;
      },
    };
    return port;
  }

  function newDevice() {
    let [isGone, held] = [false, []];
    const pending = [];
    const halted = new Set();
    const check = (isRight = device.configuration?.interfaces[0].claimed) => {
      if (isGone) throw error("NotFoundError", "The device was disconnected.");
      if (!isRight) throw error("InvalidStateError");
    };
    const stalls = (direction) => {
      if (!halted.has(direction) && world.stalls[direction]-- > 0) halted.add(direction);
      world.stalls[direction] = Math.max(0, world.stalls[direction]);
      return halted.has(direction);
    };
    const flush = () => {
      while (pending.length > 0 && held.length > 0) {
        const { resolve, length } = pending.shift();
        if (stalls("in")) resolve({ status: "stall" });
        else resolve({ status: "ok", data: new DataView(Uint8Array.from(held.splice(0, Math.min(8, length))).buffer) });
      }
    };
    const end = (reason) => {
      device.opened = false;
      if (device.configuration) device.configuration.interfaces[0].claimed = false;
      for (const { reject } of pending.splice(0)) reject(reason);
    };
    const device = {
      vendorId: 0x0694,
      productId: 0x0001,
      opened: false,
      configuration: null,
      get pendingReads() {
        return pending.length;
      },
      async open() {
        check(true);
        if (world.refusal === "open") throw error("SecurityError", "Access denied.");
        device.opened = true;
      },
      async close() {
        check(true);
        end(error("AbortError", "The transfer was cancelled."));
      },
      async selectConfiguration(configurationValue) {
        check(device.opened);
        device.configuration = { configurationValue, interfaces: [{ claimed: false }] };
      },
      async claimInterface(number) {
        check(device.opened && device.configuration && number === 0);
        if (world.refusal === "claim") throw error("NetworkError", "Unable to claim interface.");
        device.configuration.interfaces[0].claimed = true;
      },
      async clearHalt(direction) {
        check();
        halted.delete(direction);
      },
      async controlTransferIn({ requestType, recipient, request, value }) {
        check(device.opened && device.configuration);
        if (world.isHanging) return idle();
        if (requestType !== "vendor" || recipient !== "device") return { status: "stall" };
        world.controls.push([request, value]);
        if (request === 3) held = [];
        return { status: "ok", data: new DataView(Uint8Array.of(4, 0, 0, 0).buffer) };
      },
      async transferIn(endpoint, length) {
        check();
        if (endpoint !== 1) throw error("NotFoundError");
        const result = new Promise((resolve, reject) => pending.push({ resolve, reject, length }));
        flush();
        return result;
      },
      async transferOut(endpoint, bytes) {
        check();
        if (endpoint !== 2) throw error("NotFoundError");
        if (world.isHanging) return idle();
        if (stalls("out")) return { status: "stall", bytesWritten: 0 };
        send([...bytes]);
        return { status: "ok", bytesWritten: bytes.length };
      },
      receive(bytes) {
        if (!device.opened || typeof bytes === "string") return;
        held.push(...bytes);
        flush();
      },
      lose() {
        isGone = true;
        end(error("NetworkError", "A transfer error has occurred."));
      },
    };
    return device;
  }

  let isPlugged = true;
  const granted = new Set();
  const choose = async (kind) => {
    if (globalThis.navigator?.userActivation?.isActive === false) throw error("SecurityError", "It needs a gesture.");
    world.choices++;
    if (world.isCancelling || !isPlugged) throw error("NotFoundError", "Nothing was chosen.");
    granted.add(kind);
    return world[kind];
  };
  const list = async (kind) => (isPlugged && granted.has(kind) ? [world[kind]] : []);
  return Object.assign(world, {
    port: newPort(),
    device: newDevice(),
    serial: Object.assign(new EventTarget(), { requestPort: () => choose("port"), getPorts: () => list("port") }),
    usb: Object.assign(new EventTarget(), { requestDevice: () => choose("device"), getDevices: () => list("device") }),
    /** Bytes, or the name of a line error. */
    receive(news) {
      world.port.receive(news);
      world.device.receive(news);
    },
    unplug() {
      isPlugged = false;
      if (!world.keepsPermission) granted.clear();
      world.port.lose();
      world.device.lose();
    },
    /** A device that comes back is a new object. */
    plugIn() {
      isPlugged = true;
      Object.assign(world, { port: newPort(), device: newDevice() });
    },
  });
}
