// The table of sensor kinds. A world's schema and types, the simulator and the dashboard all follow from it.
import * as z from "zod/mini";
import { part, refusing } from "../schema/parts.js";
import { LIGHT } from "./light.js";
import { RANGE } from "./range.js";
import { ROTATION } from "./rotation.js";
import type { Mounted, SensorKind } from "./sensor-kind.js";
import { TOUCH } from "./touch.js";

/** Each row is named for the list in which a host controller finds that kind's readings. */
const SENSOR_KINDS = {
  /** Raw levels: darker is higher. */
  lights: LIGHT,
  touches: TOUCH,
  /** In ticks since the start. */
  rotations: ROTATION,
  /** In millimetres. With nothing in view, the sensor's reach. */
  ranges: RANGE,
};

type Table = typeof SENSOR_KINDS;
type Row = SensorKind<{ readonly kind: string }, Mounted, unknown> & { readonly list: string };

export type WorldSensor = Parameters<Table[keyof Table]["settingsOf"]>[0] & {
  /** 1, 2 or 3. A host controller's sensors need none. */
  readonly input?: number;
};
/** It also holds the settings that only its kind reads. Its `input` counts from 0. */
export type LotSensor = Mounted & { readonly kind: WorldSensor["kind"]; readonly input?: number };
export type SensorReadings = { readonly [List in keyof Table]: readonly ReturnType<Table[List]["measure"]>[] };

export const KINDS: readonly Row[] = Object.entries(SENSOR_KINDS).map(([list, kind]) => ({ ...kind, list }));
const BY_NAME = Object.fromEntries(KINDS.map((kind) => [kind.name, kind]));

export const kindOf = ({ kind }: Pick<LotSensor, "kind">): Row => BY_NAME[kind];

const input = z.optional(z.literal([1, 2, 3], refusing("An input", "Use 1, 2 or 3.")));
const [first, ...others] = KINDS.map((it) => part(it.subject, { kind: z.literal(it.name), input, ...it.keys }));
const names = KINDS.map(({ name }) => name);

/** Each kind's `keys` are checked against its own type, which a list of all the kinds cannot show. */
export const SENSOR = z.discriminatedUnion(
  "kind",
  [first, ...others],
  `A sensor needs a kind that rcxc knows. Use kind: ${names.slice(0, -1).join(", ")} or ${names.at(-1)}.`,
) as z.ZodMiniType<WorldSensor>;
