import { expect, test } from "vitest";
import { yieldToEventLoop } from "../../common/yield.js";

test("a loop that yields lets the event loop run each time, and leaves no port open", async () => {
  const ports = () => process.getActiveResourcesInfo().filter((kind) => kind === "MessagePort").length;
  const before = ports();
  let turns = 0;
  for (let count = 0; count < 20; count++) {
    setImmediate(() => turns++);
    await yieldToEventLoop();
  }
  expect(turns).toBeGreaterThanOrEqual(19);
  await new Promise(setImmediate);
  await new Promise(setImmediate);
  expect(ports()).toBeLessThanOrEqual(before);
});
