// Every function and method that rcxc/robot declares.
import { readFileSync } from "node:fs";
import { ts } from "ts-morph";
import { packageFile } from "../../host/node/disk.js";

const text = readFileSync(packageFile("robot", "index.ts"), "utf8");
const { statements } = ts.createSourceFile("index.ts", text, ts.ScriptTarget.Latest, true);
const commentOf = (node) => (node.jsDoc?.at(-1).comment ?? "").replace(/\s+/g, " ");

export const API_ENTRIES = statements.flatMap((node) => {
  if (ts.isVariableStatement(node)) {
    return [{ kind: "function", name: node.declarationList.declarations[0].name.text, comment: commentOf(node) }];
  }
  const methods = ts.isInterfaceDeclaration(node) ? node.members.filter(ts.isMethodSignature) : [];
  return methods.map((it) => ({ kind: "method", name: `${node.name.text}.${it.name.text}`, comment: commentOf(it) }));
});
