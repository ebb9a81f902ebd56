// Trips on flawed floors: the robot arrives, or says truly that it has not.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../support/files.js";
import { DEAD_ENDS, driveFlawed, FLAWS, flawedTrip, ORDINARY } from "../../support/flawed-trip.js";
import { AGV_FILE, buildFile, SMALL_AGV_FILE } from "../../support/programs.js";
import { setUpTrip } from "../../support/trip.js";

describe.each([
  ["0309", "rcx1", 2],
  ["0328", "rcx2", 3],
])("on firmware %s", (firmware, target, seed) => {
  const [agv, counting] = [AGV_FILE, SMALL_AGV_FILE].map((file) => buildFile(file, { target }));

  async function drive(program, world, to, options = {}) {
    const events = [];
    const it = await setUpTrip(program, { firmware, world, ...options });
    const trip = await it.drive(to, { onEvent: (event) => events.push(event) });
    return { ...trip, way: trip.route.join(" "), kinds: events.map(({ kind }) => kind) };
  }

  test.each(Object.entries(FLAWS))("the AGV arrives with the flaw: %s", async (_, flaw) => {
    expect(await driveFlawed(agv, flawedTrip(seed, flaw))).toMatchObject({ reallyArrived: true });
  });

  test("it mostly arrives on the ordinary floor, and is never wrong about it", async () => {
    const [ordinary] = Object.values(ORDINARY);
    const trips = await Promise.all([2, 4, 6, 8].map((more) => driveFlawed(agv, flawedTrip(seed + more, ordinary))));
    expect(trips.filter(({ isFalse }) => isFalse)).toEqual([]);
    expect(trips.filter(({ reallyArrived }) => reallyArrived).length).toBeGreaterThanOrEqual(3);
  });

  test.each(Object.entries(DEAD_ENDS))("it stops near its last sure crossing where %s", async (_, flaw) => {
    const { arrived, isFalse, roadsAway, reason } = await driveFlawed(agv, flawedTrip(seed, flaw));
    expect({ arrived, isFalse }).toEqual({ arrived: false, isFalse: false });
    expect(roadsAway).toBeLessThan(4 / 3);
    expect(reason).toMatch(/last sure of its place at \d,\d\./);
  });

  test.each([0.5, 2.2])("it arrives at %d times the speed, uncalibrated", async (speed) => {
    expect(await drive(agv, {}, "2,2", { speed })).toMatchObject({ reallyArrived: true });
  });

  test("it arrives at 3.2 times the speed, calibrated", async () => {
    const world = { robots: [{ calibration: { speed: 385 } }] };
    expect(await drive(agv, world, "2,2", { speed: 3.2 })).toMatchObject({ reallyArrived: true });
  });

  test("a strip of tape just before the goal of a short trip is not taken for it", async () => {
    const trip = await drive(agv, { marks: [{ at: [410, 0], size: [19, 70] }] }, "1,0");
    expect(trip).toMatchObject({ reallyArrived: true, missMm: expect.closeTo(0, -1.9) });
  });

  test("it turns back at each end of a shift of rides, though it stops a little short", async () => {
    const rides = [0, 1].map(() => ({ from: "2,0", to: "0,0" }));
    expect(await drive(agv, { rides }, "2,0", { speed: 1.27 })).toMatchObject({ reallyArrived: true });
  });

  test("a hand that holds it against a car only delays it", async () => {
    const world = { cars: [{ road: "0,0:1,0" }], robots: [{ held: [{ from: 2.9, until: 4.6 }] }] };
    expect(await drive(agv, world, "1,0")).toMatchObject({ reallyArrived: true, bumps: 1 });
  });

  test.each([1.2, 2.4, 5.6, 6.2])("held for 6 s from %d s, it is not wrong by a road", async (from) => {
    const world = { robots: [{ start: "1,1,E", held: [{ from, until: from + 6 }] }] };
    const { isFalse, roadsAway } = await driveFlawed(agv, { firmware, world, to: "3,1" });
    expect(isFalse).toBe(false);
    expect(roadsAway).toBeLessThan(4 / 3);
  });

  test.each([0.7, 1.35])("it arrives at %d times the speed that it was calibrated at", async (speed) => {
    const world = { robots: [{ calibration: { speed: 120 } }] };
    expect(await drive(agv, world, "2,1", { speed })).toMatchObject({ reallyArrived: true });
  });

  test("geared up to twice its calibrated speed, it does not take the second crossing for the first", async () => {
    const trip = await drive(agv, { robots: [{ calibration: { speed: 120 } }] }, "1,0", { speed: 2.15 });
    expect(trip.missMm).toBeLessThan(80);
  });

  describe("a program that only counts crossings", () => {
    test.each([0.7, 1.4])("still drives at %d times the speed, round a car and over a poor link", async (speed) => {
      const trip = await drive(counting, { cars: [{ road: "1,0:2,0" }] }, "3,0", { speed, faults: ["loss=2%"] });
      expect(trip).toMatchObject({ reallyArrived: true, bumps: 1 });
    });

    test("is stopped when it counts a mark, and its route ends where it was last sure", async () => {
      const trip = await drive(counting, { marks: [{ at: [1250, 0], radius: 30 }] }, "3,0");
      expect(trip).toMatchObject({ arrived: false, braked: true, way: "0,0 1,0 2,0" });
      expect(trip.reason).toMatch(/counted 3,0 too soon.* last sure of its place at 2,0\./);
      expect(trip.kinds).not.toContain("arrived");
    });

    test("picks nobody up at a mark", async () => {
      const world = { marks: [{ at: [750, 0], radius: 30 }], rides: [{ from: "2,0", to: "2,2" }] };
      const trip = await drive(counting, world, undefined);
      expect(trip.arrived).toBe(false);
      expect(trip.kinds).not.toContain("pickUp");
    });

    test("is stopped before it has gone two roads, when it misses a crossing", async () => {
      const world = { grid: { columns: 6, rows: 1 }, worn: [{ at: [2000, 0], radius: 35 }] };
      const trip = await drive(counting, world, "4,0");
      expect(trip).toMatchObject({ arrived: false, braked: true, way: "0,0 1,0 2,0 3,0" });
      expect(trip.reason).toMatch(/too long for its pace/);
      expect(trip.missMm).toBeLessThan(500);
    });

    test("is not believed at a speed at which it overshoots lines", async () => {
      expect(await drive(counting, {}, "2,2", { speed: 2.8 })).toMatchObject({
        arrived: false,
        reason: expect.stringMatching(/too fast for its program/),
      });
    });

    test("may be held on a straight road, if later roads bear it out", async () => {
      const heldFrom = (from) => drive(counting, { robots: [{ held: [{ from, until: from + 2 }] }] }, "3,0");
      expect(await heldFrom(7)).toMatchObject({ reallyArrived: true });
      expect(await heldFrom(11.5)).toMatchObject({ arrived: false, braked: true });
    });

    test("is checked on a single road by its calibration", async () => {
      const world = { marks: [{ at: [330, 0], radius: 25 }], robots: [{ calibration: { speed: 120 } }] };
      expect(await drive(counting, world, "1,0")).toMatchObject({ arrived: false, way: "0,0" });
    });

    test("may pause before its turns, once it says that it checks itself", async () => {
      const pausing = readFileSync(SMALL_AGV_FILE, "utf8").replace(
        "say(Status.Driving);",
        "$& if (lastAction !== Action.Straight) { wheels.brake(); sleep(900); }",
      );
      const tripOf = (text) => drive(buildFile(join(folderWith({ "agv.ts": text }), "agv.ts"), { target }), {}, "2,1");
      expect((await tripOf(pausing)).reason).toMatch(/pauses on purpose/);
      const declared = pausing.replace("encodeReport(0, Action.None", "encodeReport(0, Action.SelfCheck");
      expect(await tripOf(declared)).toMatchObject({ reallyArrived: true });
    });

    test("cannot turn back on a short road", async () => {
      const tripAt = (spacing) => drive(counting, { grid: { spacing }, cars: [{ road: "1,0:2,0" }] }, "2,0");
      expect(await tripAt(480)).toMatchObject({ reallyArrived: true, bumps: 1 });
      expect(await tripAt(420)).toMatchObject({ braked: true, reason: expect.stringMatching(/no room to turn back/) });
    });
  });
});
