// Completion, hover and signature help, from the language service on the files as the compiler loads them.
import { ts } from "ts-morph";
import type { MemoryFiles } from "../../../common/memory-files.js";
import { Diagnostics } from "../../diagnostics/diagnostic.js";
import { load } from "../source/load.js";
import { PACKAGED } from "../source/resolve.js";
import { importsOf } from "../source/syntax.js";

/** It imports the file and all of rcxc's modules, so that their names can be offered before they are imported. */
const ROOT = "/assisted.ts";
/** The rest of TypeScript's are for types, or are refused. */
const KEYWORDS =
  "as async await boolean break case class const continue default do else enum export extends false for function if import interface let new number readonly return switch this true type void while".split(
    " ",
  );

interface Description {
  readonly code: string;
  readonly comment: string;
}

interface Suggestion {
  readonly name: string;
  readonly kind: string;
  readonly from?: number;
  readonly importing?: { readonly module: string; readonly at: number; readonly text: string };
}

const textOf = ts.displayPartsToString;

function described(found: Pick<ts.QuickInfo, "displayParts" | "documentation">): Description {
  // To someone who calls a function, it is no matter that it was imported.
  const code = textOf(found.displayParts).replace(/^\((alias|method|property)\) |\n(import|export) .*$/g, "");
  return { code, comment: textOf(found.documentation) };
}

export class Assistant {
  private readonly service: ts.LanguageService;
  private readonly checker: ts.TypeChecker;
  private readonly file: ts.SourceFile;
  private readonly modules: ReadonlyMap<string, ts.Symbol | undefined>;

  /** It is good until `files` are next loaded. Throws a `Refusal` if they cannot be read. */
  constructor(files: MemoryFiles, path: string) {
    const names = [`.${files.absolute(path)}`, ...PACKAGED.keys()];
    files.write(ROOT, names.map((name) => `import type {} from ${JSON.stringify(name)};`).join("\n"));
    this.service = load(files, ROOT, new Diagnostics()).languageService();
    const program = this.service.getProgram();
    const [root, file] = [ROOT, files.absolute(path)].map((name) => program?.getSourceFile(name));
    if (!program || !root || !file) throw new Error(`${path} is not TypeScript`);
    this.checker = program.getTypeChecker();
    this.file = file;
    const packaged = importsOf(root).slice(1);
    this.modules = new Map(
      packaged.map(({ specifier }) => [specifier.text, this.checker.getSymbolAtLocation(specifier)]),
    );
  }

  suggest(offset: number): Suggestion[] {
    const found = this.service.getCompletionsAtPosition(this.file.fileName, offset, {});
    if (!found) return [];
    const own = found.entries
      .filter(({ name, kind }) => kind !== "warning" && !["globalThis", "arguments"].includes(name))
      .filter(({ name, kind }) => kind !== "keyword" || KEYWORDS.includes(name))
      .map(({ name, kind, replacementSpan }) => ({ name, kind, from: replacementSpan?.start }));
    // Wherever any name may stand, the globals are among those offered.
    if (found.isMemberCompletion || !found.entries.some(({ name }) => name === "globalThis")) return own;
    const taken = new Set(own.map(({ name }) => name));
    const suggestions: Suggestion[] = own;
    for (const [module, symbol] of this.modules) {
      for (const exported of symbol ? this.checker.getExportsOfModule(symbol) : []) {
        const { name } = exported;
        if (taken.has(name)) continue;
        taken.add(name);
        const kind = this.kindOf(this.original(exported));
        const imported = kind === "type" ? `type ${name}` : name;
        suggestions.push({ name, kind, importing: { module, ...this.importOf(imported, module, offset) } });
      }
    }
    return suggestions;
  }

  describe(offset: number, { name, importing }: Suggestion): Description | undefined {
    const module = importing && this.modules.get(importing.module);
    const exported = module && this.checker.tryGetMemberInModuleExports(name, module);
    const declared = exported && ts.getNameOfDeclaration(this.original(exported).declarations?.[0]);
    const found = declared
      ? this.service.getQuickInfoAtPosition(declared.getSourceFile().fileName, declared.getStart())
      : this.service.getCompletionEntryDetails(this.file.fileName, offset, name, {}, undefined, {}, undefined);
    return found && found.kind !== "keyword" && found.kind !== "string" ? described(found) : undefined;
  }

  hover(offset: number): (Description & { readonly from: number; readonly to: number }) | undefined {
    const found = this.service.getQuickInfoAtPosition(this.file.fileName, offset);
    if (!found || ["", "any"].includes(textOf(found.displayParts))) return undefined;
    return { ...described(found), from: found.textSpan.start, to: ts.textSpanEnd(found.textSpan) };
  }

  signature(offset: number): (Description & { readonly parameter?: readonly [number, number] }) | undefined {
    const found = this.service.getSignatureHelpItems(this.file.fileName, offset, {});
    const item = found?.items[found.selectedItemIndex];
    if (!found || !item) return undefined;
    const [prefix, separator] = [textOf(item.prefixDisplayParts), textOf(item.separatorDisplayParts)];
    const parameters = item.parameters.map(({ displayParts }) => textOf(displayParts));
    const index = item.isVariadic ? Math.min(found.argumentIndex, parameters.length - 1) : found.argumentIndex;
    const from = prefix.length + [...parameters.slice(0, index), ""].join(separator).length;
    return {
      code: prefix + parameters.join(separator) + textOf(item.suffixDisplayParts),
      comment: textOf(item.documentation),
      parameter: index < parameters.length ? [from, from + parameters[index].length] : undefined,
    };
  }

  private kindOf(symbol: ts.Symbol): string {
    if (!(symbol.flags & ts.SymbolFlags.Value)) return "type";
    return this.checker.getTypeOfSymbol(symbol).getCallSignatures().length > 0 ? "function" : "const";
  }

  private original(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  /** The place is before `offset`, so that further typing there does not move it. */
  private importOf(name: string, module: string, offset: number): { readonly at: number; readonly text: string } {
    const imports = this.file.statements.filter(ts.isImportDeclaration).filter(({ end }) => end < offset);
    for (const { moduleSpecifier, importClause } of imports) {
      const names = importClause?.isTypeOnly ? undefined : importClause?.namedBindings;
      if (!names || !ts.isNamedImports(names) || moduleSpecifier.getText().slice(1, -1) !== module) continue;
      const last = names.elements.at(-1);
      return last ? { at: last.end, text: `, ${name}` } : { at: names.getStart() + 1, text: ` ${name} ` };
    }
    const line = `import { ${name} } from "${module}";`;
    const last = imports.at(-1);
    const at = last ? this.file.text.indexOf("\n", last.end) : -1;
    return at >= 0 && at < offset ? { at, text: `\n${line}` } : { at: 0, text: `${line}\n` };
  }
}
