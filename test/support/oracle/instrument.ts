// TypeScript to JavaScript in which each operation, loop and array goes through a hook of `runtime.ts`.
import { ts } from "ts-morph";

const { factory, SyntaxKind: Kind } = ts;
export const ARITHMETIC = ["+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"];
const STEPS = { [Kind.PlusPlusToken]: "+-", [Kind.MinusMinusToken]: "-+" };
/** Which argument of a function is a duration. */
const DURATIONS = { sleep: 0, playTone: 1 };

const number = (value) => factory.createNumericLiteral(value);
const hook = (name, ...args) => factory.createCallExpression(factory.createIdentifier(`$${name}`), undefined, args);
const operation = (token, a, b, line) => hook("operate", factory.createStringLiteral(token), a, b, number(line));

/** Gives `change` a form of the target that can stand twice, its object and key having been evaluated once. */
function withTarget(wrapped, change) {
  const target = ts.skipOuterExpressions(wrapped);
  if (ts.isIdentifier(target) || target.expression.kind === Kind.SuperKeyword) return change(target);
  const [object, key] = ["$object", "$key"].map((name) => factory.createIdentifier(name));
  const [place, args] = ts.isElementAccessExpression(target)
    ? [factory.createElementAccessExpression(object, key), [target.expression, target.argumentExpression]]
    : [factory.createPropertyAccessExpression(object, target.name), [target.expression]];
  const parameters = [object, key].map((name) => factory.createParameterDeclaration(undefined, undefined, name));
  const arrow = factory.createArrowFunction(undefined, undefined, parameters, undefined, undefined, change(place));
  return factory.createCallExpression(arrow, undefined, args);
}

function wrapOperation(node, line) {
  const update = (token, value) => (place) => factory.createAssignment(place, operation(token, place, value, line));
  if (ts.isBinaryExpression(node)) {
    const token = ts.tokenToString(node.operatorToken.kind);
    if (ARITHMETIC.includes(token)) return operation(token, node.left, node.right, line);
    const compound = token.endsWith("=") && ARITHMETIC.includes(token.slice(0, -1));
    return compound ? withTarget(node.left, update(token.slice(0, -1), node.right)) : node;
  }
  if (node.operator === Kind.MinusToken) return operation("-", number(0), node.operand, line);
  const [step, undo] = STEPS[node.operator] ?? [];
  if (!step) return node;
  const stepped = withTarget(node.operand, update(step, number(1)));
  return ts.isPrefixUnaryExpression(node) ? stepped : operation(undo, stepped, number(1), 0);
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

const addHooks = (context) => (file) => {
  const lineOf = (node) => file.getLineAndCharacterOfPosition(node.getStart(file)).line + 1;
  const visit = (original) => {
    const isType = ts.isTypeNode(original) && !ts.isExpressionWithTypeArguments(original);
    if (isType || ts.isEnumDeclaration(original) || isConstantDuration(original)) return original;
    const node = ts.visitEachChild(original, visit, context);
    if (ts.isBinaryExpression(node) || ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
      return wrapOperation(node, lineOf(original));
    }
    if (ts.isArrayLiteralExpression(node) && !isPattern(original)) return hook("array", node);
    if (ts.isCallExpression(node) && original.expression.getText(file) === "Math.abs") {
      return hook("abs", number(lineOf(original)), ...node.arguments);
    }
    const isLoopBody = ts.isIterationStatement(original.parent, false) && original.parent.statement === original;
    return isLoopBody ? factory.createBlock([factory.createExpressionStatement(hook("turn")), node]) : node;
  };
  return ts.visitEachChild(file, visit, context);
};

/** A CommonJS module. */
export function instrument(source) {
  return ts.transpileModule(source, {
    compilerOptions: { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS },
    transformers: { before: [addHooks] },
  }).outputText;
}
