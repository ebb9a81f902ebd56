// Writes SVG elements for shapes that are given in a world's millimetres.
import type { Point, Pose } from "../../geometry/plane.js";
import type { Bounds } from "../../geometry/shapes.js";
import type { Figure } from "../physics/picture.js";
import { simplified } from "./paths.js";

export type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Every picture of a run begins with this, and one that a drawing program has saved again does not. */
export const PICTURE_START = '<svg xmlns="http://www.w3.org/2000/svg" class="rcxc-run"';
export const SHEET_WIDTH = 720;
const MOST_HEIGHT = 560;
const LEAST_HEIGHT = 160;
const MARGIN = 36;
/** A robot that has hardly moved does not fill the picture. */
const LEAST_SPAN_MM = 600;
/** In pixels. No eye sees a line stray by this much. */
const TOLERANCE = 0.2;

const short = (value: number): string => String(Math.round(10 * value) / 10 + 0);

/** XML has no way to write most control characters, or half of a surrogate pair. */
export function escaped(text: string): string {
  const printable = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
  return printable.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `content` is markup. Numbers are written to a tenth. */
export function element(name: string, attributes: Attributes, content?: string): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return "";
    return ` ${key}="${typeof value === "number" ? short(value) : escaped(value)}"`;
  });
  return `<${name}${written.join("")}${content === undefined ? "/>" : `>${content}</${name}>`}`;
}

/** Nothing if it would be empty. */
export function group(attributes: Attributes, elements: readonly string[]): string {
  const content = elements.join("");
  return content === "" ? "" : element("g", attributes, content);
}

/** The part of a picture that shows the floor, with north up. */
export class Sheet {
  /** Pixels for a millimetre. */
  readonly scale: number;
  readonly height: number;
  private readonly middle: Point;

  constructor({ west, south, east, north }: Bounds) {
    const across = (SHEET_WIDTH - 2 * MARGIN) / Math.max(east - west, LEAST_SPAN_MM);
    this.scale = Math.min(across, (MOST_HEIGHT - 2 * MARGIN) / Math.max(north - south, LEAST_SPAN_MM));
    this.height = Math.max(LEAST_HEIGHT, Math.round((north - south) * this.scale + 2 * MARGIN));
    this.middle = { x: (west + east) / 2, y: (south + north) / 2 };
  }

  pixelOf({ x, y }: Point): Point {
    const { middle, scale, height } = this;
    return { x: SHEET_WIDTH / 2 + (x - middle.x) * scale, y: height / 2 - (y - middle.y) * scale };
  }

  /** `tolerance` is in pixels. */
  lines(lines: readonly (readonly Point[])[], paint: Attributes, tolerance: number = TOLERANCE): string {
    const parts = lines.map((line) => {
      const pixels = line.map((point) => this.pixelOf(point));
      return `M${simplified(pixels, tolerance)
        .map(({ x, y }) => `${short(x)} ${short(y)}`)
        .join(" ")}`;
    });
    return parts.length > 0 ? element("path", { d: parts.join(""), fill: "none", ...paint }) : "";
  }

  figure(figure: Figure, paint: Attributes = {}): string {
    const { x, y } = this.pixelOf(figure);
    if (figure.kind === "disc") return element("circle", { cx: x, cy: y, r: figure.radius * this.scale, ...paint });
    const width = figure.length * this.scale;
    const height = figure.width * this.scale;
    const transform = figure.angle === 0 ? undefined : `rotate(${turnOf(figure)} ${short(x)} ${short(y)})`;
    return element("rect", { x: x - width / 2, y: y - height / 2, width, height, transform, ...paint });
  }

  /** A disc whose radius is in pixels. */
  dot(at: Point, radius: number, paint: Attributes = {}): string {
    return this.figure({ ...at, kind: "disc", radius: radius / this.scale }, paint);
  }

  /** `down` moves it by so many pixels. */
  label(at: Point, text: string, paint: Attributes = {}, down: number = 4): string {
    const { x, y } = this.pixelOf(at);
    return element("text", { x, y: y + down, ...paint }, escaped(text));
  }

  /** The transform for what is drawn round the origin, facing east. */
  placed(pose: Pose): string {
    const { x, y } = this.pixelOf(pose);
    return `translate(${short(x)} ${short(y)}) rotate(${turnOf(pose)})`;
  }
}

const turnOf = ({ angle }: Pose): string => short(((-angle * 180) / Math.PI) % 360);
