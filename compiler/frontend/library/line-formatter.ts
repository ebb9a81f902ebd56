// Writes values as Node's console does, as far as the compiler knows them, and leaves slots for the rest.
import { ts } from "ts-morph";
import type { Piece } from "../../bytecode/console.js";
import { errors } from "../../diagnostics/catalogue.js";
import { type Block, constant, type Operand, use } from "../../ir/ir.js";
import { itemsOf, member } from "../constructs/structures.js";
import { Abandoned, type Context } from "../context.js";
import { round } from "../values/arithmetic.js";
import { branchOnOptions, narrow, possible } from "../values/choices.js";
import {
  type Argument,
  type Choice,
  type Closure,
  identityOf,
  isKnown,
  isScalar,
  type List,
  type Scalar,
  type Structure,
  uncheckedIn,
  type Value,
} from "../values/values.js";

/** Node names what lies deeper, and shows no more of it. */
const MAX_DEPTH = 2;
const MAX_SHOWN_ITEMS = 100;
const SPECIFIER = /(%[sdifoOjc%])/;

/** A value that the brick has to log, and the decimals that `toFixed` asks of it. */
interface Slot {
  readonly operand: Operand;
  readonly digits?: number;
}

interface Style {
  /** It is converted as in a template. Otherwise it is inspected. */
  readonly asText?: boolean;
  readonly digits?: number;
  /** It stands between quotes. */
  readonly isQuoted?: boolean;
  /** The arrays and objects that it lies in. */
  readonly within: readonly Value[];
}

const INSPECTED: Style = { within: [] };

export class LineFormatter {
  readonly slots: Slot[] = [];

  constructor(
    private readonly context: Context,
    private readonly site: ts.Node,
  ) {}

  line(args: readonly Argument[]): Piece[] {
    const rest = args.map(({ value }) => value);
    const [first] = rest;
    const parts: Piece[][] = [];
    if (first?.kind === "string" && rest.length > 1) {
      rest.shift();
      parts.push(first.text.split(SPECIFIER).flatMap((text, index) => (index % 2 ? this.specified(text, rest) : text)));
    }
    for (const value of rest) parts.push(this.format(value, INSPECTED));
    return joined(parts, " ");
  }

  /** Takes the specifier's value from `rest`. */
  private specified(specifier: string, rest: Value[]): Piece[] {
    const { context, site } = this;
    if (specifier === "%%") return ["%"];
    const value = rest.shift();
    if (!value) return [specifier];
    if (specifier === "%c") return [];
    if (specifier === "%s") return this.format(value, INSPECTED);
    if (!"dif".includes(specifier[1]) || !isScalar(value) || value.type !== "number")
      return context.fail(errors.unsupported(`${specifier} with this value`, "use %s, or a template"), site);
    return this.scalar(specifier === "%i" ? round(context, site, "trunc", value) : value, INSPECTED);
  }

  private format(given: Value, style: Style): Piece[] {
    const { context } = this;
    context.handle(1);
    for (const unchecked of uncheckedIn(given)) context.uncheckedUses.sought.add(unchecked);
    const value = narrow(context, given);
    const needsQuotes = !style.asText && style.within.length > 0;
    switch (value.kind) {
      case "constant":
      case "dynamic":
        return this.scalar(value, style);
      case "string":
        return [needsQuotes ? quoted(value.text) : style.isQuoted ? escaped(value.text, "'") : value.text];
      case "template": {
        const inner = { within: [], asText: true, digits: value.digits, isQuoted: style.isQuoted || needsQuotes };
        const pieces = value.parts.flatMap((part) => this.format(part, inner));
        return needsQuotes ? ["'", ...pieces, "'"] : pieces;
      }
      case "undefined":
        // An array's text leaves such an item empty.
        return style.asText && style.within.length > 0 ? [] : ["undefined"];
      case "choice":
        return this.choice(value, style);
      case "list":
        return this.list(value, style);
      case "record":
        return style.asText ? this.objectAsText(value) : this.object(value, style);
      case "closure":
        return [`[Function${nameOf(value) ? `: ${nameOf(value)}` : " (anonymous)"}]`];
      case "builtin":
        return ["[Function]"];
      case "module":
        return ["[Module]"];
      default:
        throw new Abandoned();
    }
  }

  private scalar(value: Scalar, { digits, asText }: Style): Piece[] {
    if (value.kind === "dynamic") {
      const position = this.slots.push({ operand: use(value.variable), digits }) - 1;
      return [{ kind: value.type, value: position, digits }];
    }
    if (value.type === "boolean") return [String(value.value !== 0)];
    if (digits !== undefined) return [value.value.toFixed(digits)];
    return [Object.is(value.value, -0) && !asText ? "-0" : String(value.value)];
  }

  private list(list: List, style: Style): Piece[] {
    const isCircular = style.within.includes(list);
    if (style.asText && isCircular) return [];
    if (!style.asText && list.cells.length === 0) return ["[]"];
    if (!style.asText && (isCircular || style.within.length > MAX_DEPTH))
      return [isCircular ? "[Circular]" : "[Array]"];
    const inner = { ...style, within: [...style.within, list] };
    const items = itemsOf(this.context, { value: list, node: this.site });
    const shown = style.asText ? items : items.slice(0, MAX_SHOWN_ITEMS);
    const parts = shown.map((item) => this.format(item, inner));
    if (style.asText) return joined(parts, ",");
    const more = items.length - shown.length;
    if (more > 0) parts.push([`... ${more} more item${more > 1 ? "s" : ""}`]);
    return ["[ ", ...joined(parts, ", "), " ]"];
  }

  private objectAsText(object: Structure): Piece[] {
    for (let holder: Structure | undefined = object; holder; holder = holder.prototype) {
      if (holder.fields.has("toString"))
        this.context.fail(errors.unsupported("an implicit call of toString()", "call it yourself"), this.site);
    }
    return ["[object Object]"];
  }

  private object(object: Structure, style: Style): Piece[] {
    const { context, site } = this;
    if (object.definition) return [`[class ${object.definition.node.name?.text ?? "(anonymous)"}]`];
    const name = classNameOf(context, object);
    if (style.within.includes(object)) return ["[Circular]"];
    // An object of JavaScript's puts the keys in its order, with the indices first.
    const fields = Object.entries(Object.fromEntries(object.fields)).filter(([key]) => !/^#\S+ \d+ /.test(key));
    if (fields.length > 0 && style.within.length > MAX_DEPTH) return [`[${name ?? "Object"}]`];
    const inner = { within: [...style.within, object] };
    const parts: Piece[][] = [];
    for (const [key, field] of fields) {
      const label = `${/^[A-Za-z_]\w*$/.test(key) ? key : quoted(key)}: `;
      if (field.kind === "accessor") {
        parts.push([label, `[${[field.get && "Getter", field.set && "Setter"].filter(Boolean).join("/")}]`]);
        continue;
      }
      const value = member(context, { value: object, node: site }, key, site);
      const mayBeAbsent = field.isAddedLater || object.owner?.site.fields.get(key)?.mayBeAbsent;
      if (mayBeAbsent && value.kind === "undefined") continue;
      const pieces = this.format(value, inner);
      const previous = mayBeAbsent && value.kind === "choice" ? parts.at(-1) : undefined;
      if (previous) previous.push(...ifDefined(`, ${label}`, pieces));
      else parts.push([label, ...pieces]);
    }
    const prefix = name ? `${name} ` : "";
    return parts.length > 0 ? [`${prefix}{ `, ...joined(parts, ", "), " }"] : [`${prefix}{}`];
  }

  /** The brick logs the selector, and the host picks the option. */
  private choice(choice: Choice, style: Style): Piece[] {
    const { options } = possible(this.context, choice);
    const value = this.slots.push({ operand: use(choice.selector) }) - 1;
    const isStatic = [...options.values()].every((it) => isKnown(it) || it.kind === "undefined");
    const formatted = isStatic ? undefined : this.alternatives(choice, style);
    const piecesOf = (option: Value): Piece[] =>
      formatted ? (formatted.get(identityOf(option)) ?? []) : this.format(option, style);
    const entries = [...options].map(([key, option]) => [key, piecesOf(option)] as const);
    return [{ kind: "choice", value, options: Object.fromEntries(entries) }];
  }

  /** An option's values exist only if it is the chosen one, so all options put theirs in the same slots. */
  private alternatives(choice: Choice, style: Style): Map<unknown, Piece[]> {
    const { context, slots } = this;
    const { builder } = context;
    const first = slots.length;
    const formatted = new Map<unknown, Piece[]>();
    const arms: { readonly block: Block | undefined; readonly own: readonly Slot[] }[] = [];
    const formatOption = (option: Value): void => {
      formatted.set(identityOf(option), this.format(option, style));
      arms.push({ block: builder.suspend(), own: slots.splice(first) });
    };
    branchOnOptions(context, choice, formatOption, identityOf);

    const length = Math.max(0, ...arms.map(({ own }) => own.length));
    const variables = Array.from({ length }, () => context.newVariable());
    const join = builder.newBlock();
    for (const { block, own } of arms) {
      builder.resume(block);
      for (const [index, variable] of variables.entries()) context.store(variable, own[index]?.operand ?? constant(0));
      builder.jump(join);
    }
    builder.enter(join);
    for (const [index, variable] of variables.entries()) {
      const wanted = arms.flatMap(({ own }) => own[index]?.digits ?? []);
      slots.push({ operand: use(variable), digits: wanted.length > 0 ? Math.max(...wanted) : undefined });
    }
    return formatted;
  }
}

function joined(parts: readonly (readonly Piece[])[], separator: string): Piece[] {
  return parts.flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}

/** The label and the value, or nothing where the value is undefined. */
function ifDefined(label: string, pieces: readonly Piece[]): Piece[] {
  const [only] = pieces;
  if (pieces.length === 1 && only === "undefined") return [];
  if (pieces.length !== 1 || typeof only === "string" || only.kind !== "choice") return [label, ...pieces];
  const options = Object.entries(only.options).map(([key, option]) => [key, ifDefined(label, option)]);
  return [{ ...only, options: Object.fromEntries(options) }];
}

function escaped(text: string, quote: string): string {
  const body = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return body.replaceAll(quote, `\\${quote}`);
}

function quoted(text: string): string {
  const quote = ["'", '"', "`"].find((it) => !text.includes(it)) ?? "'";
  return quote + escaped(text, quote) + quote;
}

function nameOf({ node }: Closure): string | undefined {
  return ts.getNameOfDeclaration(node)?.getText();
}

function classNameOf({ sources }: Context, { prototype, owner }: Structure): string | undefined {
  if (!prototype || !owner || !ts.isNewExpression(owner.node)) return undefined;
  return sources.checker.getTypeAtLocation(owner.node).getSymbol()?.name;
}
