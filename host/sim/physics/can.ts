import type { Pose } from "../../geometry/plane.js";
import type { Shape } from "../../geometry/shapes.js";
import { Solid, type Solids } from "../../geometry/solids.js";
import type { LotCan } from "../../world/layout.js";
import type { Grip, Movable } from "./pushing.js";

/** It stands until it is pushed. */
export class Can implements Movable {
  readonly solid: Solid;
  readonly grip: Grip;
  readonly isPushable: boolean = true;
  private place: Pose;

  constructor(
    private readonly given: LotCan,
    private readonly solids: Solids,
  ) {
    const { shape, grams } = given;
    this.place = { x: shape.x, y: shape.y, angle: 0 };
    this.grip = { along: grams, across: grams, turning: grams * shape.radius ** 2 };
    this.solid = new Solid("can", shape);
    solids.put(this.solid, shape);
  }

  get shape(): Shape {
    return this.solid.shape;
  }

  get pose(): Pose {
    return this.place;
  }

  set pose(pose: Pose) {
    this.place = pose;
    this.solids.put(this.solid, { x: pose.x, y: pose.y, radius: this.given.shape.radius });
  }
}
