// Makes a failing program smaller, for as long as it still fails.
import { ts } from "ts-morph";
import { SYNC } from "../support/random-program/scope.js";

const isOperand = (node) => ts.isParenthesizedExpression(node) || ts.isCallExpression(node);
const isWholeName = (node) => ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node.parent);

/** What could stand in a node's place: nothing, or one of its own parts. */
function replacementsOf(node) {
  const parts = [];
  const collect = (isPart) =>
    node.forEachChild(function visit(child) {
      if (isPart(child)) parts.push(child.getText());
      else child.forEachChild(visit);
    });
  if (ts.isStatement(node) || ts.isBlock(node) || ts.isCaseOrDefaultClause(node) || ts.isClassElement(node)) {
    if (ts.isIfStatement(node) || ts.isLabeledStatement(node) || ts.isIterationStatement(node, false))
      collect(ts.isBlock);
    if (ts.isBlock(node) && node.parent.statements)
      parts.push(
        node
          .getText()
          .slice(1, -1)
          .trim()
          .replace(/\n {2}/g, "\n"),
      );
    // A statement that its parent needs can only be emptied.
    return [node.parent.statements || node.parent.clauses || node.parent.members ? "" : "{}", ...parts];
  }
  if (!isOperand(node) && !ts.isBinaryExpression(node) && !ts.isConditionalExpression(node)) return [];
  collect((child) => isOperand(child) || isWholeName(child));
  return ["0", "1", ...parts];
}

/** Shorter variants of the source, those that cut most first. Statements come before expressions. */
function editsOf(source) {
  const edits = [];
  const visit = (node) => {
    if (source.startsWith(` ${SYNC}`, node.end)) return;
    const start = node.getStart();
    for (const text of replacementsOf(node)) {
      const saved = node.end - start - text.length;
      if (saved > 0) edits.push({ start, end: node.end, text, saved, late: Number(ts.isExpression(node)) });
    }
    node.forEachChild(visit);
  };
  ts.createSourceFile("main.ts", source, ts.ScriptTarget.ES2022, true).forEachChild(visit);
  return edits.sort((a, b) => a.late - b.late || b.saved - a.saved);
}

/** Gives the smallest program found for which `stillFails`. */
export function shrink(source, stillFails) {
  let best = source;
  for (let before = ""; before !== best; ) {
    before = best;
    // Within one sweep, a cut that did not work is not tried again after each one that does.
    const tried = new Set();
    for (let edits = editsOf(best); edits.length > 0; ) {
      const { start, end, text } = edits.shift();
      const key = `${best.slice(start, end)}\0${text}\0${best.slice(end, end + 20)}`;
      if (tried.has(key)) continue;
      tried.add(key);
      const candidate = (best.slice(0, start) + text + best.slice(end)).replace(/\n\s*\n/g, "\n");
      if (!stillFails(candidate)) continue;
      best = candidate;
      edits = editsOf(best);
    }
  }
  return best;
}
