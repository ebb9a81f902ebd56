// A session's build, and why its source as it is now does not build.
import type { Files } from "../../common/files.js";
import { causeOf, UserError } from "../../common/user-error.js";
import type { Build } from "../programs/load-build.js";
import { loadProject } from "./load-project.js";

export const DOES_NOT_BUILD = "The program does not build. Mend its errors, and try again.";

export class Builds {
  error: string | null = null;

  constructor(
    private readonly files: Files,
    public current: Build,
    private readonly onFailure: () => void,
  ) {
    this.take(current);
  }

  take(build: Build): void {
    this.current = build;
    this.error = build.failure ? this.describeFailure(build.failure) : null;
  }

  /** Builds the source afresh, and leaves `current` as it is. */
  async load(debug: boolean | undefined = this.current.project.debug): Promise<Build> {
    try {
      const build = await loadProject(this.files, { ...this.current.project, debug });
      this.error = null;
      return build;
    } catch (error) {
      this.error = this.describeFailure(causeOf(error));
      this.onFailure();
      throw new UserError(DOES_NOT_BUILD);
    }
  }

  private describeFailure(cause: string): string {
    const consequence = this.current.failure
      ? "nothing runs until it is mended"
      : "the brick keeps the program that it had";
    return `The source does not build, so ${consequence}.\n\n${cause}`;
  }
}
