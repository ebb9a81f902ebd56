// Starts the studio: the page, with the browser's adapters.
// The shared styles come first, so that those of the studio can refine them.
import "../dashboard/page/styles/index.css";
import { render } from "preact";
import { StudioPage } from "../dashboard/page/studio/studio-page.js";
import { openWorkspace } from "./open-workspace.js";
import { realBrick } from "./real-brick.js";
import { simulatedBrick } from "./simulated-brick.js";
import { startCompiler } from "./start-compiler.js";

const compiler = startCompiler();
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
