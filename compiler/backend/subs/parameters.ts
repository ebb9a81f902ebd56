// Makes one sub of stretches that differ in some constants and variables. Those are passed in spare variables.

import { addTo } from "../../../common/add-to.js";
import { sizeOf } from "../../bytecode/encoding.js";
import { GLOBAL_COUNT, Source } from "../../bytecode/machine.js";
import { ASSIGN_BYTES } from "../../ir/cost.js";
import { bytesIn, type Code, type Line, placeOf, shapeOf, standingFor, type Value } from "../code.js";
import type { Holdings } from "../whereabouts.js";
import { apart, type Occurrence, type Repeat } from "./repeats.js";
import { type CallingLine, placesRead, type TaskLines } from "./task-lines.js";

/** These read a variable as they would a constant. */
const TAKING_VARIABLES: ReadonlySet<string> = new Set([
  ...["set", "add", "subtract", "multiply", "divide", "and", "or", "abs", "sign", "test"],
  ...["wait", "setPower", "sendMessage", "pushCounter", "setSource", "playVariableTone"],
]);
/** The call, and the return that the firmware adds. */
export const CALL_ROUNDS = 2;

const variable = (argument: number): Value => ({ source: Source.variable, argument });
const valuesOf = ({ target, values }: Code): readonly Value[] =>
  target === undefined ? values : [variable(target), ...values];

function mayDiffer({ op }: Code, value: Value, { pinned }: TaskLines): boolean {
  const place = placeOf(value);
  return place === undefined ? value.source === Source.constant && TAKING_VARIABLES.has(op) : !pinned.has(place);
}

/** Equal for the copies of one piece of source that differ only in what can be passed. */
export function looseKeyOf(line: Line, task: TaskLines): string {
  const values = valuesOf(line).map((value) =>
    mayDiffer(line, value, task) ? value.source === Source.indirect : `${value.source}:${value.argument}`,
  );
  const origin = line.op === "jump" ? undefined : line.origin;
  return `${shapeOf(line)} ${values} ${origin?.file} ${origin?.line} ${origin?.column}`;
}

export interface Sharing {
  /** In bytes, less the worth of the time that it costs. */
  readonly gain: number;
  readonly length: number;
  /** The spare variables that it takes. */
  readonly claims: readonly number[];
  body(): Line[];
  calls(sub: number): (Occurrence & { readonly lines: CallingLine[] })[];
}

interface Stretch extends Occurrence {
  readonly owner: TaskLines;
  readonly lines: readonly Line[];
  /** Every value of its lines in order, with a pointer as the variable that it is. */
  readonly slots: readonly Value[];
  readonly written: ReadonlySet<number | undefined>;
  readonly price: number;
}

/** The slots that differ from one stretch to the next, and hold the same as each other in each. */
interface Parameter {
  readonly slots: number[];
  place: number;
}

export function sharingsOf({ length, occurrences }: Repeat, tasks: readonly TaskLines[]): Sharing[] {
  const groups = new Map<string, Stretch[]>();
  const spansTasks = occurrences.some(({ task }) => task !== occurrences[0].task);
  for (const { task, start } of apart(occurrences, length)) {
    const owner = tasks[task];
    const lines = owner.lines.slice(start, start + length);
    const slots = lines
      .flatMap(valuesOf)
      .map((value) => (value.source === Source.indirect ? variable(value.argument) : value));
    const written = new Set(lines.flatMap(({ target }) => target ?? []));
    const stretch = { task, start, owner, lines, slots, written, price: owner.priceOfCall(start, length) };
    // The variables that are written must correspond one to one.
    const order = [...written];
    const pattern = slots.map((value) => order.indexOf(placeOf(value) ?? -1)).join();
    for (const key of spansTasks ? [pattern, `${task} ${pattern}`] : [pattern]) {
      addTo(groups, key, stretch);
    }
  }
  return [...groups.values()].flatMap((stretches) => share(stretches) ?? []);
}

function share(stretches: readonly Stretch[]): Sharing | undefined {
  if (stretches.length < 2) return undefined;
  const [{ lines }] = stretches;
  const [bytes, parameters] = [bytesIn(lines), parametersOf(stretches)];
  const gains = stretches.map((stretch) => {
    const { before, after } = passingOf(stretch, parameters);
    const copies = before.length + after.length;
    return bytes - sizeOf("call") - copies * ASSIGN_BYTES - stretch.price * (CALL_ROUNDS + copies);
  });
  if (gains.some((gain) => gain <= 0)) return share(stretches.filter((_, at) => gains[at] > 0));
  const gain = gains.reduce((sum, it) => sum + it) - bytes;
  if (gain <= 0 || !findPlaces(stretches, parameters)) return undefined;
  const body = (): Line[] => bodyOf(stretches, parameters);
  const calls: Sharing["calls"] = (sub) => {
    const needs = body().flatMap(placesRead);
    return stretches.map((stretch) => ({ ...stretch, lines: callOf(stretch, parameters, sub, needs) }));
  };
  return { gain, length: lines.length, claims: parameters.map(({ place }) => place), body, calls };
}

function parametersOf(stretches: readonly Stretch[]): Parameter[] {
  const parameters = new Map<string, Parameter>();
  for (const [slot, { source, argument }] of stretches[0].slots.entries()) {
    if (stretches.every(({ slots }) => slots[slot].source === source && slots[slot].argument === argument)) continue;
    const column = stretches.map(({ slots }) => `${slots[slot].source}:${slots[slot].argument}`).join();
    if (!parameters.get(column)?.slots.push(slot)) parameters.set(column, { slots: [slot], place: 0 });
  }
  return [...parameters.values()];
}

/** The parameters that a call must set, and those that it must fetch afterwards. */
function passingOf(
  { owner, start, lines, slots, written }: Stretch,
  parameters: readonly Parameter[],
): Record<"before" | "after", Parameter[]> {
  const isWritten = (parameter: Parameter): boolean => written.has(placeOf(slots[parameter.slots[0]]));
  const isLive = (parameter: Parameter, index: number): boolean =>
    owner.isLiveAt(index, slots[parameter.slots[0]].argument);
  return {
    before: parameters.filter((it) => !isWritten(it) || isLive(it, start)),
    after: parameters.filter((it) => isWritten(it) && isLive(it, start + lines.length)),
  };
}

function findPlaces(stretches: readonly Stretch[], parameters: readonly Parameter[]): boolean {
  if (parameters.length === 0) return true;
  const [first] = stretches;
  const logged = first.lines.flatMap((line) => valuesOf(line).map(() => line.op === "log"));
  // Tasks that are in a sub at once would overwrite each other's globals.
  const hasOneTask = stretches.every(({ owner }) => owner === first.owner);
  const isFreeIn = ({ owner, start, lines, slots }: Stretch, place: number): boolean =>
    owner.spare.has(place) &&
    !slots.some((it) => placeOf(it) === place) &&
    ![start, start + lines.length].some((at) => owner.isLiveAt(at, place));
  const free = new Set([...first.owner.spare].filter((place) => hasOneTask || place >= GLOBAL_COUNT));
  for (const parameter of parameters) {
    const mayBeLocal = !parameter.slots.some((slot) => logged[slot]);
    const place = [...free].find(
      (it) => (mayBeLocal || it < GLOBAL_COUNT) && stretches.every((stretch) => isFreeIn(stretch, it)),
    );
    if (place === undefined) return false;
    parameter.place = place;
    free.delete(place);
  }
  return true;
}

function bodyOf(stretches: readonly Stretch[], parameters: readonly Parameter[]): Line[] {
  const [{ lines, start }] = stretches;
  const places = new Map(parameters.flatMap(({ slots, place }) => slots.map((slot) => [slot, place])));
  // Inside the sub, a variable that is passed is no longer in its own place.
  const passed = new Set(stretches.flatMap(({ slots }) => [...places.keys()].map((at) => placeOf(slots[at]))));
  let slot = 0;
  return lines.map((line, index) => {
    const values = valuesOf(line).map((value): Value => {
      const place = places.get(slot++);
      if (place === undefined) return value;
      return value.source === Source.indirect ? { ...value, argument: place } : variable(place);
    });
    const target = line.target === undefined ? undefined : values.shift()?.argument;
    const to = line.to === undefined ? undefined : line.to - start;
    const merged = standingFor(stretches.map((stretch) => stretch.lines[index]));
    const holdings = (): Holdings =>
      new Map([...(merged.holdings?.() ?? [])].filter(([, at]) => at === undefined || !passed.has(at)));
    const shared = { ...merged, holdings, target, values, to };
    return line.op === "jump" && to === lines.length ? { ...shared, op: "return", to: undefined } : shared;
  });
}

function callOf(
  stretch: Stretch,
  parameters: readonly Parameter[],
  sub: number,
  needs: readonly number[],
): CallingLine[] {
  const { lines, slots, price } = stretch;
  const [{ origin, otherOrigins, names, holdings }] = lines;
  const common = { literals: [], values: [], origin, otherOrigins, names, price };
  const copy = (target: number, value: Value): Line => ({
    ...common,
    op: "set",
    target,
    values: [value],
    safety: "safe",
  });
  const { before, after } = passingOf(stretch, parameters);
  return [
    ...before.map(({ slots: [slot], place }) => ({ ...copy(place, slots[slot]), holdings })),
    { ...common, op: "call", literals: [sub], needs, holdings },
    ...after.map(({ slots: [slot], place }) => copy(slots[slot].argument, variable(place))),
  ];
}
