// What the API refuses, and what its documentation must say.
import { expect, test } from "vitest";
import { compile } from "../../compiler/index.js";
import { API_ENTRIES } from "../support/api-entries.js";
import { sourceFile } from "../support/programs.js";

const errorsOf = (source, target) => compile(sourceFile(source), { target }).diagnostics;
const PARTS = `const eye = lightSensor(1), n = shared(1), mail = whenMessage(), m = motor("A");`;

test.each([
  ["display(10000)", "RCX3004", /number to display/],
  ["display(1, 4)", "RCX3004", /decimals/],
  ["display(1, n.get())", "RCX2008", /decimals/],
  ["selectView(n.get() as 1)", "RCX2008", /the view/],
  ["selectView(4 as 1)", "RCX2011", /"watch", 1, 2, 3, "A", "B" or "C"/],
  ["setWatch(24, 0)", "RCX3004", /hour/],
  ["setWatch(0, 60)", "RCX3004", /minute/],
  ["setIdleMinutes(256)", "RCX3004", /idle time/],
  [`outputLimits("A").setMaxPower(8)`, "RCX3004", /power/],
  [`sensor(2, "boolean", { slope: 32 })`, "RCX3004", /slope/],
  [`sensor(2, "raw", { powered: n.get() > 0 })`, "RCX2008", /powered/],
  [`sensor(1, "raw", { powered: true })`, "RCX4007", /already has a light sensor/],
  [`sensor(2, "edges"); sensor(2, "pulses")`, "RCX4007", /passive "edges" sensor/],
  [`sensor(2, "raw").reset()`, "RCX2001", /reset/],
  [`whenPressed(sensor(2, "pulses"))`, "RCX2011", /mode "boolean"/],
  ["whenPressed({ pressed: () => true })", "RCX2011", /touch sensor/],
  ["whenAbove(eye, 700)", "RCX3004", /level is 700/],
  ["whenBetween(eye, 60, 40)", "RCX3004", /level is 40/],
  ["whenBelow(eye, 40, -1)", "RCX3004", /hysteresis/],
  [`${"signal();".repeat(15)} whenAbove(eye, 1)`, "RCX4010", /16 events/],
  ["while (true) signal()", "RCX2009", /signal/],
  ["waitFor([mail, n.get() ? mail : whenAbove(eye, 5)])", "RCX2005", /an event/],
  [`const guard = task(() => {}); ${"task(() => {});".repeat(8)} task(() => {})`, "RCX4002", /guard, one on line 1/],
  ["waitFor([])", "RCX2011", /empty/],
  ["waitFor({ fire() {} })", "RCX2011", /an event/],
  ["hold(m, 256, () => {})", "RCX3004", /priority/],
  ["hold(m, n.get(), () => {})", "RCX2008", /priority/],
  ["runUntil(mail, () => waitFor(mail))", "RCX4011", /already/],
  ["const a = () => hold(m, 1, () => {}), b = () => a(); runUntil(mail, b); a()", "RCX4011", /already/],
  ["hold(m, 1, () => runUntil(mail, () => {}))", "RCX4011", /already/],
  [`for (const level of [1, 2, 3, 4, 5]) waitFor(whenAbove(timer(), level))`, "RCX4003", /timers/],
])("%s is refused", (source, code, message) => {
  expect(errorsOf(`${PARTS} ${source};`, "rcx2")).toMatchObject([{ code, message: expect.stringMatching(message) }]);
});

test("rcx1 refuses exactly the functions whose comments say that they need rcx2", () => {
  const functions = API_ENTRIES.filter(({ kind }) => kind === "function");
  const calls = functions.map(({ name }) => `if (n.get()) (${name} as () => unknown)();`);
  const refused = errorsOf(`const n = shared(1);\n${calls.join("\n").replaceAll(" as ", " as unknown as ")}`, "rcx1")
    .filter(({ code }) => code === "RCX4008")
    .map(({ message, hint }) => [message.split("(")[0], hint.endsWith(", or build for rcx2")]);
  expect(refused).toEqual(
    functions.filter(({ comment }) => /Needs rcx2/.test(comment)).map(({ name }) => [name, true]),
  );
});

test("every function and method has a doc comment", () => {
  expect(API_ENTRIES.filter(({ comment }) => comment === "")).toEqual([]);
});
