import { spawnSync } from "node:child_process";

export const isInstalled = (tool) => spawnSync(tool, ["-h"], { stdio: "ignore" }).error === undefined;

/** Whether tests that need this program are to be skipped. In CI they run, and fail without it. */
export const lacks = (tool) => !process.env.CI && !isInstalled(tool);
