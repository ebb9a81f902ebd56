// YAML as text: where its tokens lie, and how to cut a stretch of it out and leave the comments.
import { CST, Lexer } from "yaml";

export interface Token {
  readonly type: CST.TokenType | null;
  readonly start: number;
  readonly end: number;
}

const BLANK: readonly Token["type"][] = ["space", "newline"];
/** The lexer adds these, and the text does not have them. */
const SIGNALS: readonly string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];

/** Its lines end in `\n`. */
export class YamlSource {
  /** All but white space and comments. */
  readonly tokens: Token[] = [];
  private readonly comments: Token[] = [];

  constructor(readonly text: string) {
    let start = 0;
    let previous = "";
    for (const source of new Lexer().lex(text)) {
      const type = previous === CST.SCALAR ? "scalar" : CST.tokenType(source);
      previous = source;
      if (SIGNALS.includes(source)) continue;
      const token = { type, start, end: start + source.trimEnd().length };
      if (type === "comment") this.comments.push(token);
      else if (source !== "" && !BLANK.includes(type)) this.tokens.push(token);
      start += source.length;
    }
  }

  tokenBefore(offset: number): Token | undefined {
    return this.tokens.findLast(({ start }) => start < offset);
  }

  tokenFrom(offset: number): Token | undefined {
    return this.tokens.find(({ start }) => start >= offset);
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  lineEnd(offset: number): number {
    return this.text.indexOf("\n", offset);
  }

  /** The spaces that reach to the column of `offset`. */
  marginAt(offset: number): string {
    return " ".repeat(offset - this.lineStart(offset));
  }

  inserting(offset: number, addition: string): string {
    return this.text.slice(0, offset) + addition + this.text.slice(offset);
  }

  /** A comment that loses the rest of its line stays there, at that line's indentation. */
  replacing(start: number, end: number, replacement: string): string {
    const { text } = this;
    const top = this.lineStart(start);
    const bottom = this.lineEnd(end);
    const head = text.slice(top, start) + replacement;
    const tail = text.slice(end, bottom);
    const hasComments = this.comments.some((comment) => comment.start >= start && comment.start < end);
    const isTailComment = /^\s*#/.test(tail) && end > this.lineEnd(start);
    const lines = hasComments || isTailComment ? this.linesLeft(head, start, end) : joined(head, tail);
    return text.slice(0, top) + lines.map((line) => `${line}\n`).join("") + text.slice(bottom + 1);
  }

  private linesLeft(head: string, start: number, end: number): string[] {
    const lines = joined(head, this.commentOn(start));
    for (let at = this.lineEnd(start) + 1; at <= end; at = this.lineEnd(at) + 1) {
      const line = this.text.slice(at, this.lineEnd(at));
      const indentation = line.slice(0, line.length - line.trimStart().length);
      const isLast = end <= at + line.length;
      if (line.trim() === "") lines.push(line);
      else lines.push(...joined(indentation, isLast ? line.slice(end - at) : this.commentOn(at)));
    }
    return lines;
  }

  /** With a space before it, or nothing if the rest of the line has none. */
  private commentOn(offset: number): string {
    const lineEnd = this.lineEnd(offset);
    const comment = this.comments.find(({ start }) => start >= offset && start < lineEnd);
    return comment ? ` ${this.text.slice(comment.start, lineEnd)}` : "";
  }
}

/** One line, or none if nothing is left of it. */
function joined(head: string, tail: string): string[] {
  if (tail.trim() === "") return head.trim() === "" ? [] : [head.trimEnd()];
  if (head.trim() === "") return [head + tail.trimStart()];
  const gap = tail.startsWith("#") ? " " : "";
  return [/^[\s#]/.test(tail) ? head.trimEnd() + gap + tail : head + tail];
}
