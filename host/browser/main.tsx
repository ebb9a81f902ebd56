// Starts the studio: the page, with the browser's adapters.
// The shared styles come first, so that those of the studio can refine them.
import "../dashboard/page/styles/index.css";
import { wrap } from "comlink";
import { render } from "preact";
import { StudioPage } from "../dashboard/page/studio/studio-page.js";
import type { Language } from "../dashboard/studio/language.js";
import { openWorkspace } from "./open-workspace.js";
import { realBrick } from "./real-brick.js";
import { simulatedBrick } from "./simulated-brick.js";
import type { Compiler } from "./workers/compiler.js";

const compiler = wrap<Compiler & Language>(new Worker("compiler.js", { type: "module" }));
const workspace = await openWorkspace();
render(
  <StudioPage
    workspace={workspace}
    language={compiler}
    simulated={simulatedBrick(workspace, compiler)}
    brick={realBrick(workspace, compiler)}
  />,
  document.body,
);
