import { defineConfig } from "vitest/config";

/** These replace modules, so each needs its own copies. The rest share a worker's loaded and warmed-up compiler. */
const MOCKING = [
  "test/bin/{brick-commands,calibrate,console,firmware,inspect,own-files,seeing}.test.ts",
  "test/host/node/{towers,webcam}.test.ts",
  "test/host/dashboard/variables.test.ts",
];
/**
 * Chromium and what it talks to need all the processors, so these run last, and one at a time.
 * A machine that stalls can still fail one, so it gets a second try.
 */
const BROWSER = ["test/bin/dashboard.test.ts", "test/browser/*.test.ts"];
/** These wait on the wall clock, or make many large builds, so they have a command of their own. */
const END_TO_END = [
  "test/bin/{compile-while-connecting,editor,end-to-end,fleet,init,navigate,rides,studio}.test.ts",
  "test/host/navigator/{changing-lot,fleet,navigate,real-floor}.test.ts",
  "test/host/{fleet-library,lab/line-maze,link/faults,link/fleet,sim/own-worlds}.test.ts",
  "test/compiler/passes/fork*.test.ts",
  "test/robot/*.test.ts",
  "test/host/dashboard/fleet.test.ts",
];
/** As those, but they replace modules. */
const END_TO_END_MOCKING = ["test/bin/numbering.test.ts"];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    maxWorkers: "100%",
    globalSetup: "test/support/scratch.ts",
    projects: [
      {
        extends: true,
        test: {
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: [...MOCKING, ...END_TO_END, ...END_TO_END_MOCKING, ...BROWSER],
          isolate: false,
        },
      },
      { extends: true, test: { name: "mocking", include: MOCKING } },
      { extends: true, test: { name: "end-to-end", include: END_TO_END, isolate: false } },
      { extends: true, test: { name: "end-to-end-mocking", include: END_TO_END_MOCKING } },
      {
        extends: true,
        test: {
          name: "browser",
          include: BROWSER,
          maxWorkers: 1,
          testTimeout: 180_000,
          retry: 1,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
