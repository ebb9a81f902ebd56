// Small questions about syntax trees and their types.
import { ts } from "ts-morph";

export type FunctionNode =
  | ts.FunctionDeclaration
  | ts.FunctionExpression
  | ts.ArrowFunction
  | ts.MethodDeclaration
  | ts.AccessorDeclaration
  | ts.ConstructorDeclaration;

export const JSON_FILE: RegExp = /\.json$/;

export function isJson(file: ts.SourceFile): boolean {
  return JSON_FILE.test(file.fileName);
}

export function forEachNode(root: ts.Node, visit: (node: ts.Node) => void): void {
  visit(root);
  root.forEachChild((child) => forEachNode(child, visit));
}

type Wrapper =
  | ts.ParenthesizedExpression
  | ts.AssertionExpression
  | ts.SatisfiesExpression
  | ts.NonNullExpression
  | ts.ExpressionWithTypeArguments;

/** Parentheses and type assertions change nothing at run time. */
export function isWrapper(node: ts.Node): node is Wrapper {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isTypeAssertionExpression(node) ||
    ts.isExpressionWithTypeArguments(node)
  );
}

export function unwrap(node: ts.Expression): ts.Expression {
  return isWrapper(node) ? unwrap(node.expression) : node;
}

/** The expression with all the wrappers around it. */
export function wrapped(node: ts.Node): ts.Node {
  return isWrapper(node.parent) ? wrapped(node.parent) : node;
}

/** The expression that has this one's value whenever this one is evaluated, as `c ? a : b` has that of `a`. */
export function passedOn(node: ts.Node): ts.Node {
  const { parent } = node;
  const passesItOn =
    isWrapper(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition !== node) ||
    (ts.isBinaryExpression(parent) &&
      parent.right === node &&
      ["&&", "||", "??"].includes(parent.operatorToken.getText()));
  return passesItOn ? passedOn(parent) : node;
}

export function isAssignment(kind: ts.SyntaxKind): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function isUpdate(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return false;
  return node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
}

export function isAccess(node: ts.Node): node is ts.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** On the left of an assignment, a literal is a pattern. */
export function isPattern(node: ts.Node): node is ts.AssignmentPattern {
  return ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node);
}

/** Takes a part of a pattern such as `a = 1` apart. */
export function withoutDefault(part: ts.Expression): { target: ts.Expression; initializer?: ts.Expression } {
  const hasDefault = ts.isBinaryExpression(part) && part.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return hasDefault ? { target: part.left, initializer: part.right } : { target: part };
}

/** What an assignment, `++`, `--` or the head of a for...of changes. */
export function assignedBy(node: ts.Node): ts.Expression[] {
  if (isUpdate(node)) return targetsIn(node.operand);
  if (ts.isForOfStatement(node))
    return ts.isVariableDeclarationList(node.initializer) ? [] : targetsIn(node.initializer);
  return ts.isBinaryExpression(node) && isAssignment(node.operatorToken.kind) ? targetsIn(node.left) : [];
}

function targetsIn(part: ts.Expression): ts.Expression[] {
  const node = unwrap(withoutDefault(part).target);
  if (ts.isSpreadElement(node)) return targetsIn(node.expression);
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(targetsIn);
  if (!ts.isObjectLiteralExpression(node)) return [node];
  return node.properties.flatMap((property) => {
    if (ts.isShorthandPropertyAssignment(property)) return [property.name];
    return ts.isPropertyAssignment(property) ? targetsIn(property.initializer) : [];
  });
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

export function mayBeUndefined(type: ts.Type): boolean {
  const loose = ts.TypeFlags.VoidLike | ts.TypeFlags.Unknown | ts.TypeFlags.Any;
  return alternativesOf(type).some(({ flags }) => flags & loose);
}

export function importsOf(file: ts.SourceFile): { readonly specifier: ts.StringLiteral; readonly typeOnly: boolean }[] {
  return file.statements.flatMap((node) => {
    if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return [];
    const specifier = node.moduleSpecifier;
    const typeOnly = ts.isImportDeclaration(node) ? node.importClause?.isTypeOnly === true : node.isTypeOnly;
    return specifier && ts.isStringLiteral(specifier) ? [{ specifier, typeOnly }] : [];
  });
}
