// Compares the variables that the dashboard shows, wherever a breakpoint would hold, with those in Node.
import { ts } from "ts-morph";
import { mainTaskNumber } from "../../../compiler/bytecode/launcher.js";
import { variableViews } from "../../../host/dashboard/brick/variable-views.js";
import { listProgram } from "../../../host/programs/listed-program.js";
import { Debugger } from "../../../host/setup/debugger/debugger.js";
import { LineEntries } from "../../../host/setup/debugger/line-entries.js";
import { compileFiles, memory } from "./build.js";
import { MAIN, runInNode } from "./in-node.js";
import { isPattern } from "./instrument.js";
import { isWrap, runOnBrick } from "./on-brick.js";
import { wholeProgram } from "./prelude.js";
import { Trace } from "./trace.js";

/** A loop that polls a flag shows nothing new after this many turns. */
const MAX_LOOKS_AT_AN_INSTRUCTION = 30;

const namesIn = (name) =>
  ts.isIdentifier(name) ? [name] : name.elements.flatMap((it) => (it.name ? namesIn(it.name) : []));

/** The identifiers that are declared right in this node, and not in a scope inside it. */
function declaredBy(node) {
  const lists = [...(node.statements ?? []).map((it) => it.declarationList), node.initializer];
  const declarations = lists.flatMap((it) => (it && ts.isVariableDeclarationList(it) ? it.declarations : []));
  return [...declarations, ...(ts.isFunctionLike(node) ? node.parameters : [])].flatMap(({ name }) => namesIn(name));
}

/** Whether it may change a variable while its statement still has work to do. */
function isInnerEffect(node) {
  const { SyntaxKind: Kind } = ts;
  if (!node.parent || ts.isExpressionStatement(node.parent)) return false;
  if (ts.isCallExpression(node)) return !ts.isOptionalChain(node);
  if (!ts.isBinaryExpression(node)) return [Kind.PlusPlusToken, Kind.MinusMinusToken].includes(node.operator);
  const { kind } = node.operatorToken;
  return kind >= Kind.FirstAssignment && kind <= Kind.LastAssignment && !isPattern(node);
}

/**
 * The same source on the same lines, which calls `$look` around each statement and each part of a loop's head, and
 * `$lookMidway` after each effect inside one.
 */
function withLooks(text) {
  const file = ts.createSourceFile(MAIN, text, ts.ScriptTarget.ES2022, true);
  const lineOf = (node) => file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  const gettersAt = (node) => {
    const inScope = new Map();
    for (let outer = node.parent; outer; outer = outer.parent)
      for (const name of declaredBy(outer)) if (!inScope.has(name.text)) inScope.set(name.text, lineOf(name));
    const getters = [...inScope].map(([name, line]) => `"${line} ${name}": () => ${name}`);
    return `{ ${getters} }`;
  };
  const lookAt = (node, line = lineOf(node)) => `$look(${line}, ${gettersAt(node)})`;
  const rewrite = (node) => {
    let made = "";
    let position = node.getStart();
    node.forEachChild((child) => {
      made += text.slice(position, child.getStart()) + rewrite(child);
      position = child.end;
    });
    made += text.slice(position, node.end);
    if (isInnerEffect(node)) made = ` $lookMidway(${made}, ${lineOf(node)}, ${gettersAt(node)})`;
    const { parent } = node;
    if (parent && (ts.isForOfStatement(parent) || ts.isForStatement(parent)) && parent.statement === node)
      return `{ ${lookAt(node, lineOf(parent))}; ${lookAt(node)}; ${made}; ${lookAt(node)}; ${lookAt(node, lineOf(parent))}; }`;
    // A default has a look on the function's line, which a call that gives the argument must have too.
    if (ts.isBlock(node) && parent.parameters?.some(({ initializer }) => initializer))
      return `{ ${lookAt(node, lineOf(parent))}; ${made.slice(1)}`;
    if (
      !parent ||
      ts.isBlock(node) ||
      ts.isFunctionDeclaration(node) ||
      ts.isImportDeclaration(node) ||
      ts.isLabeledStatement(parent)
    )
      return made;
    if (parent.statements?.includes(node)) return `${lookAt(node)}; ${made}; ${lookAt(node)};`;
    if ([parent.thenStatement, parent.elseStatement, parent.statement].includes(node))
      return `{ ${lookAt(node)}; ${made}; ${lookAt(node)}; }`;
    const isLoop = ts.isForStatement(parent) || ts.isWhileStatement(parent) || ts.isDoStatement(parent);
    const isDefault = ts.isParameter(parent) && parent.initializer === node;
    const isInHead = isLoop && [parent.condition, parent.incrementor, parent.expression].includes(node);
    return isInHead || isDefault || (ts.isArrowFunction(parent) && parent.body === node)
      ? `(${lookAt(node)}, [${made}, ${lookAt(node)}][0])`
      : made;
  };
  return rewrite(file);
}

/** Each number, boolean and string in a value, with the path to it. */
function leavesOf(path, value, depth = 0) {
  if (typeof value !== "object") return [[path, value === 0 ? 0 : value]];
  const fields = depth < 3 ? Object.entries(Object.getOwnPropertyDescriptors(value)) : [];
  return fields.flatMap(([key, field]) =>
    leavesOf(Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`, field.value, depth + 1),
  );
}

/** None if its declaration has not run yet. */
function declaredLeavesOf(name, get) {
  try {
    return leavesOf(name, get());
  } catch (error) {
    if (error instanceof ReferenceError) return [];
    throw error;
  }
}

/** By line and variable, and then by the number of readings so far, the values that Node has seen. */
function valuesInNode(files, text, trace) {
  const seen = new Map();
  const seenMidway = new Map();
  const note = (notes, line, getters) => {
    for (const [name, get] of Object.entries(getters)) {
      for (const [path, value] of declaredLeavesOf(name, get)) {
        const byTime = notes.get(`${line}: ${path}`) ?? new Map();
        notes.set(`${line}: ${path}`, byTime);
        byTime.set(trace.readingCount, (byTime.get(trace.readingCount) ?? new Set()).add(value));
      }
    }
  };
  globalThis.$look = (line, getters) => note(seen, line, getters);
  globalThis.$lookMidway = (result, line, getters) => {
    note(seenMidway, line, getters);
    return result;
  };
  const { firstValues } = runInNode({ ...files, [MAIN]: withLooks(text) }, trace);
  return { seen, seenMidway, firstValues };
}

const isCopy = (a, b) => a.name === b.name && a.line === b.line;
const isDeclaredAt = (scope, line) => scope.line < line;

/**
 * An optimised line may be moved past a reading. It may also be entered again midway, after a call or by a loop of its
 * own, when a part of it has had its effect.
 */
function valuesAround(byTime, midway, now, isDebug) {
  if (isDebug && byTime.has(now)) return byTime.get(now);
  const times = [...byTime.keys()];
  const near = [times.findLast((it) => it < now), now, times.find((it) => it > now)];
  const between = isDebug ? [] : [...midway].filter(([time]) => time >= (near[0] ?? now) && time <= (near[2] ?? now));
  const sets = [...near.map((time) => byTime.get(time) ?? []), ...between.map(([, values]) => values)];
  return new Set(sets.flatMap((values) => [...values]));
}

/**
 * Gives the wrong values up to the first wrap, how many were compared, and how many that Node has were a dash. Nothing
 * if it is refused. `compiled` is the program, if it has just been built.
 */
export function compareVariables(source, mode, { files = {}, seed = 0, compiled } = {}) {
  const text = wholeProgram(source);
  const program = compiled ?? compileFiles({ ...files, [MAIN]: text }, mode).program;
  if (!program) return undefined;
  const { seen, seenMidway, firstValues } = valuesInNode(files, text, new Trace(seed));
  const listed = listProgram(memory, program, MAIN, mode.debug);
  const trace = new Trace(seed);
  const result = { wrong: new Set(), compared: 0, dashes: new Set(), isDebug: program.isDebug };

  const hasTasks = program.chunks.some(({ kind, number }) => kind === "task" && number > 0);
  // Node does not go through the prelude's `logNear`, so it has not seen the variables from there.
  const unseenLine = source.includes("logNear") ? "1" : undefined;
  const compareAt = (line, views, isMain) => {
    if (line === unseenLine) return;
    for (const [index, { value }] of views.entries()) {
      const { scope, type, isStatic } = program.variables[index];
      const key = `${line}: ${scope.line} ${scope.name}`;
      const byTime = scope.file.endsWith(MAIN) && seen.get(key);
      // Node runs the tasks in another order than the brick does.
      if (!byTime || (hasTasks && (isStatic || (!isMain && !scope.isLocal)))) continue;
      const values = valuesAround(byTime, seenMidway.get(key) ?? [], trace.readingCount, program.isDebug);
      const number = type.members?.find(({ shown }) => shown === value)?.value;
      const isShownByACopy = () =>
        views.some((it, at) => it.value !== undefined && isCopy(program.variables[at].scope, scope));
      if (value !== undefined) result.compared++;
      else if (!isShownByACopy() && isDeclaredAt(scope, Number(line)))
        result.dashes.add(`${scope.name} at line ${line}`);
      if (value !== undefined && !values.has(value) && !values.has(number))
        result.wrong.add(`${scope.name} is ${value} at line ${line}, and in Node ${[...values].join(" or ")}`);
    }
  };
  const attach = (machine, mishaps) => {
    const debug = new Debugger(machine, listed, new Set());
    const lineEntries = new LineEntries(listed);
    const looks = listed.places.map(() => 0);
    machine.shouldPause = (task) => {
      const index = debug.positionOf(task);
      if (index === undefined || mishaps.some(isWrap)) return false;
      debug.held = task;
      const lines = lineEntries.at(task, index);
      // An instruction that serves several lines does not tell which of them Node is on.
      const isPlain = listed.listing.instructions[index].lines.length === 1 && lines[0]?.startsWith("0:");
      if (isPlain && looks[index]++ < MAX_LOOKS_AT_AN_INSTRUCTION)
        compareAt(lines[0].slice(2), variableViews(debug), task === machine.tasks[mainTaskNumber(program)]);
      lineEntries.pass(task, index);
      return false;
    };
  };
  runOnBrick(program, trace, firstValues, { onMachine: attach });
  return { ...result, wrong: [...result.wrong], dashes: [...result.dashes] };
}
