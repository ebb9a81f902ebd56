import { render } from "preact";
import { App } from "./app.js";
import "./styles/theme.css";
import "./styles/frame.css";
import "./styles/map.css";
import "./styles/panels.css";
import "./styles/code.css";
import "./styles/replay.css";
import "./styles/print.css";

render(<App />, document.body);
