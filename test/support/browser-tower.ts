// Leads a page's Web Serial and WebUSB to the virtual tower, on the wall clock.
import { PassThrough, Writable } from "node:stream";
import { RealTimeTower } from "../../host/node/virtual-tower/real-time.js";
import { createEngine } from "../../host/setup/simulator.js";
import { parseLot } from "../../host/world/lot.js";
import { deviceApis } from "./device-apis.js";

/** Runs in the page, where `window.devices` then plays the world. */
async function install(makeApis) {
  // A page that is being unloaded no longer reaches the test, so the next one hands over its last bytes.
  let isLeaving = false;
  addEventListener("pagehide", () => (isLeaving = true));
  const keep = (bytes) => sessionStorage.setItem("last bytes", JSON.stringify(bytes));
  const devices = makeApis((bytes) => (isLeaving ? keep(bytes) : window.towerSend(bytes)));
  const last = location.origin !== "null" && sessionStorage.getItem("last bytes");
  if (last) window.towerSend(JSON.parse(last)).then(() => sessionStorage.removeItem("last bytes"));
  window.devices = devices;
  for (const api of ["serial", "usb"]) Object.defineProperty(navigator, api, { value: devices[api] });
  for (;;) for (const news of await window.towerNews()) devices.receive(news);
}

/** Pass `prepare` to the studio. `spoil` may turn each byte that comes in into the name of a line error. */
export function towerForPage(finishing, { kind = "serial", firmware = "0328", world } = {}) {
  const faults = kind === "usb" ? ["no-echo", "clipped-header"] : [];
  const engine = createEngine(world && parseLot(world), firmware, 1, faults);
  const clock = new RealTimeTower(engine);
  finishing(() => clock.stop());
  const tower = { engine, isSilent: false, sentBytes: 0, spoil: () => undefined };
  Object.defineProperty(tower, "machine", { get: () => engine.bricks[0].machine });
  const input = new PassThrough();
  let news = [];
  let wake = () => undefined;
  const write = (bytes, _, done) => {
    for (const byte of bytes) news.push(tower.spoil() ?? [byte]);
    wake();
    done();
  };
  clock.plug(input, new Writable({ write }));
  tower.prepare = async (context) => {
    await context.exposeFunction("towerSend", (bytes) => {
      tower.sentBytes += bytes.length;
      if (!tower.isSilent) input.write(Uint8Array.from(bytes));
    });
    await context.exposeFunction("towerNews", async () => {
      if (news.length === 0) await new Promise((resolve) => (wake = resolve));
      const taken = news;
      news = [];
      return taken;
    });
    await context.addInitScript(`(${install})(${deviceApis})`);
  };
  return tower;
}
