// Reads one source file, within the limits that the later stages rely on.
import type { ts } from "ts-morph";
import { causeOf } from "../../../common/user-error.js";
import { errors } from "../../diagnostics/catalogue.js";
import { linesOf, Refusal, startOf } from "../../diagnostics/diagnostic.js";
import type { SourceFileSystem } from "./file-system.js";
import { JSON_FILE } from "./syntax.js";

export const MAX_FILE_BYTES = 500_000;
const MAX_NESTING = 200;

export function readSource(fileSystem: SourceFileSystem, path: string): string {
  const refuse = (cause: string): Refusal => new Refusal(errors.unreadableFile(cause), startOf(path));
  let text: string;
  try {
    if (fileSystem.files.sizeOf(path) > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
    if (/^\/.*\\/.test(fileSystem.files.realPath(path)))
      throw new Error("TypeScript takes the backslash in its path for a slash, so rename it");
    text = fileSystem.readFileSync(path);
  } catch (error) {
    throw refuse(causeOf(error));
  }
  if (text.includes("\0")) throw refuse("it is not text in UTF-8");
  if (JSON_FILE.test(path)) checkJson(path, text);
  return text;
}

export function tooDeep(shownPath: string, text: string, line: number): Refusal {
  return new Refusal(errors.tooDeep(MAX_NESTING), { ...startOf(shownPath, linesOf(text)), line });
}

/** Everything after the parser recurses over the tree, so depth is limited here, once. */
export function checkDepth(file: ts.SourceFile, shownPath: string): void {
  const visit = (node: ts.Node, depth: number): void => {
    if (depth > MAX_NESTING)
      throw tooDeep(shownPath, file.text, file.getLineAndCharacterOfPosition(node.getStart()).line + 1);
    node.forEachChild((child) => visit(child, depth + 1));
  };
  visit(file, 0);
}

/** TypeScript's own parser lets comments and trailing commas through, which Node refuses. */
function checkJson(shownPath: string, text: string): void {
  try {
    JSON.parse(text);
  } catch (error) {
    const message = causeOf(error);
    const before = linesOf(text.slice(0, Number(/at position (\d+)/.exec(message)?.[1] ?? 0)));
    const span = {
      ...startOf(shownPath, linesOf(text)),
      line: before.length,
      column: (before.at(-1)?.length ?? 0) + 1,
    };
    throw new Refusal(
      errors.badJson(message.replace(/( in JSON)? at position .*| is not valid JSON$/, "").replace(/\s+/g, " ")),
      span,
    );
  }
}
