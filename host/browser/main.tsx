// Starts the studio: the page, with the browser's adapters.
import { wrap } from "comlink";
import { render } from "preact";
import { StudioPage } from "../dashboard/page/studio/studio-page.js";
import type { Language } from "../dashboard/studio/language.js";
import { openWorkspace } from "./open-workspace.js";
import { realBrick } from "./real-brick.js";
import type { Compiler } from "./workers/compiler.js";
import "../dashboard/page/styles/index.css";

const compiler = wrap<Compiler & Language>(new Worker("compiler.js", { type: "module" }));
const workspace = await openWorkspace();
render(<StudioPage workspace={workspace} language={compiler} brick={realBrick(workspace, compiler)} />, document.body);
