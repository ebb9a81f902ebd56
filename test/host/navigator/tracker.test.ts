import { expect, test } from "vitest";
import { LotState } from "../../../host/navigator/lot-state.js";
import { Tracker } from "../../../host/navigator/tracker.js";
import { parseLot } from "../../../host/world/lot.js";
import { Action, Status } from "../../../robot/agv-protocol.js";

test("the tracker follows a robot from a crossing to an obstacle, and back", () => {
  const lot = parseLot({});
  const tracker = new Tracker(lot, new LotState(lot.grid), () => undefined);
  const after = (nowMs, stop, lastAction, status) => {
    tracker.update({ stop, lastAction, status }, nowMs, nowMs);
    return [tracker.atObstacle, tracker.path(nowMs).join(" "), tracker.estimate(nowMs).column];
  };
  expect(after(0, 0, Action.SelfCheck, Status.Waiting)).toEqual([false, "0,0", 0]);
  tracker.order(Action.Straight);
  expect(after(100, 1, Action.Straight, Status.Driving)).toEqual([false, "0,0 1,0", 0]);
  expect(after(1500, 2, Action.Straight, Status.Bumped)).toEqual([true, "1,0 0,0", 0.3]);
  tracker.order(Action.Back);
  expect(after(1600, 3, Action.Back, Status.Driving)).toEqual([false, "1,0 0,0", 0.3]);
  // A camera's picture may still show it on the road that it has just left.
  expect(after(5000, 3, Action.Back, Status.Waiting)).toEqual([false, "1,0 0,0", 0]);
  expect(after(7000, 3, Action.Back, Status.Waiting)).toEqual([false, "0,0", 0]);
  expect([tracker.route, tracker.bumps]).toEqual([[[0, 0]], 1]);
});
