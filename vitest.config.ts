import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These replace modules, so each needs its own copies. The rest share a worker's loaded and warmed-up compiler. */
const MOCKING = [
  "test/bin/{brick-commands,calibrate,firmware,inspect,own-files}.test.ts",
  "test/host/link/towers.test.ts",
  "test/host/vision/webcam.test.ts",
];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    // One more than the cores, since the end-to-end group spends most of its time waiting.
    maxWorkers: availableParallelism() + 1,
    globalSetup: "test/support/scratch.ts",
    projects: [
      { extends: true, test: { name: "shared", include: ["test/**/*.test.ts"], exclude: MOCKING, isolate: false } },
      { extends: true, test: { name: "mocking", include: MOCKING } },
    ],
  },
});
