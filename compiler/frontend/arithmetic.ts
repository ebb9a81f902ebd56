// JavaScript's integer operators, wrapped to 16 bits, from the firmware's add, subtract, multiply, divide, and, or.
import { MAX_INT, MIN_INT, wrap16 } from "../bytecode/machine.js";
import { type BinaryOp, constant, type Operand, use, type Variable } from "../ir/ir.js";
import type { Context } from "./context.js";
import type { Constant, Scalar } from "./values.js";

/** `trunc` and `floor` are the two divisions. */
export type Operator = "+" | "-" | "*" | "%" | "trunc" | "floor" | "&" | "|" | "^" | "<<" | ">>" | ">>>";

/** Dividing by zero leaves the dividend, as on the brick. */
const JAVASCRIPT: Readonly<Record<Operator, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "%": (a, b) => (b === 0 ? a : a % b),
  trunc: (a, b) => (b === 0 ? a : Math.trunc(a / b)),
  floor: (a, b) => (b === 0 ? a : Math.floor(a / b)),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  ">>>": (a, b) => a >>> b,
};

const ZERO = constant(0);

export function foldConstants(apply: (...values: number[]) => number, ...operands: readonly Constant[]): Constant {
  const flaw = operands.find((operand) => operand.flaw)?.flaw;
  return {
    kind: "constant",
    type: "number",
    value: wrap16(apply(...operands.map(({ value }) => value))),
    exact: apply(...operands.map(({ exact }) => exact)),
    flaw: flaw && { ...flaw, isMask: false },
  };
}

export function arithmetic(context: Context, operator: Operator, left: Scalar, right: Scalar): Scalar {
  const takesMasks = operator === "&" || operator === "|" || operator === "^";
  const [a, b] = [left, right].map(
    (value): Scalar =>
      takesMasks && value.kind === "constant" && value.flaw?.isMask ? { ...value, flaw: undefined } : value,
  );
  if (a.kind === "constant" && b.kind === "constant") return foldConstants(JAVASCRIPT[operator], a, b);
  const variable = new Expansion(context).expand(operator, context.operand(a), context.operand(b));
  return { kind: "dynamic", type: "number", variable };
}

class Expansion {
  constructor(private readonly context: Context) {}

  expand(operator: Operator, a: Operand, b: Operand): Variable {
    const { context } = this;
    switch (operator) {
      case "+":
        return context.compute("add", a, b);
      case "-":
        return context.compute("subtract", a, b);
      case "*":
        return context.compute("multiply", a, b);
      case "trunc":
        return context.compute("divide", a, b);
      case "&":
        return context.compute("and", a, b);
      case "|":
        return context.compute("or", a, b);
      case "^":
        return context.compute("subtract", this.op("or", a, b), this.op("and", a, b));
      case "%":
        return context.compute("subtract", a, this.op("multiply", this.op("divide", a, b), b));
      case "floor":
        return this.floorDivide(a, b);
      case "<<":
        return this.shift(a, this.shiftCount(b), (value, bits) =>
          this.op("multiply", value, constant(wrap16(1 << bits))),
        );
      case ">>":
        return this.shiftRight(a, this.shiftCount(b));
      case ">>>":
        return this.shiftRightUnsigned(a, this.shiftCount(b));
    }
  }

  private op(op: BinaryOp, a: Operand, b: Operand): Operand {
    return use(this.context.compute(op, a, b));
  }

  /** The truncated quotient is one too high when the remainder and the divisor have opposite signs. */
  private floorDivide(a: Operand, b: Operand): Variable {
    const { context } = this;
    const quotient = context.compute("divide", a, b);
    const remainder = this.op("subtract", a, this.op("multiply", use(quotient), b));
    const sign = b.kind === "constant" ? constant(Math.sign(b.value)) : use(context.compute("sign", b));
    context.builder.when(this.op("multiply", remainder, sign), "<", ZERO, () =>
      context.store(quotient, this.op("subtract", use(quotient), constant(1))),
    );
    return quotient;
  }

  private shiftCount(count: Operand): Operand {
    return count.kind === "constant" ? constant(count.value & 31) : this.op("and", count, constant(31));
  }

  /** Shifts at once by a constant, and otherwise one bit at a time. */
  private shift(value: Operand, count: Operand, byBits: (value: Operand, bits: number) => Operand): Variable {
    const { context } = this;
    if (count.kind === "constant") return context.compute("set", byBits(value, count.value));
    const [result, left] = [context.compute("set", value), context.compute("set", count)];
    const again = context.builder.newBlock();
    context.builder.enter(again);
    context.builder.when(use(left), ">", ZERO, () => {
      context.store(result, byBits(use(result), 1));
      context.store(left, this.op("subtract", use(left), constant(1)));
      context.builder.jump(again);
    });
    return result;
  }

  /** Clearing the low bits first makes the division exact, so it rounds down for negatives too. */
  private shiftRight(value: Operand, count: Operand): Variable {
    return this.shift(value, count, (shifted, bits) => {
      const [mask, divisor] = bits < 15 ? [-(1 << bits), 1 << bits] : [MIN_INT, MAX_INT];
      return this.op("divide", this.op("and", shifted, constant(mask)), constant(divisor));
    });
  }

  /** JavaScript shifts 32 bits, so zeros reach the low 16 only from the 17th step on. */
  private shiftRightUnsigned(value: Operand, count: Operand): Variable {
    const { context } = this;
    const result = this.shiftRight(value, count);
    context.builder.when(count, ">", constant(16), () => {
      const rest = count.kind === "constant" ? constant(count.value - 17) : this.op("subtract", count, constant(17));
      context.store(result, this.op("and", use(result), use(this.shiftRight(constant(MAX_INT), rest))));
    });
    return result;
  }
}
