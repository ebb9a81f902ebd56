// Which of a project's files are main programs, which are their modules, and which run on the host.
import { isBuiltin } from "node:module";
import type ts from "typescript6";
import { TYPESCRIPT_FILE } from "../../../common/files.js";
import { memoised } from "../../../common/memoise.js";
import { HOST_PACKAGE } from "../../programs/findings.js";

const ROBOT_API = "rcxc/robot";

interface Import {
  readonly name: string;
  readonly file: ts.SourceFile | undefined;
  /** False for `import type`. */
  readonly runs: boolean;
}

type Reach = (file: ts.SourceFile) => ReadonlySet<ts.SourceFile>;

export class ImportGraph {
  /** A file and all that it imports, directly or not, but for rcxc's own modules. */
  readonly filesOf: Reach = memoised((file: ts.SourceFile) => this.reachedFrom(file, () => true));
  private readonly runBy: Reach = memoised((file: ts.SourceFile) => this.reachedFrom(file, ({ runs }) => runs));
  private readonly importsOf = memoised((file: ts.SourceFile) => this.findImports(file));
  private readonly mains = memoised(() => this.findMains());

  constructor(
    private readonly typescript: typeof ts,
    readonly program: ts.Program,
  ) {}

  /** The programs that `file` is a part of. */
  mainsOf(file: ts.SourceFile): ts.SourceFile[] {
    return this.mains().filter((main) => this.filesOf(main).has(file));
  }

  isForHost(file: ts.SourceFile): boolean {
    return [...this.filesOf(file)].some((it) =>
      this.importsOf(it).some(({ name, file: found }) => HOST_PACKAGE.test(name) || (!found && isBuiltin(name))),
    );
  }

  /** Whether it is TypeScript of the user's, in which an editor shows errors. */
  isOwn(file: ts.SourceFile): boolean {
    const isCode = TYPESCRIPT_FILE.test(file.fileName) && !file.isDeclarationFile;
    return isCode && !file.fileName.includes("/node_modules/");
  }

  private findMains(): ts.SourceFile[] {
    const own = this.program.getSourceFiles().filter((file) => this.isOwn(file));
    const imported = new Set(own.flatMap((file) => this.importsOf(file).map((it) => it.file)));
    const hostFiles = new Set(own.filter((file) => this.isForHost(file)).flatMap((file) => [...this.runBy(file)]));
    const hasRobotLibrary = this.program.getCompilerOptions().noLib === true;
    const mayBeMain = (file: ts.SourceFile): boolean => {
      if (file.statements.length === 0 || hostFiles.has(file)) return false;
      // A controller has a default export, and need not import anything.
      if (this.runsApi(file)) return hasRobotLibrary || !this.hasDefaultExport(file);
      return hasRobotLibrary && !imported.has(file) && !this.hasDefaultExport(file);
    };
    const candidates = own.filter(mayBeMain);
    // Of files that import each other, the main one is taken to be the one that does the most.
    candidates.sort((a, b) => this.actionsIn(b) - this.actionsIn(a));
    const isBelow = (file: ts.SourceFile, other: ts.SourceFile): boolean =>
      this.runBy(other).has(file) &&
      (!this.runBy(file).has(other) || candidates.indexOf(other) < candidates.indexOf(file));
    return candidates.filter((file) => !candidates.some((other) => isBelow(file, other)));
  }

  private runsApi(file: ts.SourceFile): boolean {
    return [...this.runBy(file)].some((it) => this.importsOf(it).some(({ name, runs }) => runs && name === ROBOT_API));
  }

  private hasDefaultExport(file: ts.SourceFile): boolean {
    const checker = this.program.getTypeChecker();
    const module = checker.getSymbolAtLocation(file);
    return module !== undefined && checker.tryGetMemberInModuleExports("default", module) !== undefined;
  }

  private actionsIn({ statements }: ts.SourceFile): number {
    const { isExpressionStatement, isIfStatement, isIterationStatement } = this.typescript;
    return statements.filter((it) => isExpressionStatement(it) || isIfStatement(it) || isIterationStatement(it, true))
      .length;
  }

  private reachedFrom(start: ts.SourceFile, follows: (it: Import) => boolean): Set<ts.SourceFile> {
    const reached = new Set([start]);
    for (const file of reached) for (const it of this.importsOf(file)) if (it.file && follows(it)) reached.add(it.file);
    return reached;
  }

  private findImports({ statements }: ts.SourceFile): Import[] {
    const { isImportDeclaration, isExportDeclaration, isStringLiteral, isSourceFile } = this.typescript;
    return statements.flatMap((node) => {
      if (!isImportDeclaration(node) && !isExportDeclaration(node)) return [];
      const specifier = node.moduleSpecifier;
      if (!specifier || !isStringLiteral(specifier)) return [];
      const isTypeOnly = isImportDeclaration(node) ? node.importClause?.isTypeOnly : node.isTypeOnly;
      // The compiler has its own copies of rcxc's modules.
      const module = /^rcxc\//.test(specifier.text)
        ? undefined
        : this.program.getTypeChecker().getSymbolAtLocation(specifier);
      return [{ name: specifier.text, file: module?.declarations?.find(isSourceFile), runs: !isTypeOnly }];
    });
  }
}
