// Small questions about syntax trees and their types.
import { ts } from "ts-morph";

export type FunctionNode = ts.FunctionDeclaration | ts.FunctionExpression | ts.ArrowFunction | ts.MethodDeclaration;

export function forEachNode(root: ts.Node, visit: (node: ts.Node) => void): void {
  visit(root);
  root.forEachChild((child) => forEachNode(child, visit));
}

/** The expression inside any parentheses and type assertions, which change nothing at run time. */
export function unwrap(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isTypeAssertionExpression(node) ||
    ts.isExpressionWithTypeArguments(node);
  return isWrapper ? unwrap(node.expression) : node;
}

export function isAssignment(kind: ts.SyntaxKind): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function isUpdate(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return false;
  return node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
}

/** What an assignment, `++` or `--` changes. */
export function assignedBy(node: ts.Node): ts.Expression | undefined {
  if (isUpdate(node)) return unwrap(node.operand);
  return ts.isBinaryExpression(node) && isAssignment(node.operatorToken.kind) ? unwrap(node.left) : undefined;
}

/** The identifiers under `root` that are spelt like this, whatever they refer to. */
export function mentionsOf(name: string, root: ts.Node): ts.Identifier[] {
  const mentions: ts.Identifier[] = [];
  forEachNode(root, (node) => {
    if (ts.isIdentifier(node) && node.text === name) mentions.push(node);
  });
  return mentions;
}

export function hasModifier(declaration: ts.Declaration, modifier: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(declaration) & modifier) !== 0;
}

/** The members of a union, or else the type itself. */
export function alternativesOf(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : [type];
}
