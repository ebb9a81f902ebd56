import { defineConfig } from "vitest/config";

export default defineConfig({
  // Every core, since the end-to-end group spends most of its time waiting.
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000, maxWorkers: "100%" },
});
