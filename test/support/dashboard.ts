// The dashboard of a running `rcxc`, over HTTP and in Chromium.
import { spawnSync } from "node:child_process";
import { startRcxc } from "./cli.js";

export async function startDashboard(args, options) {
  const rcxc = startRcxc([...args, "--ui-port", "0"], options);
  const [url] = await rcxc.printed(/http:\S+/);
  return { ...rcxc, url };
}

export const chromiumPath = () => spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();

/** `problems` gathers the page's errors, and what it has asked of other sites. */
export async function openPage(browser, url, finishing) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(60_000);
  finishing(() => page.close());
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || problems.push(request.url()));
  await page.goto(url);
  async function onScreen(column, row) {
    const toScreen = (map, [x, y]) => new DOMPoint(x, y).matrixTransform(map.getScreenCTM()).toJSON();
    const { x, y } = await page.getByLabel("Map", { exact: true }).evaluate(toScreen, [500 * column, -500 * row]);
    return [x, y];
  }
  return {
    page,
    problems,
    press: (name) => page.getByRole("button", { name }).click(),
    open: (name) => page.getByRole("link", { name }).click(),
    see: (text) => page.getByText(text).first().waitFor(),
    clickMap: async (column, row) => page.mouse.click(...(await onScreen(column, row))),
    async dragMap(from, to) {
      const [start, end] = [await onScreen(...from), await onScreen(...to)];
      await page.mouse.move(...start);
      await page.mouse.down();
      await page.mouse.move(...end, { steps: 3 });
      await page.mouse.up();
    },
  };
}
