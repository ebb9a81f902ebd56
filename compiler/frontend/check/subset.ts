// Syntax that is refused even in code that never runs. Lowering refuses whatever else it does not know.
import { ts } from "ts-morph";
import { errors } from "../../diagnostics/catalogue.js";
import type { Problem } from "../../diagnostics/diagnostic.js";
import { JSON_FILE } from "../source/syntax.js";

const { SyntaxKind: Kind } = ts;

const EXCEPTIONS = errors.unsupported("an exception", "return a boolean or an enum that says what went wrong");
const GENERATORS = errors.unsupported("a generator", "pass a function to call for each value");
const TEXT = errors.unsupported(
  "a regular expression or a tagged template",
  'use numbers, an enum, or a union such as "left" | "right"',
);

export const NULL: Problem = errors.unsupported("null", "use undefined, as in `let last: number | undefined`");

const BY_KIND: Readonly<Partial<Record<ts.SyntaxKind, Problem>>> = {
  [Kind.AnyKeyword]: errors.anyType(),
  [Kind.Decorator]: errors.unsupported("a decorator", "call the function yourself"),
  [Kind.AccessorKeyword]: errors.unsupported("`accessor`", "use a plain field, or a getter and a setter"),
  [Kind.TryStatement]: EXCEPTIONS,
  [Kind.ThrowStatement]: EXCEPTIONS,
  [Kind.AwaitKeyword]: errors.unsupported("`for await`", "use for...of, and await each call in its body"),
  [Kind.YieldExpression]: GENERATORS,
  [Kind.TaggedTemplateExpression]: TEXT,
  [Kind.RegularExpressionLiteral]: TEXT,
  [Kind.InKeyword]: errors.unsupported("`in`", "compare the field with undefined, or give each object a `kind` field"),
  [Kind.DeleteExpression]: errors.readOnly(),
  [Kind.BigIntLiteral]: errors.unsupported("a bigint", "use a plain number"),
  [Kind.NullKeyword]: NULL,
  [Kind.ModuleDeclaration]: errors.unsupported("a namespace", "put its contents in a file, and import that"),
  [Kind.ImportEqualsDeclaration]: errors.unsupported("`import =`", "use `import { name } from`"),
  [Kind.DeclareKeyword]: errors.unsupported("`declare`", "give the name a real definition"),
};

export function refusedSyntax(node: ts.Node): Problem | undefined {
  if (ts.isVariableDeclarationList(node)) {
    const flags = node.flags & ts.NodeFlags.BlockScoped;
    if (flags === ts.NodeFlags.Let || flags === ts.NodeFlags.Const) return undefined;
    return errors.unsupported(flags === 0 ? "`var`" : "`using`", "use let or const");
  }
  if (ts.isFunctionLike(node) && "asteriskToken" in node && node.asteriskToken) return GENERATORS;
  // JavaScript copies a for loop's variables for each turn, and such a function would keep the first copy.
  if (ts.isFunctionLike(node) && "body" in node && ts.findAncestor(node, isLoopInitialiser)) {
    return errors.unsupported("a function in the first clause of a for loop", "define it before the loop");
  }
  if (ts.isReturnStatement(node) && node.expression && isInConstructor(node)) {
    return errors.unsupported("a constructor that returns a value", "use a function or a static method");
  }
  if (takesJsonApart(node))
    return errors.unsupported("a named import of JSON", 'write `import table from "./table.json"`');
  return BY_KIND[node.kind];
}

/** A JSON module has only a default export. */
function takesJsonApart(node: ts.Node): boolean {
  if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return false;
  const { moduleSpecifier: from } = node;
  if (!from || !ts.isStringLiteral(from) || !JSON_FILE.test(from.text)) return false;
  const names = ts.isImportDeclaration(node) ? node.importClause?.namedBindings : (node.exportClause ?? node);
  if (!names || !("elements" in names)) return names !== undefined;
  return names.elements.some(({ name, propertyName = name }) => propertyName.text !== "default");
}

function isInConstructor(node: ts.Node): boolean {
  return ts.findAncestor(node, ts.isFunctionLike)?.kind === Kind.Constructor;
}

function isLoopInitialiser(node: ts.Node): boolean {
  return node.parent !== undefined && ts.isForStatement(node.parent) && node.parent.initializer === node;
}
