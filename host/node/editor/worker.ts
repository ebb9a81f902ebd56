// The thread that compiles for the plugin.
import { type MessagePort, workerData } from "node:worker_threads";
import { dirname } from "pathe";
import { overflowWarnings } from "../../../compiler/bytecode/overflow.js";
import { compileProgram } from "../../../compiler/compile.js";
import { type Finding, findingOfText, type Place } from "../../programs/findings.js";
import { BufferedFiles } from "./buffered-files.js";
import { type Job, type Reply, Signal } from "./messages.js";

/** Every plan runs it, and early. */
const EARLY_PASS = "mark-interruptible";

const { port, signals } = workerData as { readonly port: MessagePort; readonly signals: Int32Array };
/** The compiler keeps its parsed files for as long as it is given the same adapter. */
const files = new BufferedFiles();

function reply(message: Reply): void {
  port.postMessage(message);
  Atomics.add(signals, Signal.Replies, 1);
  Atomics.notify(signals, Signal.Replies);
}

function onOptimising(): void {
  if (Atomics.load(signals, Signal.Abandoned) !== 0) throw new Error("the text has changed");
  reply({ kind: "optimising" });
}

function findingsOf({ main, target, texts }: Job): Finding[] {
  files.hold(dirname(main), texts);
  const printAfter = { pass: EARLY_PASS, print: onOptimising };
  const { program, diagnostics } = compileProgram(files, main, { target, printAfter });
  const findings: Finding[] = program
    ? overflowWarnings(program).map((warning) => findingOfText(warning, main, false))
    : diagnostics.map(({ frame: _, ...diagnostic }) => ({ ...diagnostic, isError: true }));

  const editorNames = new Map([...texts.keys()].map((name) => [files.realPath(name), name]));
  const renamed = <Some extends Place>(place: Some): Some => ({
    ...place,
    file: editorNames.get(files.realPath(place.file)) ?? place.file,
  });
  return findings.map((finding) => ({ ...renamed(finding), calledFrom: finding.calledFrom?.map(renamed) }));
}

port.on("message", (job: Job) => reply({ kind: "done", findings: findingsOf(job) }));
