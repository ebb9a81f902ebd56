// Bundles the dashboard's page.
import { bundleForWeb, writeFolder } from "./web-bundle.js";

writeFolder("dist/page", await bundleForWeb(["main.tsx", "index.html"].map((name) => `host/dashboard/page/${name}`)));
