import { parentPort } from "node:worker_threads";
import { launchCompilerThread } from "./launch.js";

if (parentPort) void launchCompilerThread(parentPort);
