import { expect, test } from "vitest";
import { MemoryFiles } from "../../../common/memory-files.js";
import { EntryLoader } from "../../../host/browser/towers/entry-loader.js";

const SHOWN = { projectId: "a", world: "lot.yaml" };

function loaderOf(text) {
  const files = new MemoryFiles();
  files.write("lot.yaml", text);
  return { files, loader: new EntryLoader(files, (path, bytes) => files.write(path, bytes)) };
}

test("what is not saved of a lot outlasts another entry, a typing error and an edit of another key", () => {
  const { files, loader } = loaderOf("version: 1\n");
  const draft = loader.lotOf(SHOWN);
  draft.editRobot({ calibration: { speed: 99 } });
  expect(loader.lotOf({ ...SHOWN, projectId: "b" }).world.robots).toBeUndefined();
  files.write("lot.yaml", "version: 1\ngrid: {\n");
  expect(loader.lotOf(SHOWN)).toMatch(/^lot\.yaml:\d/);
  files.write("lot.yaml", "version: 1\n# A remark\n");
  expect(loader.lotOf(SHOWN)).toBe(draft);
  files.write("lot.yaml", "version: 1\ngrid: { columns: 7 }\n");
  const next = loader.lotOf(SHOWN);
  expect(next.world).toMatchObject({ grid: { columns: 7 }, robots: [{ calibration: { speed: 99 } }] });
  next.save();
  expect(loader.lotOf(SHOWN)).toBe(next);
});

test.each([
  ["version: 1\nrobots: [{ controller: brain.ts }]\n", /brain\.ts is a host controller/],
  ["version: 1\nrobots: 3\n", /^lot\.yaml:2/],
])("a world that names no program for a brick is not given the AGV in its place: %#", async (text, failure) => {
  const { loader } = loaderOf(text);
  const { build } = await loader.load(SHOWN, loader.lotOf(SHOWN), "rcx2");
  expect([build.project.file, build.failure]).toEqual([undefined, expect.stringMatching(failure)]);
});
