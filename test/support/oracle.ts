// Real JavaScript as the oracle, with the language's stated exceptions applied to each operation.
import { runInNewContext } from "node:vm";
import { ts } from "ts-morph";
import { expect } from "vitest";
import { build, datalogAtEnd, TARGETS } from "./programs.js";

const { factory, SyntaxKind: Kind } = ts;
const ARITHMETIC = ["+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"];
const wrap = (value) => (Number.isInteger(value) ? (value << 16) >> 16 : value);
const OPERATIONS = Object.fromEntries(
  ARITHMETIC.map((token) => [token, new Function("a", "b", `return a ${token} b`)]),
);

function operate(token, a, b) {
  return b === 0 && (token === "/" || token === "%") ? a : wrap(OPERATIONS[token](a, b));
}

const operation = (token, a, b) =>
  factory.createCallExpression(factory.createIdentifier("operate"), [], [factory.createStringLiteral(token), a, b]);

function rewrite(node) {
  const one = factory.createNumericLiteral(1);
  if (ts.isBinaryExpression(node)) {
    const token = ts.tokenToString(node.operatorToken.kind);
    if (ARITHMETIC.includes(token)) return operation(token, node.left, node.right);
    if (token.endsWith("=") && ARITHMETIC.includes(token.slice(0, -1))) {
      return factory.createAssignment(node.left, operation(token.slice(0, -1), node.left, node.right));
    }
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    if (node.operator === Kind.MinusToken) return operation("-", factory.createNumericLiteral(0), node.operand);
    const [step, undo] = { [Kind.PlusPlusToken]: "+-", [Kind.MinusMinusToken]: "-+" }[node.operator] ?? [];
    if (!step) return node;
    const update = factory.createAssignment(node.operand, operation(step, node.operand, one));
    return ts.isPrefixUnaryExpression(node) ? update : operation(undo, update, one);
  }
  return node;
}

/** What the snippet passes to `log` in Node. */
export function logsInNode(source) {
  const wrapOperations = (context) => (file) => {
    const visit = (node) => (ts.isTypeNode(node) ? node : rewrite(ts.visitEachChild(node, visit, context)));
    return visit(file);
  };
  const { outputText } = ts.transpileModule(source, {
    compilerOptions: { target: ts.ScriptTarget.ES2022 },
    transformers: { after: [wrapOperations] },
  });
  const logs = [];
  const scope = {
    operate,
    log: (value) => void logs.push(Number(value) | 0),
    opaque: (value) => value,
    Math: { ...Object.fromEntries(["sign", "trunc", "floor", "min", "max"].map((name) => [name, Math[name]])) },
  };
  scope.Math.abs = (value) => Math.min(Math.abs(value), 32767);
  runInNewContext(outputText, scope, { timeout: 5000 });
  return logs;
}

/** `opaque(n)` is `n`, in a way that the compiler cannot see through. */
const prelude = (logSize) => `
const theLog = datalog(${logSize}); const cell = shared(0);
function log(value: number | boolean): void { theLog.add(+value); }
function opaque(value: number): number { cell.set(value); return cell.get(); }
`;

export const ALL_MODES = TARGETS.flatMap((target) => [false, true].map((debug) => ({ target, debug })));

export function expectSameAsJs(source, modes = ALL_MODES) {
  const expected = logsInNode(source);
  expect(expected.length).toBeGreaterThan(0);
  for (const mode of modes) {
    const program = build(prelude(expected.length + 1) + source, mode);
    expect(datalogAtEnd(program), `${JSON.stringify(mode)}\n${source}`).toEqual(expected);
  }
}
