// A thread of `repeatShift`. It runs the shift with each seed that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { runShift, type ShiftPlan } from "../../setup/simulated-shift.js";

parentPort?.on("message", async (seed: number) => {
  parentPort?.postMessage({ outcome: await runShift(workerData as ShiftPlan, seed) });
});
