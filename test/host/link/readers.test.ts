// The three readers of bytes from outside: frames, firmware files and images.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UserError } from "../../../common/user-error.js";
import { readImage, writeImage } from "../../../compiler/index.js";
import { parseFirmware } from "../../../host/protocol/firmware-file.js";
import { findMessage, frame } from "../../../host/protocol/frame.js";
import { firmwareBytes, sRecord, sRecords, withSum } from "../../support/made-up.js";
import { buildFile, SMALL_AGV_FILE } from "../../support/programs.js";

const check = (...args) => fc.assert(fc.property(...args), { seed: 4, numRuns: 400 });
const byte = fc.nat(255);
const bytes = (maxLength) => fc.array(byte, { maxLength });

/** The result, or nothing for a refusal that names the next step. */
function orRefusal(read) {
  try {
    return read();
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(/\. (Use|Build) /);
    return undefined;
  }
}

describe("the frame reader", () => {
  const opcode = byte.filter((it) => it !== 0x00 && it !== 0xff && it !== 0x55);

  test("finds a reply in any noise, with its header clipped or whole", () => {
    check(bytes(40), opcode, bytes(30), fc.nat(2), bytes(40), (before, first, payload, clipped, after) => {
      const heard = Uint8Array.from([...before, ...frame([first, ...payload]).subarray(clipped), ...after]);
      expect(findMessage(heard, first, [payload.length])).toEqual({ payload, end: heard.length - after.length });
    });
  });

  test("never gives another payload for a frame with a byte damaged, lost or added", () => {
    check(opcode, bytes(30), fc.nat(), fc.nat(1), bytes(1), (first, payload, place, removed, added) => {
      const heard = [...frame([first, ...payload])];
      heard.splice(place % heard.length, removed, ...added);
      expect([undefined, payload]).toContainEqual(
        findMessage(Uint8Array.from(heard), first, [payload.length])?.payload,
      );
    });
  });

  test("finds nothing in a frame that is cut short, or in noise", () => {
    check(opcode, bytes(30), fc.nat(), bytes(200), (first, payload, cut, noise) => {
      const whole = frame([first, ...payload]);
      expect(
        findMessage(Uint8Array.from(whole.subarray(0, cut % whole.length)), first, [payload.length]),
      ).toBeUndefined();
      expect(findMessage(Uint8Array.from(noise), first, [payload.length])).toBeUndefined();
    });
  });
});

describe("the firmware reader", () => {
  const image = Uint8Array.from(firmwareBytes(100));
  const text = sRecords(image);

  test.each([
    ["LF", text],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["CR", text.replaceAll("\n", "\r")],
    ["a byte-order mark, blank lines and Ctrl-Z", `\ufeff${text.replaceAll("\n", " \n\n")}\x1a`],
    ["lower case and no last line end", text.toLowerCase().trimEnd()],
    ["a count of its records", text.replace("S9", `${sRecord(5, 7)}\nS9`)],
  ])("reads a file with %s", (_, variant) => {
    expect(parseFirmware(variant)).toEqual({ bytes: image, entry: 0x8000, sum: image.reduce((a, b) => a + b) });
  });

  test("strips the padding of firmware 0309 only, and sums only the first 19,456 bytes", () => {
    const padded = Buffer.concat([image, Buffer.alloc(60)]);
    expect(parseFirmware(sRecords(padded, { label: "?LIB_VERSION_L00" })).bytes).toHaveLength(100);
    expect(parseFirmware(sRecords(padded)).bytes).toHaveLength(160);
    const long = Buffer.concat([image, Buffer.alloc(19_456 - 101), Buffer.from([1, 2, 4])]);
    expect(parseFirmware(sRecords(long)).sum).toBe(parseFirmware(text).sum + 1);
  });

  test.each([
    ["", /not a firmware file/],
    ["RCXI\x02\x01", /not a firmware file/],
    [":10010000214601360121470136007EFE09D2190140\n", /not a firmware file/],
    [text.slice(0, text.indexOf("S9")), /cut short/],
    [text.replace("446F", "446E"), /Line 2 is damaged: its checksum/],
    [text.replace("446F", "446"), /Line 2 is cut short or damaged: its length/],
    [sRecords(image, { at: 0x100 }), /Line 2 is for address 0100/],
    [sRecords(image, { at: 0xeff0 }), /Line 3 is for address F000/],
    [sRecords(image, { entry: 0 }), /starts at address 0000/],
    [sRecords(image.subarray(1)), /lacks the text/],
    [sRecords(Buffer.concat([Buffer.alloc(19_456), image])), /lacks the text/],
    [text + text, /second time/],
  ])("refuses case %#", (wrong, message) => {
    expect(() => parseFirmware(wrong)).toThrow(message);
  });

  test("refuses LEGO's firmware with a line missing beyond the part that is summed", () => {
    const whole = withSum(0x544c, 24_944);
    const lines = sRecords(whole).split("\n");
    expect(parseFirmware(lines.join("\n")).bytes).toEqual(Uint8Array.from(whole));
    for (const lost of [1400, lines.length - 3])
      expect(() => parseFirmware(lines.toSpliced(lost, 1).join("\n"))).toThrow(/begins as firmware 0328.*missing/);
  });

  test("refuses a file that is cut anywhere", () => {
    for (let length = 0; length < text.trimEnd().length; length++)
      expect(orRefusal(() => parseFirmware(text.slice(0, length)))).toBeUndefined();
  });

  test("never takes a file with a character changed, lost or added for another image", () => {
    const typed = fc.string({ unit: fc.constantFrom(..."0123456789ABCDEFS \n\0é"), maxLength: 1 });
    check(fc.nat(text.length - 1), fc.nat(1), typed, (at, removed, added) => {
      const read = orRefusal(() => parseFirmware(text.slice(0, at) + added + text.slice(at + removed)));
      expect([undefined, image]).toContainEqual(read?.bytes);
    });
  });

  test("refuses any other text", () => {
    const record = fc.tuple(fc.nat(9), fc.nat(0xffff), bytes(8)).map((parts) => sRecord(...parts));
    check(fc.array(fc.oneof(record, fc.string({ unit: "binary" }))), (lines) => {
      expect(orRefusal(() => parseFirmware(lines.join("\n")))).toBeUndefined();
    });
  });
});

describe("the image reader", () => {
  const image = writeImage(buildFile(SMALL_AGV_FILE));

  test("refuses an image that is cut anywhere", () => {
    for (let length = 0; length < image.length; length++)
      expect(orRefusal(() => readImage(image.subarray(0, length)))).toBeUndefined();
  });

  test("refuses a damaged or foreign file, or gives what a brick has places for", () => {
    const damaged = fc.array(fc.tuple(fc.nat(image.length - 1), byte), { maxLength: 6 }).map((changes) => {
      const copy = image.slice();
      for (const [at, value] of changes) copy[at % 2 ? at : at % 24] = value;
      return copy;
    });
    const foreign = bytes(80).map((rest) => Uint8Array.from([...image.subarray(0, rest.length % 13), ...rest]));
    check(fc.oneof(damaged, foreign), (file) => {
      const { chunks = [] } = orRefusal(() => readImage(file)) ?? {};
      expect(chunks.filter(({ kind, number }) => number >= { task: 10, sub: 8 }[kind])).toEqual([]);
      expect(new Set(chunks.map(({ kind, number }) => kind + number)).size).toBe(chunks.length);
    });
  });
});
