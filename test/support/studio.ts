// The studio's static files behind a plain web server, and in Chromium.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { packageFile } from "../../host/node/disk.js";
import { chromiumPath } from "./dashboard.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const BASE = "/class 7b/lego/";

/** It serves under a path, as a school's web space does. */
export async function serveStatic(folder = packageFile("dist", "studio")) {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const name = path.slice(BASE.length) || "index.html";
    const body = path.startsWith(BASE) && (await readFile(join(folder, name)).catch(() => undefined));
    if (body) response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    else response.writeHead(404).end("Not found");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: new URL(BASE, `http://127.0.0.1:${server.address().port}`).href,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Call it in a `describe`. It gives what opens the studio for a new user. */
export function studioInChromium() {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath() });
  }, 60_000);
  afterAll(() => browser?.close());

  /** `prepare` gets the browser's context before the first visit. With no `url`, the static files are served. */
  return async (finishing, { url, prepare } = {}) => {
    const server = url ? undefined : await serveStatic();
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
    finishing(() => context.close().finally(() => server?.close()));
    context.setDefaultTimeout(60_000);
    const home = url ?? server.url;
    const problems = [];
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on("request", (it) => new URL(it.url()).origin === new URL(home).origin || problems.push(it.url()));
    await prepare?.(context);
    async function newTab(address = home) {
      const page = await context.newPage();
      await page.goto(address);
      return {
        page,
        press: (name) => page.getByRole("button", { name }).click(),
        open: (name) => page.getByRole("link", { name }).click(),
        see: (text) => page.getByText(text).first().waitFor(),
      };
    }
    return { ...(await newTab()), newTab, context, server, problems, url: home };
  };
}
