// TypeScript to JavaScript in which each operation, loop and array goes through a hook of `runtime.ts`.
import { transformSync } from "esbuild";
import { ts } from "ts-morph";

const { SyntaxKind: Kind } = ts;
export const ARITHMETIC = ["+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"];
const STEPS = { [Kind.PlusPlusToken]: "+-", [Kind.MinusMinusToken]: "-+" };
/** Which argument of a function is a duration. */
const DURATIONS = { sleep: 0, playTone: 1 };

const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const operation = (token, a, b, line) => `$operate("${token}", ${a}, ${b}, ${line})`;

/** `target = target + value`, in which the target's object and key are evaluated once, and first. */
function update(wrapped, token, value, line) {
  const target = ts.skipOuterExpressions(wrapped);
  const store = (place, ...parts) =>
    `$with(($object, $key) => ${place} = ${operation(token, place, value, line)}, ${parts.map((it) => `(${hooked(it)})`)})`;
  if (ts.isIdentifier(target) || target.expression.kind === Kind.SuperKeyword) return store(hooked(target));
  return ts.isElementAccessExpression(target)
    ? store("$object[$key]", target.expression, target.argumentExpression)
    : store(`$object.${target.name.text}`, target.expression);
}

/** Nothing, if the node is no arithmetic. */
function hookedOperation(node) {
  if (ts.isBinaryExpression(node)) {
    const token = ts.tokenToString(node.operatorToken.kind);
    if (ARITHMETIC.includes(token)) return operation(token, hooked(node.left), hooked(node.right), lineOf(node));
    const compound = token.endsWith("=") && ARITHMETIC.includes(token.slice(0, -1));
    return compound ? update(node.left, token.slice(0, -1), hooked(node.right), lineOf(node)) : undefined;
  }
  if (ts.isCallExpression(node) && node.expression.getText() === "Math.abs") {
    return `$abs(${lineOf(node)}, ${node.arguments.map(hooked)})`;
  }
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  if (node.operator === Kind.MinusToken) return operation("-", 0, hooked(node.operand), lineOf(node));
  const [step, undo] = STEPS[node.operator] ?? [];
  const stepped = step && update(node.operand, step, 1, lineOf(node));
  return stepped && ts.isPostfixUnaryExpression(node) ? operation(undo, stepped, 1, 0) : stepped;
}

/** Whether a literal is really the left side of a destructuring assignment, or a part of one. */
function isPattern(node) {
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) return parent.left === node && parent.operatorToken.kind === Kind.EqualsToken;
  if (ts.isForOfStatement(parent)) return parent.initializer === node;
  const nests = [ts.isArrayLiteralExpression, ts.isObjectLiteralExpression, ts.isPropertyAssignment];
  return nests.some((is) => is(parent)) && isPattern(parent);
}

function isAllLiterals(node) {
  if (ts.isParenthesizedExpression(node)) return isAllLiterals(node.expression);
  return ts.isBinaryExpression(node)
    ? isAllLiterals(node.left) && isAllLiterals(node.right)
    : ts.isNumericLiteral(node);
}

/** A constant duration keeps its full precision. Only one written out in the call is known here to be constant. */
function isConstantDuration(node) {
  const { parent } = node;
  return (
    ts.isCallExpression(parent) && parent.arguments[DURATIONS[parent.expression.text]] === node && isAllLiterals(node)
  );
}

function withHookedChildren(node) {
  const { text } = node.getSourceFile();
  let [made, position] = ["", node.getStart()];
  node.forEachChild((child) => {
    made += text.slice(position, child.getStart()) + hooked(child);
    position = child.end;
  });
  return made + text.slice(position, node.end);
}

/** A hook's call begins with a space, since what it replaces may have stood right after a keyword. */
function hooked(node) {
  const isType = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
  if (isType || ts.isEnumDeclaration(node) || isConstantDuration(node)) return node.getText();
  const call = hookedOperation(node);
  if (call) return ` ${call}`;
  const text = withHookedChildren(node);
  if (ts.isArrayLiteralExpression(node) && !isPattern(node)) return ` $array(${text})`;
  const isLoopBody = ts.isIterationStatement(node.parent, false) && node.parent.statement === node;
  return isLoopBody ? `{ $turn(); ${text} }` : text;
}

/** A CommonJS module. esbuild takes the types off, being quicker than TypeScript and a second opinion on enums and classes. */
export function instrument(source) {
  const file = ts.createSourceFile("snippet.ts", source, ts.ScriptTarget.ES2022, true);
  const options = { loader: "ts", format: "cjs", target: "es2022", banner: '"use strict";' };
  return transformSync(withHookedChildren(file), options).code;
}
