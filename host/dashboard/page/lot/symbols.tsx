// What is drawn on the map and in its legend, each round the origin and in millimetres of the reference lot.
import type { VNode } from "preact";

export const FREE: VNode = (
  <g class="free">
    <circle r="24" />
    <path d="M-11 1l8 8 14-17" />
  </g>
);

export const BLOCKED: VNode = (
  <g class="blocked">
    <circle r="30" />
    <path d="M-12-12l24 24m0-24l-24 24" />
  </g>
);

export const UNKNOWN: VNode = (
  <g class="unknown">
    <circle r="21" />
    <text dy="0.35em">?</text>
  </g>
);

export const CAR: VNode = (
  <g class="car">
    <rect x="-58" y="-38" width="116" height="76" rx="20" />
    <path d="M26-28l18 5v46l-18 5zM-32-28l-14 5v46l14 5z" />
  </g>
);

export const ROBOT: VNode = (
  <g class="robot">
    <path class="wheel" d="M-26-66h52v16h-52zM-26 50h52v16h-52z" />
    <rect x="-30" y="-50" width="118" height="100" rx="12" />
    <path class="wheel" d="M22-24l42 24-42 24z" />
  </g>
);

export const LAMP: VNode = (
  <g class="lamp">
    <circle r="22" />
    <path d="M32 0h14M-32 0h-14M0 32v14M0-32v-14M23 23l10 10M-23 23l-10 10M23-23l10-10M-23-23l-10-10" />
  </g>
);

export const BELIEVED: VNode = <path class="believed" d="M-44-76h110l50 76-50 76h-110z" />;

export const GOAL: VNode = (
  <g class="goal">
    <circle r="52" />
    <path d="M-14 30v-60l44 17-44 17" />
  </g>
);

const rideEnd = (arrow: string): VNode => (
  <g class="ride-end">
    <rect x="-30" y="-30" width="60" height="60" rx="12" />
    <path d={arrow} />
  </g>
);
export const PICK_UP: VNode = rideEnd("M0 17v-34m-14 14l14-14 14 14");
export const DROP_OFF: VNode = rideEnd("M0-17v34m-14-14l14 14 14-14");

export const EXPANDED: VNode = <rect class="expanded" x="-62" y="-62" width="124" height="124" rx="30" />;
export const ONE_WAY: VNode = <path class="one-way" d="M-20-32l44 32-44 32z" />;
