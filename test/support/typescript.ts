// TypeScript's own tools, each in a process of its own.
import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { packageFile } from "../../host/node/disk.js";

export const tsc = (cwd, name = "typescript") =>
  spawnSync(process.execPath, [packageFile("node_modules", name, "bin", "tsc")], { cwd, encoding: "utf8" });

/** Talks to a tsserver as an editor does. Without `server`, it is one from outside the project. */
export function startEditor(project, server = undefined) {
  const start = server
    ? [server]
    : [packageFile("node_modules", "typescript6", "lib", "tsserver.js"), "--pluginProbeLocations", project];
  const child = spawn(process.execPath, [...start, "--disableAutomaticTypingAcquisition"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const heard = new EventEmitter();
  createInterface(child.stdout).on("line", (line) => {
    if (!line.startsWith("{")) return;
    const message = JSON.parse(line);
    heard.emit(message.event ?? `reply ${message.request_seq}`, message);
  });

  let updates = 0;
  heard.on("projectsUpdatedInBackground", () => updates++);

  let seq = 0;
  async function request(command, args) {
    child.stdin.write(`${JSON.stringify({ seq: ++seq, type: "request", command, arguments: args })}\n`);
    const [{ success, message, body }] = await once(heard, `reply ${seq}`);
    if (!success) throw new Error(message);
    return body;
  }

  const texts = new Map();
  /** Opens a file, or replaces its text. Nothing is saved. */
  function type(name, text = readFileSync(join(project, name), "utf8")) {
    texts.set(name, text);
    return request("updateOpen", {
      openFiles: [{ file: join(project, name), fileContent: text, projectRootPath: project }],
    });
  }
  /** What the server says at once, each with the text that it marks. */
  async function errorsIn(name) {
    const found = await request("semanticDiagnosticsSync", { file: join(project, name) });
    const lines = texts.get(name).split("\n");
    return found.map((it) => ({
      ...it,
      marked: lines[it.start.line - 1].slice(it.start.offset - 1, it.end.offset - 1),
    }));
  }
  /** Asks again each time that the server says it has news, until the errors pass the test. */
  async function errorsOnce(name, isExpected) {
    for (;;) {
      const known = updates;
      const errors = await errorsIn(name);
      if (isExpected(errors)) return errors;
      if (updates === known) await once(heard, "projectsUpdatedInBackground");
    }
  }
  return { request, type, errorsIn, errorsOnce };
}
