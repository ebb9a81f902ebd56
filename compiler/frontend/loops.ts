import { ts } from "ts-morph";
import { errors } from "../diagnostics/catalogue.js";
import { decide } from "./conditions.js";
import type { Context } from "./context.js";
import { bind, declareVariables } from "./declarations.js";
import { evaluateArgument } from "./expressions.js";
import { lowerEffects, lowerStatement, withJumpTarget } from "./statements.js";
import { itemsOf } from "./structures.js";
import { POISON, Scope } from "./values.js";

type Loop = ts.ForStatement | ts.WhileStatement | ts.DoStatement;

/** The body is lowered once: whatever changes from one turn to the next is in a variable. */
export function lowerLoop(context: Context, node: Loop, labels: readonly string[]): void {
  const { builder } = context;
  const [test, body, step, after] = [builder.newBlock(), builder.newBlock(), builder.newBlock(), builder.newBlock()];
  const { initializer, incrementor, condition } = ts.isForStatement(node)
    ? node
    : { initializer: undefined, incrementor: undefined, condition: node.expression };
  const lowerTest = (): void => {
    if (builder.enter(test) && condition) decide(context, condition, body, after);
  };

  if (initializer && ts.isVariableDeclarationList(initializer)) declareVariables(context, initializer);
  else if (initializer) lowerEffects(context, initializer);
  context.repeating(() => {
    if (!ts.isDoStatement(node)) lowerTest();
    builder.enter(body);
    withJumpTarget(context, { labels, takesPlainBreak: true, breakTo: after, continueTo: step }, () =>
      lowerStatement(context, node.statement),
    );
    if (builder.enter(step) && incrementor) lowerEffects(context, incrementor);
    if (ts.isDoStatement(node)) lowerTest();
    else builder.jump(test);
  });
  builder.enter(after);
}

/** Unrolled, so that each item is as constant in the body as it is in the array. */
export function lowerForOf(context: Context, node: ts.ForOfStatement, labels: readonly string[]): void {
  const { builder } = context;
  const { initializer, expression, statement } = node;
  if (!ts.isVariableDeclarationList(initializer)) {
    context.fail(
      errors.unsupported("for...of with a variable from outside", "write `for (const item of ...)`"),
      initializer,
    );
  }
  const list = evaluateArgument(context, expression);
  const after = builder.newBlock();
  for (const value of context.attempt(expression, [POISON], () => itemsOf(context, list))) {
    if (!builder.reachable) break;
    const next = builder.newBlock();
    context.inScope(new Scope(context.scope), () => {
      bind(context, initializer.declarations[0].name, { value, node: expression });
      withJumpTarget(context, { labels, takesPlainBreak: true, breakTo: after, continueTo: next }, () =>
        lowerStatement(context, statement),
      );
    });
    builder.enter(next);
  }
  builder.enter(after);
}
