// Has the text checked and built as it is typed. Only the newest text ever waits its turn.
import { sleep } from "../../../common/timers.js";
import { causeOf } from "../../../common/user-error.js";
import { findingOfText } from "../../programs/findings.js";
import type { Language, Report } from "./language.js";
import type { ProjectFiles } from "./project.js";

const PAUSE_MS = 100;
/** A check cannot see all that a build found, so a clean one waits this long for the build, lest errors blink. */
const GRACE_MS = 200;
const LONGEST_BUILD_PAUSE_MS = 600;

interface Question {
  readonly files: ProjectFiles;
  readonly path: string;
}

export interface Answer extends Question, Report {
  readonly isBuilt: boolean;
}

export class Checker {
  private newest: Question | undefined;
  private readonly turns: Record<"check" | "build", Promise<unknown>> = {
    check: Promise.resolve(),
    build: Promise.resolve(),
  };
  private buildMs: number = 0;

  constructor(
    private readonly language: Pick<Language, "check" | "build">,
    private readonly onAnswer: (answer: Answer) => void,
  ) {}

  async ask(files: ProjectFiles, path: string): Promise<void> {
    const isTyping = this.newest?.path === path;
    const question = { files, path };
    this.newest = question;
    if (isTyping) await sleep(PAUSE_MS);
    const checked = await this.inTurn("check", question);
    if (!checked) return;
    const grace = setTimeout(() => this.tell(question, checked, false), checked.findings.length > 0 ? 0 : GRACE_MS);
    // A build cannot be stopped, so a slow one waits for a longer pause.
    if (isTyping && this.buildMs > GRACE_MS) await sleep(Math.min(this.buildMs / 4, LONGEST_BUILD_PAUSE_MS));
    const built = await this.inTurn("build", question);
    clearTimeout(grace);
    if (built) this.tell(question, built, true);
  }

  private tell(question: Question, report: Report, isBuilt: boolean): void {
    if (question === this.newest) this.onAnswer({ ...question, ...report, isBuilt });
  }

  /** Gives nothing if the text has changed by the time that its turn comes. */
  private inTurn(kind: "check" | "build", question: Question): Promise<Report | undefined> {
    const { files, path } = question;
    const report = this.turns[kind].then(async () => {
      if (question !== this.newest) return undefined;
      const start = Date.now();
      try {
        return await this.language[kind](files, path);
      } catch (error) {
        return { findings: [findingOfText(causeOf(error), path, true)] };
      } finally {
        if (kind === "build") this.buildMs = Date.now() - start;
      }
    });
    this.turns[kind] = report;
    return report;
  }
}
