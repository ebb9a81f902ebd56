// Edits YAML by splicing its text. Printing a parsed document afresh would move comments and drop some.

import type { YAMLMap, YAMLSeq } from "yaml";
import { type Document, isCollection, isMap, isNode, isPair, isScalar, isSeq, parseDocument } from "yaml";
import type { KeyPath } from "../schema/parts.js";
import { type Token, YamlSource } from "./yaml-source.js";
import { blockText, inlineText, isCompound, withoutBrackets } from "./yaml-values.js";

/** What is made this deep or deeper is written on one line. */
const FLOW_DEPTH = 4;
const MARKS: readonly Token["type"][] = ["anchor", "tag", "explicit-key-ind"];

type Collection = YAMLMap | YAMLSeq;

/** A key with its value, or an item with its dash. */
interface Entry {
  readonly parent: Collection;
  readonly key: unknown;
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
}

/** The text has a map at its root, and its lines end in `\n`. */
export class YamlEditor {
  private source: YamlSource;
  private document: Document;

  constructor(text: string) {
    this.source = new YamlSource(text);
    this.document = parseDocument(text);
  }

  get text(): string {
    return this.source.text;
  }

  nodeAt(path: KeyPath): unknown {
    return path.length === 0 ? this.document.contents : this.entryAt(path)?.value;
  }

  valueAt(path: KeyPath): unknown {
    const node = this.nodeAt(path);
    return isNode(node) ? node.toJS(this.document) : undefined;
  }

  /** Makes what is missing on the way. A collection is changed entry by entry, so that each keeps its comments. */
  set(path: KeyPath, value: unknown, depth: number = Math.max(2, path.length)): void {
    const entry = this.entryAt(path);
    const parentPath = path.slice(0, -1);
    const parent = this.nodeAt(parentPath);
    const key = path[path.length - 1];
    const levels = Math.min(depth, FLOW_DEPTH) - path.length;
    const wrapped = typeof key === "number" ? [value] : { [key]: value };
    if (!isCollection(parent)) this.set(parentPath, wrapped, depth);
    else if (!entry) this.append(parent, wrapped, levels + 1, path.length === 1);
    else if (isSeq(entry.value) && Array.isArray(value)) this.setEntries(path, [...value.entries()]);
    else if (isMap(entry.value) && isRecord(value)) this.setEntries(path, Object.entries(value));
    else if (this.valueAt(path) !== value) this.replace(entry, value, levels);
  }

  remove(path: KeyPath): void {
    const entry = this.entryAt(path);
    if (!entry) return;
    const { parent, start, end } = entry;
    const owner = this.entryAt(path.slice(0, -1));
    if (owner && parent.items.length === 1) this.replace(owner, isSeq(parent) ? [] : {}, 0);
    else if (parent.flow) this.removeFromFlow(entry);
    else this.load(this.source.replacing(start, this.sharesDash(entry) ? this.nextStart(end) : end, ""));
  }

  rename(path: KeyPath, name: string): void {
    const entry = this.entryAt(path);
    if (!entry) return;
    const [start, end] = this.spanOf(entry.key);
    this.load(this.source.replacing(start, end, inlineText(name, entry.parent.flow === true, entry.key)));
  }

  private load(text: string): void {
    this.source = new YamlSource(text);
    this.document = parseDocument(text);
  }

  private setEntries(path: KeyPath, entries: readonly (readonly [PropertyKey, unknown])[]): void {
    const kept = new Map(entries.filter(([, value]) => value !== undefined));
    for (const [key, value] of kept) this.set([...path, key], value);
    for (const key of keysOf(this.nodeAt(path)).reverse()) if (!kept.has(key)) this.remove([...path, key]);
  }

  private replace({ parent, key, value: old, start, end }: Entry, value: unknown, levels: number): void {
    const { source } = this;
    const text = inlineText(value, parent.flow === true, old);
    const [valueStart, valueEnd] = this.spanOf(old);
    const isEmpty = valueStart >= valueEnd;
    if (!isEmpty && (!isCollection(old) || old.flow)) {
      this.load(source.replacing(valueStart, valueEnd, text));
      return;
    }
    const isBlock = isEmpty && !parent.flow && levels > 0 && isFilled(value);
    if (isBlock)
      this.load(source.inserting(source.lineEnd(end), blockText(value, levels, `${source.marginAt(start)}  `)));
    else if (isSeq(parent)) this.load(source.replacing(start, end, `- ${text}`));
    else this.load(source.replacing(this.spanOf(key)[1], end, `: ${text}`));
  }

  /** `addition` is a collection that holds the new entry. */
  private append(parent: Collection, addition: object, levels: number, isRoot: boolean): void {
    const { source } = this;
    const last = parent.items.length > 0 ? this.entryOf(parent, parent.items.length - 1) : undefined;
    if (last && !parent.flow) {
      const margin = source.marginAt(last.start);
      const offset = this.endOfComments(last.end, isRoot ? "" : margin || " ");
      this.load(source.inserting(offset, blockText(addition, Math.max(1, levels), margin)));
      return;
    }
    const text = withoutBrackets(inlineText(addition, false));
    const [start, end] = this.spanOf(parent);
    if (!last) this.load(source.replacing(start, end, inlineText(addition, false)));
    else if (end <= source.lineEnd(last.end)) this.load(source.inserting(last.end, `, ${text}`));
    else {
      // A comment on the last entry's line is about that entry, so the new one gets a line of its own.
      const comma = source.tokenFrom(last.end)?.type === "comma" ? "" : ",";
      const afterComma = source.tokenBefore(end - 1)?.end ?? last.end;
      const line = `\n${source.marginAt(last.start)}${text}`;
      const isCommaBelow = afterComma > source.lineEnd(last.end);
      const added = source.inserting(isCommaBelow ? afterComma : source.lineEnd(last.end), line);
      this.load(added.slice(0, last.end) + comma + added.slice(last.end));
    }
  }

  /** The end of the line at `offset`, or of the comments that follow it from `margin` on. */
  private endOfComments(offset: number, margin: string): number {
    const lineEnd = this.source.lineEnd(offset);
    const comments = new RegExp(margin === "" ? "^(\\s*#.*)*" : `^(\\n${margin} *#.*)*`);
    return lineEnd + (comments.exec(this.text.slice(lineEnd))?.[0].length ?? 0);
  }

  private removeFromFlow({ start, end }: Entry): void {
    const { source } = this;
    const before = source.tokenBefore(start);
    const after = source.tokenFrom(end);
    if (after?.type === "comma") this.load(source.replacing(start, after.end, ""));
    else if (before?.type === "comma" && before.end >= source.lineStart(start))
      this.load(source.replacing(before.start, end, ""));
    else this.load(source.replacing(start, end, ""));
  }

  /** Whether it is the first entry of an item, and so stands on the line of that item's dash. */
  private sharesDash({ start }: Entry): boolean {
    return this.text.slice(this.source.lineStart(start), start).trim() !== "";
  }

  /** Where the next entry begins, if only white space lies between. */
  private nextStart(end: number): number {
    const next = this.source.tokenFrom(end)?.start ?? end;
    return this.text.slice(end, next).trim() === "" ? next : end;
  }

  private entryAt(path: KeyPath): Entry | undefined {
    if (path.length === 0) return undefined;
    const parent = this.nodeAt(path.slice(0, -1));
    const index = keysOf(parent).indexOf(path[path.length - 1]);
    return isCollection(parent) && index >= 0 ? this.entryOf(parent, index) : undefined;
  }

  private entryOf(parent: Collection, index: number): Entry {
    const item = parent.items[index];
    const { key, value } = isPair(item) ? item : { key: undefined, value: item };
    const [first, firstEnd] = this.spanOf(key ?? value);
    const end = Math.max(firstEnd, this.spanOf(value)[1]);
    const hasDash = isSeq(parent) && !parent.flow;
    const dash = hasDash && this.source.tokens.findLast(({ type, start }) => type === "seq-item-ind" && start < first);
    return { parent, key, value, start: dash ? dash.start : this.startOfMarks(first), end };
  }

  /** A node's range leaves out the anchor, the tag or the question mark before it. */
  private startOfMarks(offset: number): number {
    const token = this.source.tokenBefore(offset);
    const isMark = token && MARKS.includes(token.type) && token.start >= this.source.lineStart(offset);
    return isMark ? this.startOfMarks(token.start) : offset;
  }

  /** The parser's own range takes in the comments that follow a block. */
  private spanOf(node: unknown): readonly [start: number, end: number] {
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    return [start, this.source.tokenBefore(end)?.end ?? 0];
  }
}

function keysOf(node: unknown): PropertyKey[] {
  if (isMap(node)) return node.items.map(({ key }) => String(isScalar(key) ? key.value : key));
  return isSeq(node) ? [...node.items.keys()] : [];
}

const isRecord = (value: unknown): value is object => isCompound(value) && !Array.isArray(value);
const isFilled = (value: unknown): value is object => isCompound(value) && Object.keys(value).length > 0;
