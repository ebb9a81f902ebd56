// A serial tower, through Web Serial.
import { LinkError, unplugged } from "../../link/problems.js";
import { DIALOUT_STEP } from "../../link/usb-tower.js";
import { BAUD_RATE } from "../../protocol/frame.js";
import { follower, isOnLinux, nameOfError, type OpenTower, type Pause, type Receiver, type Tower } from "./tower.js";

const NAME = "the serial tower";
/** Each ends a stream, and the port then offers another. Room light is enough to cause them. */
const LINE_ERRORS: readonly string[] = ["ParityError", "FramingError", "BreakError", "BufferOverrunError"];
/** The port also outlasts an error of the system's, but so many in a row mean that it is of no use. */
const MAX_OTHER_ERRORS = 10;
/** An adapter may hold bytes back, and closing would cut them off. One that has gone never drains. */
const DRAIN_MS = 1000;
const BUFFER_BYTES = 4096;

export async function chooseSerialTower(serial: Serial): Promise<Tower> {
  const chosen = await serial.requestPort();
  const idsOf = (port: SerialPort): string => `${port.getInfo().usbVendorId}:${port.getInfo().usbProductId}`;
  const list = async (): Promise<SerialPort[]> => (await serial.getPorts()).filter((it) => it.connected !== false);
  const find = follower(chosen, list, (port) => idsOf(port) === idsOf(chosen));
  return {
    name: NAME,
    kind: "serial",
    async open(receiver, pause): Promise<OpenTower> {
      const port = await find();
      if (!port) throw unplugged(NAME);
      try {
        await port.open({ baudRate: BAUD_RATE, dataBits: 8, parity: "odd", stopBits: 1, bufferSize: BUFFER_BYTES });
      } catch {
        throw (await find()) ? cannotOpen() : unplugged(NAME);
      }
      // LEGO's tower is said to need RTS. Some ports have no such lines, so a failure is no matter.
      await port.setSignals({ requestToSend: true, dataTerminalReady: true }).catch(() => undefined);
      return pump(port, receiver, pause);
    },
  };
}

function pump(port: SerialPort, receiver: Receiver, pause: Pause): OpenTower {
  let isClosing = false;
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const writer = port.writable?.getWriter();
  const fail = (): void => receiver.fail(unplugged(NAME));

  async function readUntilLost(): Promise<void> {
    let errors = 0;
    // A port whose device is lost has no stream any more.
    while (port.readable && !isClosing && errors < MAX_OTHER_ERRORS) {
      reader = port.readable.getReader();
      try {
        for (let read = await reader.read(); !read.done; read = await reader.read()) {
          errors = 0;
          receiver.add(read.value);
        }
        errors++;
      } catch (error) {
        if (nameOfError(error) === "NetworkError") return;
        if (!LINE_ERRORS.includes(nameOfError(error))) errors++;
      } finally {
        reader.releaseLock();
        reader = undefined;
      }
    }
  }

  const reading = readUntilLost().then(fail, fail);
  return {
    write: async (bytes) => (writer ? writer.write(bytes).catch(fail) : fail()),
    async close(): Promise<void> {
      isClosing = true;
      const ignore = (): void => undefined;
      await reader?.cancel().catch(ignore);
      await reading;
      await Promise.race([writer?.close().catch(ignore), pause(DRAIN_MS)]);
      // A port does not close while a stream is locked.
      writer?.releaseLock();
      await Promise.race([port.close().catch(ignore), pause(DRAIN_MS)]);
    },
  };
}

/** The browser gives one error for a port that is in use and for one that is forbidden. */
function cannotOpen(): LinkError {
  const rights = isOnLinux() ? `\nIf none is, permission is denied. ${DIALOUT_STEP}` : "";
  return new LinkError(
    "portBusy",
    `Cannot open ${NAME}: another tab or program may be using it. Disconnect or close that, and try again.${rights}`,
  );
}
