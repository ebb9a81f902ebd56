import { expect, test } from "vitest";
import { connectFleet, navigate, simulate } from "../../host/index.js";

const WORLD = {
  grid: { columns: 3, rows: 2 },
  robots: [{ firmware: "0309" }, { start: "2,1,W" }],
  randomRides: { count: 2, boarding: 0 },
};

test("a simulated fleet on mixed firmwares serves random rides, as the caller's dispatcher shares them", async () => {
  const simulation = simulate({ world: WORLD, faults: ["loss=0.5%"] });
  await expect(simulation.connect()).rejects.toThrow("use connectFleet()");
  const fleet = await simulation.connectFleet();
  const dispatcher = (offers) => offers.find(({ robot }) => robot === 2);
  const trip = await navigate(fleet, { world: WORLD, seed: 3, dispatcher });
  expect(trip).toMatchObject({ arrived: true, rides: [{ robot: 2 }, { robot: 2 }] });
  for (const [index, { end }] of trip.robots.entries()) {
    const [column, row] = end.split(",");
    const { x, y } = simulation.pose(index + 1);
    expect(Math.hypot(x - 500 * column, y - 500 * row)).toBeLessThan(80);
    expect(simulation.outputs(index + 1).slice(1)).toEqual(["brake", "brake"]);
  }
  expect(simulation.pose()).toEqual(simulation.pose(1));
  expect(() => simulation.pose(0)).toThrow("Use 1 to 2.");
}, 120_000);

test("a fleet is refused where there can be none", async () => {
  await expect(simulate({ world: {} }).connectFleet()).rejects.toThrow("use connect()");
  await expect(simulate({ world: { robots: [{ count: 2 }] } }).connectFleet()).rejects.toThrow("List each");
  await expect(connectFleet({ port: "usb", transport: {} })).rejects.toThrow("both a port and a transport");
});
