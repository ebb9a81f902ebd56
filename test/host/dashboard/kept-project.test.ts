import { expect, test } from "vitest";
import { Drafts } from "../../../host/dashboard/studio/drafts.js";
import { KeptProject, mayReplace } from "../../../host/dashboard/studio/kept-project.js";

const bytesOf = (text) => (text === undefined ? undefined : new TextEncoder().encode(text));
const textsOf = (files) => Object.fromEntries([...files].map(([path, bytes]) => [path, Buffer.from(bytes).toString()]));

/** One store and one browser's storage, for any number of tabs. */
function machine(texts) {
  const files = new Map(Object.entries(texts).map(([path, text]) => [path, bytesOf(text)]));
  const notes = new Map();
  const faults = { isDown: false, losesAnswers: false, refused: undefined, isFull: false };
  const store = {
    async read() {
      if (faults.isDown || faults.losesAnswers) throw new Error("gone");
      return new Map([...files].map(([path, bytes]) => [path, bytes.slice()]));
    },
    async save(draft) {
      if (faults.isDown || (draft.bytes && draft.path === faults.refused)) throw new Error("gone");
      if (!mayReplace(files.get(draft.path), draft)) return false;
      if (draft.bytes) files.set(draft.path, draft.bytes);
      else files.delete(draft.path);
      if (faults.losesAnswers) throw new Error("gone");
      return true;
    },
  };
  const storage = {
    keys: () => [...notes.keys()],
    get: (key) => notes.get(key),
    set(key, text) {
      if (faults.isFull) throw new Error("full");
      notes.set(key, text);
    },
    remove: (key) => notes.delete(key),
  };
  const conflicts = [];
  let tabs = 0;
  async function open(id = "project") {
    const drafts = new Drafts(storage, id, `tab${++tabs}`);
    const project = new KeptProject(store, drafts, Boolean, (...it) => conflicts.push(it));
    await project.sync();
    const type = (path, text) => project.change(path, bytesOf(text)) ?? project.sync();
    return { project, type };
  }
  return { files, notes, faults, conflicts, open };
}

test("typing that never reached the store is saved at the next opening of that project alone", async () => {
  const { files, notes, faults, open } = machine({ "a.ts": "0" });
  const { type, project } = await open();
  faults.isDown = true;
  await type("a.ts", "1");
  expect([project.failure, project.isAtRisk]).toEqual(["gone", false]);
  faults.isDown = false;
  await open("another");
  expect(textsOf(files)).toEqual({ "a.ts": "0" });
  expect(textsOf((await open()).project.files)).toEqual({ "a.ts": "1" });
  expect([textsOf(files), notes.size]).toEqual([{ "a.ts": "1" }, 0]);
});

test("a save whose answer was lost is no conflict, however much is typed afterwards", async () => {
  const { files, faults, conflicts, open } = machine({ "a.ts": "0" });
  const { type } = await open();
  faults.losesAnswers = true;
  await type("a.ts", "1");
  Object.assign(faults, { losesAnswers: false, isDown: true });
  for (let key = 2; key <= 300; key++) await type("a.ts", `${key}`);
  faults.isDown = false;
  await open();
  expect([textsOf(files), conflicts]).toEqual([{ "a.ts": "300" }, []]);
});

test("two tabs keep both their versions of one file, and share the others", async () => {
  const { files, conflicts, open } = machine({ "a.ts": "0", "a-mine.ts": "older" });
  const [first, second] = [await open(), await open()];
  await Promise.all([first.type("a.ts", "first"), second.type("a.ts", "second"), second.type("b.ts", "b")]);
  const all = { "a.ts": "first", "a-mine.ts": "older", "a-mine-2.ts": "second", "b.ts": "b" };
  expect([textsOf(files), textsOf(second.project.files)]).toEqual([all, all]);
  expect(conflicts).toEqual([["a.ts", "a-mine-2.ts"]]);
});

test.each([0, 1])("a tab opened beside one with unsaved typing makes no conflict (tab %i saves first)", async (at) => {
  const { files, faults, conflicts, open } = machine({ "a.ts": "0" });
  const first = await open();
  faults.isDown = true;
  await first.type("a.ts", "1");
  const tabs = [first, await open()];
  await first.type("a.ts", "2");
  faults.isDown = false;
  for (const { project } of [tabs[at], tabs[1 - at]]) await project.sync();
  expect([textsOf(files), conflicts]).toEqual([{ "a.ts": "2" }, []]);
});

test("a file is not removed if another has changed it, or while its new name is refused", async () => {
  const { files, faults, conflicts, open } = machine({ "a.ts": "a", "b.ts": "b" });
  const { type } = await open();
  files.set("a.ts", bytesOf("theirs"));
  await type("a.ts", undefined);
  faults.refused = "c.ts";
  await Promise.all([type("c.ts", "b"), type("b.ts", undefined)]);
  expect([textsOf(files), conflicts]).toEqual([{ "a.ts": "theirs", "b.ts": "b" }, [["a.ts", undefined]]]);
});

test("a file that was refused can be renamed after a reload", async () => {
  const { files, notes, faults, open } = machine({});
  faults.refused = "a.ts";
  await (await open()).type("a.ts", "a");
  const { type, project } = await open();
  await Promise.all([type("b.ts", "a"), type("a.ts", undefined)]);
  expect([textsOf(files), notes.size, project.failure]).toEqual([{ "b.ts": "a" }, 0, undefined]);
});

test("it knows when typing is in the page alone, and files that have not changed keep their identity", async () => {
  const { faults, open } = machine({ "a.ts": "0" });
  const { type, project } = await open();
  Object.assign(faults, { isDown: true, isFull: true });
  await type("a.ts", "1");
  expect(project.isAtRisk).toBe(true);
  const { files } = project;
  faults.isDown = false;
  await project.sync();
  expect([project.isAtRisk, project.failure]).toEqual([false, undefined]);
  expect(project.files).toBe(files);
});
