import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Broadcast } from "../../../host/node/dashboard/broadcast.js";
import { serve } from "../../../host/node/dashboard/server.js";

async function serving() {
  const obeyed = [];
  const served = { state: () => ({}), handle: async (it) => void obeyed.push(it), frame() {}, setPages() {} };
  const { url, close } = await serve(served, 0);
  onTestFinished(close);
  async function ask(path, headers, body) {
    const asking = request(url, { path, headers, method: body ? "POST" : "GET" }).end(body);
    const [response] = await once(asking, "response");
    response.destroy();
    return response;
  }
  return { url: new URL(url), served, obeyed, ask };
}
const GO = '{"kind":"go"}';

test("only its own page may ask anything of it", async () => {
  const { url, obeyed, ask } = await serving();
  expect(url.hostname).toBe("127.0.0.1");
  for (const headers of [
    { host: "example.test" },
    { host: `example.test:${url.port}` },
    { origin: "http://example.test" },
    { origin: "null" },
    { origin: `http://127.0.0.1:${Number(url.port) + 1}` },
  ])
    for (const [path, body] of [["/"], ["/events"], ["/command", GO]])
      expect((await ask(path, headers, body)).statusCode).toBe(403);
  expect((await ask("/frame/0", { "sec-fetch-site": "cross-site" })).statusCode).toBe(403);
  expect(obeyed).toEqual([]);

  const local = `localhost:${url.port}`;
  expect((await ask("/command", { host: local, origin: `http://${local}` }, GO)).statusCode).toBe(200);
  expect(obeyed).toEqual([{ kind: "go" }]);
  expect((await ask("/")).headers["content-security-policy"]).toContain("frame-ancestors 'none'");
});

test("it serves only its own files, obeys only what it knows, and names a port that is taken", async () => {
  const { url, served, obeyed, ask } = await serving();
  expect((await ask("/../../package.json")).statusCode).toBe(404);
  for (const body of ["{", '{"kind":"format"}', '{"kind":"editCamera","camera":0,"keys":{"source":"a.png"}}'])
    expect((await ask("/command", {}, body)).statusCode).toBe(400);
  expect(obeyed).toEqual([]);
  await expect(serve(served, Number(url.port))).rejects.toThrow(/it is in use. Choose another with --ui-port/);
});

test("a page gets what has changed, a slow one skips ahead, and a new one gets all", () => {
  const pageOf = (got = []) =>
    Object.assign(new EventEmitter(), {
      got,
      writeHead: () => ({ write() {} }),
      write: (text) => got.push(JSON.parse(text.slice("data:".length))),
    });
  const [quick, slow, late, counts] = [pageOf(), pageOf(), pageOf(), []];
  let count = 0;
  const broadcast = new Broadcast(
    () => ({ name: "a\nb", count }),
    (pages) => counts.push(pages),
  );
  broadcast.close();
  for (const page of [quick, slow]) broadcast.add(page);
  for (count = 1; count < 3; count++) {
    slow.writableNeedDrain = count === 1;
    broadcast.send();
  }
  quick.emit("close");
  broadcast.add(late);
  expect(quick.got).toEqual([{ name: "a\nb", count: 0 }, { count: 1 }, { count: 2 }]);
  expect(slow.got.map((it) => it.count)).toEqual([0, 2, 3]);
  expect([late.got, counts]).toEqual([[{ name: "a\nb", count: 3 }], [1, 2, 1, 2]]);
});
