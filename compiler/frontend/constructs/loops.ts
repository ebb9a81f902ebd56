import { ts } from "ts-morph";
import type { Context } from "../context.js";
import { addStop, inBlock } from "../debug-info/watches.js";
import { keyList } from "../library/objects.js";
import { type Argument, POISON, Scope, UNDEFINED, type Value } from "../values/values.js";
import { assign } from "./assignment.js";
import { decide } from "./conditions.js";
import { bind, declareVariables } from "./declarations.js";
import { evaluateArgument } from "./expressions.js";
import { lowerEffects, lowerStatement, withJumpTarget } from "./statements.js";
import { forEachLength, itemAt } from "./structures.js";

type Loop = ts.ForStatement | ts.WhileStatement | ts.DoStatement;

/** The body is lowered once: whatever changes from one turn to the next is in a variable. */
export function lowerLoop(context: Context, node: Loop, labels: readonly string[]): void {
  const { builder } = context;
  const test = builder.newBlock();
  const body = builder.newBlock();
  const step = builder.newBlock();
  const after = builder.newBlock();
  const { initializer, incrementor, condition } = ts.isForStatement(node)
    ? node
    : { initializer: undefined, incrementor: undefined, condition: node.expression };
  const lowerTest = (): void => {
    if (!builder.enter(test)) return;
    if (!ts.isForStatement(node)) addStop(context, node.expression);
    if (condition) decide(context, condition, body, after);
  };

  if (initializer && ts.isVariableDeclarationList(initializer)) declareVariables(context, initializer);
  else if (initializer) lowerEffects(context, initializer);
  context.repeating(() => {
    if (!ts.isDoStatement(node)) lowerTest();
    builder.enter(body);
    withJumpTarget(context, { labels, takesPlainBreak: true, breakTo: after, continueTo: step }, () =>
      lowerStatement(context, node.statement),
    );
    if (builder.enter(step) && ts.isForStatement(node)) {
      addStop(context, node);
      if (incrementor) lowerEffects(context, incrementor);
    }
    if (ts.isDoStatement(node)) lowerTest();
    else builder.jump(test);
  });
  builder.enter(after);
}

/** Unrolled, so that each item is as constant in the body as it is in the array. */
export function lowerForOf(context: Context, node: ts.ForInOrOfStatement, labels: readonly string[]): void {
  const { builder } = context;
  const { initializer, expression, statement } = node;
  const after = builder.newBlock();
  const turn = (item: Argument): void => {
    const next = builder.newBlock();
    addStop(context, node);
    const lowerBody = (): void => {
      if (ts.isVariableDeclarationList(initializer)) bind(context, initializer.declarations[0].name, item);
      else context.attempt(initializer, POISON, () => assign(context, initializer, () => item));
      withJumpTarget(context, { labels, takesPlainBreak: true, breakTo: after, continueTo: next }, () =>
        lowerStatement(context, statement),
      );
    };
    inBlock(context, () => context.inScope(new Scope(context.scope), lowerBody));
    builder.enter(next);
  };
  const unroll = (list: Argument, length: number): Value => {
    for (let index = 0; index < length && builder.reachable; index++) {
      turn({ value: context.attempt(expression, POISON, () => itemAt(context, list, index)), node: expression });
    }
    return UNDEFINED;
  };
  const subject = evaluateArgument(context, expression);
  const keys = (): Value => context.attempt(expression, POISON, () => keyList(context, subject));
  const list = ts.isForInStatement(node) ? { ...subject, value: keys() } : subject;
  // After an error in the array, one turn finds those in the body.
  if (!context.attempt(expression, undefined, () => forEachLength(context, list, unroll)))
    turn({ ...list, value: POISON });
  builder.enter(after);
}
