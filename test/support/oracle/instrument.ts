// TypeScript to JavaScript that computes as it stands. The hooks of `runtime.ts` look on, and step in only at a
// division by zero, an index out of range and a loop that does not end.
import { transformSync } from "esbuild";
import { ts } from "ts-morph";

const { SyntaxKind: Kind } = ts;
/** The hook for a divisor, by the token before it. */
const DIVISORS = {
  [Kind.SlashToken]: "$divisor",
  [Kind.SlashEqualsToken]: "$divisor",
  [Kind.PercentToken]: "$modulus",
  [Kind.PercentEqualsToken]: "$modulus",
};
const STEPS = { [Kind.PlusPlusToken]: 1, [Kind.MinusMinusToken]: -1 };

const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

/** Whether a node is really the left side of a destructuring assignment, or a part of one. */
export function isPattern(node) {
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) return parent.left === node && parent.operatorToken.kind === Kind.EqualsToken;
  if (ts.isForOfStatement(parent)) return parent.initializer === node;
  const nests = [ts.isArrayLiteralExpression, ts.isObjectLiteralExpression, ts.isPropertyAssignment];
  return nests.some((is) => is(parent)) && isPattern(parent);
}

/** Whether a number is made here, or is handed on to where it may have to fit. */
function isWatched(node) {
  const { parent } = node;
  if (ts.isBinaryExpression(node)) return !isPattern(node);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return true;
  if (ts.isCallExpression(node) && node.expression.getText().startsWith("Math.")) return true;
  return ts.isCallExpression(parent) && parent.arguments.includes(node) && !ts.isSpreadElement(node);
}

function withHookedChildren(node, hook) {
  const { text } = node.getSourceFile();
  let made = "";
  let position = node.getStart();
  node.forEachChild((child) => {
    made += text.slice(position, child.getStart()) + hook(child);
    position = child.end;
  });
  return made + text.slice(position, node.end);
}

/** A hook's call begins with a space, since what it replaces may have stood right after a keyword. */
function hooked(node, watches) {
  const { parent } = node;
  const isType = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
  if (isType || ts.isEnumDeclaration(node)) return node.getText();
  if (ts.isIdentifier(node) && node.text === "logNear" && ts.isCallExpression(parent)) return "$logNear";
  let text = withHookedChildren(node, (child) => hooked(child, watches));
  if (ts.isArrayLiteralExpression(node) && !isPattern(node)) text = ` $array(${text})`;
  if (watches && isWatched(node))
    text = ` $watch((${text}), ${lineOf(node)}, ${ts.isPostfixUnaryExpression(node) ? STEPS[node.operator] : 0})`;
  const divisor = ts.isBinaryExpression(parent) && parent.right === node && DIVISORS[parent.operatorToken.kind];
  if (divisor) return ` ${divisor}(${text}, ${lineOf(parent)})`;
  return ts.isIterationStatement(parent, false) && parent.statement === node ? `{ $turn(); ${text} }` : text;
}

/**
 * A CommonJS module, in which every result is shown to `$watch` if it `watches`. esbuild takes the types off, being
 * quicker than TypeScript and a second opinion on enums and classes.
 */
export function instrument(source, watches) {
  const file = ts.createSourceFile("snippet.ts", source, ts.ScriptTarget.ES2022, true);
  const options = { loader: "ts", format: "cjs", target: "es2022", banner: '"use strict";' };
  return transformSync(
    withHookedChildren(file, (child) => hooked(child, watches)),
    options,
  ).code;
}
