// What the studio's page is given by its adapters.
import type { Language } from "../../studio/language.js";
import type { Workspace } from "../../studio/workspace.js";
import type { RealBrick } from "./tower/real-brick.js";

export interface Studio {
  readonly workspace: Workspace;
  readonly language: Language;
  readonly brick: RealBrick;
}
