import { spawnSync } from "node:child_process";

/** Whether tests that need this program are to be skipped. In CI they run, and fail without it. */
export function lacks(tool) {
  return !process.env.CI && spawnSync(tool, ["-h"], { stdio: "ignore" }).error !== undefined;
}
