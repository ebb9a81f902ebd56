// The commands that talk to a brick, in this process and on virtual time.

import { stripVTControlCharacters } from "node:util";
import { vi } from "vitest";
import { main } from "../../bin/main.js";
import { historyInMemory } from "../../host/link/history.js";
import { SimulatedTransport } from "../../host/sim/simulated-transport.js";
import { engineFor } from "./worlds.js";

const state = vi.hoisted(() => ({ open: undefined, signal: undefined, history: undefined }));
vi.mock("../../host/node/download-history.js", () => ({ historyOnDisk: () => state.history }));
vi.mock("../../host/node/towers/ports.js", () => ({ openPort: async () => state.open() }));
vi.mock("../../bin/interrupt.js", async (original) => ({ ...(await original()), interruptSignal: () => state.signal }));

/** A brick, and an `rcxc` whose every port leads to it. `wrap` may put something between the two. */
export function brickAtHand({ firmware = "0328", world, seed, faults, engine: given, wrap = (it) => it } = {}) {
  const engine = given ?? engineFor(world, firmware, seed, faults);
  const history = historyInMemory();
  let opened = 0;

  /** `interruptWhen` is asked before each request, and presses Ctrl-C. */
  async function rcxc(line, { interruptWhen = () => false } = {}) {
    const output = { stdout: "", stderr: "" };
    const controller = new AbortController();
    state.history = history;
    state.signal = controller.signal;
    state.open = () => {
      opened++;
      const transport = new SimulatedTransport(engine);
      const write = transport.write.bind(transport);
      transport.write = (bytes) => {
        if (interruptWhen(output)) controller.abort();
        return write(bytes);
      };
      return wrap(transport, engine);
    };
    const into = (name, end) => (text) => {
      output[name] += stripVTControlCharacters(String(text)) + end;
      return true;
    };
    const spies = [
      vi.spyOn(console, "log").mockImplementation(into("stdout", "\n")),
      vi.spyOn(console, "error").mockImplementation(into("stderr", "\n")),
      vi.spyOn(process.stdout, "write").mockImplementation(into("stdout", "")),
      vi.spyOn(process.stderr, "write").mockImplementation(into("stderr", "")),
    ];
    const args = Array.isArray(line) ? line : line.split(" ");
    try {
      await main(args);
      return { status: process.exitCode ?? 0, ...output, json: args.includes("--json") && JSON.parse(output.stdout) };
    } finally {
      process.exitCode = undefined;
      for (const spy of spies) spy.mockRestore();
    }
  }
  return {
    engine,
    rcxc,
    timesOpened: () => opened,
    get machine() {
      return engine.bricks[0].machine;
    },
  };
}
