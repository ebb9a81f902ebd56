import { distance, type Point } from "../../geometry/plane.js";
import type { Shape } from "../../geometry/shapes.js";
import { Solid, type Solids } from "../../geometry/solids.js";
import type { MovingObstacle } from "../../world/layout.js";

/** An obstacle that goes round its route. It waits while a robot is in its way. */
export class Patrol {
  private readonly solid: Solid;
  /** The point of the route that it is heading for. */
  private next: number = 1;

  constructor(
    private readonly obstacle: MovingObstacle,
    private readonly solids: Solids,
  ) {
    this.solid = new Solid("moving obstacle", obstacle.shape);
    solids.put(this.solid, obstacle.shape);
  }

  get shape(): Shape {
    return this.solid.shape;
  }

  step(stepMs: number): void {
    const { route, speed } = this.obstacle;
    let { next } = this;
    let from: Point = this.shape;
    let left = (speed * stepMs) / 1000;
    while (left >= distance(from, route[next])) {
      left -= distance(from, route[next]);
      from = route[next];
      next = (next + 1) % route.length;
    }
    const share = left / distance(from, route[next]);
    const x = from.x + (route[next].x - from.x) * share;
    const y = from.y + (route[next].y - from.y) * share;
    const robot = this.solids.tryMove(this.solid, { ...this.shape, x, y });
    if (robot) robot.onHit?.(this.solid);
    else this.next = next;
  }
}
