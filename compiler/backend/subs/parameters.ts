// Makes one sub of instances that differ in some constants and variables. Those are passed in spare variables.

import { addTo } from "../../../common/add-to.js";
import { sizeOf } from "../../bytecode/encoding.js";
import { GLOBAL_COUNT, Source } from "../../bytecode/machine.js";
import { ASSIGN_BYTES, CALL_ROUNDS } from "../../ir/cost-model.js";
import { bytesIn, type Code, type Line, mergedFrom, placeOf, shapeOf, type Value, withReturns } from "../code.js";
import type { Locations } from "../location-lists.js";
import { nonOverlapping, type Occurrence, type Repeat } from "./repeats.js";
import { type CallingLine, placesRead, type TaskLines } from "./task-lines.js";

/** These read a variable as they would a constant. */
const TAKING_VARIABLES: ReadonlySet<string> = new Set([
  ...["set", "add", "subtract", "multiply", "divide", "and", "or", "abs", "sign", "test"],
  ...["wait", "setPower", "sendMessage", "pushCounter", "setSource", "playVariableTone"],
]);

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

export interface SubCandidate {
  /** The bytes saved, less the cost of the time that the calls take. */
  readonly gain: number;
  readonly length: number;
  /** The spare variables that it takes. */
  readonly claims: readonly number[];
  body(): Line[];
  calls(sub: number): (Occurrence & { readonly lines: CallingLine[] })[];
}

interface Instance extends Occurrence {
  readonly owner: TaskLines;
  readonly lines: readonly Line[];
  /** Every value of its lines in order, with a pointer as the variable that it is. */
  readonly slots: readonly Value[];
  readonly written: ReadonlySet<number | undefined>;
  readonly weight: number;
}

/** The slots that differ from one instance to the next, and hold the same as each other in each. */
interface Parameter {
  readonly slots: number[];
  place: number;
}

export function candidatesOf({ length, occurrences }: Repeat, tasks: readonly TaskLines[]): SubCandidate[] {
  const groups = new Map<string, Instance[]>();
  const spansTasks = occurrences.some(({ task }) => task !== occurrences[0].task);
  for (const { task, start } of nonOverlapping(occurrences, length)) {
    const owner = tasks[task];
    const lines = owner.lines.slice(start, start + length);
    const slots = lines
      .flatMap(valuesOf)
      .map((value) => (value.source === Source.indirect ? variable(value.argument) : value));
    const written = new Set(lines.flatMap(({ target }) => target ?? []));
    const instance = { task, start, owner, lines, slots, written, weight: owner.callWeight(start, length) };
    // The variables that are written must correspond one to one.
    const order = [...written];
    const pattern = slots.map((value) => order.indexOf(placeOf(value) ?? -1)).join();
    addTo(groups, pattern, instance);
    if (spansTasks) addTo(groups, `${task} ${pattern}`, instance);
  }
  return [...groups.values()].flatMap((instances) => share(instances) ?? []);
}

function share(instances: readonly Instance[]): SubCandidate | undefined {
  if (instances.length < 2) return undefined;
  const [{ lines }] = instances;
  const bytes = bytesIn(lines);
  const parameters = parametersOf(instances);
  const gains = instances.map((instance) => {
    const { before, after } = passingOf(instance, parameters);
    const copies = before.length + after.length;
    return bytes - sizeOf("call") - copies * ASSIGN_BYTES - instance.weight * (CALL_ROUNDS + copies);
  });
  if (gains.some((gain) => gain <= 0)) return share(instances.filter((_, at) => gains[at] > 0));
  const gain = gains.reduce((sum, it) => sum + it) - bytes;
  if (gain <= 0 || !findPlaces(instances, parameters)) return undefined;
  const body = (): Line[] => bodyOf(instances, parameters);
  const calls: SubCandidate["calls"] = (sub) => {
    const needs = body().flatMap(placesRead);
    return instances.map((instance) => ({ ...instance, lines: callOf(instance, parameters, sub, needs) }));
  };
  return { gain, length: lines.length, claims: parameters.map(({ place }) => place), body, calls };
}

function parametersOf(instances: readonly Instance[]): Parameter[] {
  const parameters = new Map<string, Parameter>();
  for (const [slot, { source, argument }] of instances[0].slots.entries()) {
    if (instances.every(({ slots }) => slots[slot].source === source && slots[slot].argument === argument)) continue;
    const column = instances.map(({ slots }) => `${slots[slot].source}:${slots[slot].argument}`).join();
    if (!parameters.get(column)?.slots.push(slot)) parameters.set(column, { slots: [slot], place: 0 });
  }
  return [...parameters.values()];
}

/** The parameters that a call must set, and those that it must fetch afterwards. */
function passingOf(
  { owner, start, lines, slots, written }: Instance,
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

function findPlaces(instances: readonly Instance[], parameters: readonly Parameter[]): boolean {
  if (parameters.length === 0) return true;
  const [first] = instances;
  const logged = first.lines.flatMap((line) => valuesOf(line).map(() => line.op === "log"));
  // Tasks that are in a sub at once would overwrite each other's globals.
  const hasOneTask = instances.every(({ owner }) => owner === first.owner);
  const isFreeIn = ({ owner, start, lines, slots }: Instance, place: number): boolean =>
    owner.spare.has(place) &&
    !slots.some((it) => placeOf(it) === place) &&
    ![start, start + lines.length].some((at) => owner.isLiveAt(at, place));
  const free = new Set([...first.owner.spare].filter((place) => hasOneTask || place >= GLOBAL_COUNT));
  for (const parameter of parameters) {
    const mayBeLocal = !parameter.slots.some((slot) => logged[slot]);
    const place = [...free].find(
      (it) => (mayBeLocal || it < GLOBAL_COUNT) && instances.every((instance) => isFreeIn(instance, it)),
    );
    if (place === undefined) return false;
    parameter.place = place;
    free.delete(place);
  }
  return true;
}

function bodyOf(instances: readonly Instance[], parameters: readonly Parameter[]): Line[] {
  const [{ lines, start }] = instances;
  const places = new Map(parameters.flatMap(({ slots, place }) => slots.map((slot) => [slot, place])));
  // Inside the sub, a variable that is passed is no longer in its own place.
  const passed = new Set(instances.flatMap(({ slots }) => [...places.keys()].map((at) => placeOf(slots[at]))));
  let slot = 0;
  const body = lines.map((line, index): Line => {
    const values = valuesOf(line).map((value): Value => {
      const place = places.get(slot++);
      if (place === undefined) return value;
      return value.source === Source.indirect ? { ...value, argument: place } : variable(place);
    });
    const target = line.target === undefined ? undefined : values.shift()?.argument;
    const to = line.to === undefined ? undefined : line.to - start;
    const merged = mergedFrom(instances.map((instance) => instance.lines[index]));
    const locations = (): Locations =>
      new Map([...(merged.locations?.() ?? [])].filter(([, at]) => at === undefined || !passed.has(at)));
    return { ...merged, locations, target, values, to };
  });
  return withReturns(body);
}

function callOf(
  instance: Instance,
  parameters: readonly Parameter[],
  sub: number,
  needs: readonly number[],
): CallingLine[] {
  const { lines, slots, weight } = instance;
  const [{ origin, otherOrigins, names, locations }] = lines;
  const common = { literals: [], values: [], origin, otherOrigins, names, weight, isCalling: true };
  const move = { ...common, op: "set", safety: "safe" } as const;
  const copy = (target: number, value: Value): Line => ({ ...move, target, values: [value] });
  const { before, after } = passingOf(instance, parameters);
  return [
    ...before.map(({ slots: [slot], place }) => ({ ...copy(place, slots[slot]), locations })),
    { ...common, op: "call", literals: [sub], needs, locations },
    ...after.map(({ slots: [slot], place }) => copy(slots[slot].argument, variable(place))),
  ];
}
