// How each kind of output is told from a user's own file. It goes by the content, since a name proves nothing.
import { basename } from "node:path";
import { PICTURE_START } from "../sim/records/sheet.js";
import { TRACE_COLUMNS } from "../sim/records/trace.js";
import type { OutputKind } from "./output-file.js";

export const DATALOG_COLUMNS: readonly string[] = ["entry", "source", "name", "value"];
/** It comes before the channels' names, which a table of the user's own could have too. */
export const DATALOG_ROW = "datalog row";
const CHANNELS_TABLE = new RegExp(`^${DATALOG_ROW},.*\\r?\\n[-\\d,\\r\\n]*$`);
export const CAMERA_CHECK = "camera-check.png";
const PNG_COLOUR_TYPE = { grey: 0, rgba: 6 } as const;

const beginsWith = (content: Buffer, text: string): boolean => content.toString("latin1", 0, text.length) === text;

export const IMAGE: OutputKind = {
  name: "an .rcx image",
  extension: ".rcx",
  recognises: (content) => beginsWith(content, "RCXI"),
};

export const EVENTS: OutputKind = {
  name: "a log of events",
  extension: ".jsonl",
  recognises: (content) => beginsWith(content, '{"atMs":0,"kind":"log",'),
};

export const DATALOG: OutputKind = {
  name: "a saved datalog",
  extension: ".csv",
  recognises: (content) =>
    ["\n", "\r\n"].some((end) => beginsWith(content, DATALOG_COLUMNS.join(",") + end)) ||
    CHANNELS_TABLE.test(content.toString()),
};

export const TRACE: OutputKind = {
  name: "a run's trace",
  extension: ".csv",
  recognises: (content) => Object.values(TRACE_COLUMNS).some((names) => beginsWith(content, `${names.join(",")}\n`)),
};

export const RUN_PICTURE: OutputKind = {
  name: "a picture of a run",
  extension: ".svg",
  needsExtension: true,
  recognises: (content) => beginsWith(content, PICTURE_START),
};

export const WEIGHTS_FILE: OutputKind = {
  name: "a network's weights",
  extension: ".json",
  recognises: (content) => /^\{\s*"version": *\d+,\s*"quantised": *(true|false),/.test(content.toString("utf8", 0, 99)),
};

export const REFERENCE: OutputKind = {
  name: "a reference that rcxc took",
  extension: ".png",
  needsExtension: true,
  recognises: (content) => isOwnPng(content, PNG_COLOUR_TYPE.grey),
};

export const DRAWING: OutputKind = {
  name: "a picture that rcxc drew",
  extension: ".png",
  needsExtension: true,
  // A grey picture may be some lot's reference, unless it has the name that `rcxc camera` gives its own.
  recognises: (content, path) =>
    isOwnPng(content, PNG_COLOUR_TYPE.rgba) || (basename(path) === CAMERA_CHECK && REFERENCE.recognises(content, path)),
};

/** `encodePng` puts only a density of one pixel a millimetre before the pixels, which no camera or editor does. */
function isOwnPng(content: Buffer, colourType: number): boolean {
  const isPng = beginsWith(content, "\x89PNG") && content[25] === colourType;
  const density = content.toString("latin1", 37, 50);
  return isPng && density === "pHYs\0\0\x03\xe8\0\0\x03\xe8\x01" && content.toString("latin1", 58, 62) === "IDAT";
}
