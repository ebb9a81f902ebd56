import { encode } from "../../../compiler/bytecode/encoding.js";
import { OUTPUT_NAMES } from "../../../compiler/bytecode/machine.js";
import { dependsOnOverrides, UNDO_OVERRIDES } from "../../../compiler/bytecode/overrides.js";
import { FINGERPRINT_VARIABLE, fingerprintOf, type Program } from "../../../compiler/bytecode/program.js";
import { headerOf } from "../../protocol/console-lines.js";
import { ConsoleTap } from "../brick/console-tap.js";
import type { Machine } from "../brick/machine.js";
import { isRunning } from "../brick/outputs.js";
import type { Engine } from "../engine.js";
import { type FailedCheck, watchRuntimeChecks } from "../runtime-checks.js";

/** Puts a program on a robot's virtual brick and starts it, without the link and in no time. */
export class ProgramRunner {
  readonly machine: Machine;
  readonly failedChecks: readonly FailedCheck[];
  /** Until the program has published its names, its variables hold nothing of its own. */
  private isPublished: boolean = false;

  constructor(
    private readonly engine: Engine,
    private readonly robot: number,
    readonly program: Program,
    private readonly initialValues: Readonly<Record<string, number>>,
  ) {
    this.machine = engine.bricks[robot].store(program.chunks);
    this.failedChecks = watchRuntimeChecks(this.machine, program);
    this.machine.console = program.console && new ConsoleTap(program.console);
  }

  /** The shared variables get the world's values once the program has set its own first ones. */
  start(): void {
    const { engine, program, initialValues } = this;
    this.machine.startTask(0);
    if (program.shared.length === 0) return;
    const { variables } = this.machine;
    const fingerprint = fingerprintOf(program.shared);
    variables[FINGERPRINT_VARIABLE] = 0;
    this.isPublished = false;
    const writeOncePublished = (): void => {
      if (variables[FINGERPRINT_VARIABLE] !== fingerprint) return;
      for (const [name, value] of Object.entries(initialValues)) variables[program.shared.indexOf(name)] = value;
      this.isPublished = true;
      engine.watchers.delete(writeOncePublished);
    };
    engine.watchers.add(writeOncePublished);
  }

  /** An earlier start may have left output overrides behind. */
  restart(): void {
    if (dependsOnOverrides(this.program))
      for (const request of UNDO_OVERRIDES) this.engine.bricks[this.robot].answer(encode(request));
    this.start();
  }

  get hasEnded(): boolean {
    return !this.machine.isRunning;
  }

  get shared(): Record<string, number> {
    const names = this.isPublished ? this.program.shared : [];
    return Object.fromEntries(names.map((name, variable) => [name, this.machine.variables[variable]]));
  }

  get consoleWarnings(): string[] {
    if (this.program.console || !headerOf(this.machine.memory.entries(1))) return [];
    return ["The program uses console.log, and an image does not hold the text. To see the lines, run its .ts file."];
  }

  get motorWarnings(): string[] {
    return OUTPUT_NAMES.filter((_, output) => this.hasEnded && isRunning(this.machine.drives[output])).map(
      (name) => `The program ended with motor ${name} still running. End with brake() or stopAllTasks().`,
    );
  }
}
