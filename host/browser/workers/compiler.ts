// The compiler's worker. It answers the editor, or builds for it and for the sessions.
import { expose } from "comlink";
import { projectLanguage } from "../language/project-language.js";
import { packagedTexts } from "../packaged-files.js";

export type { Compiled } from "../language/kept-builds.js";
export type { Compiler } from "../language/project-language.js";

expose(projectLanguage(packagedTexts));
