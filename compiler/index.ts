export { writeImage } from "./bytecode/image.js";
export type { Target } from "./bytecode/machine.js";
export { type CompileOptions, type CompileResult, compile } from "./compile.js";
export { type Diagnostic, formatDiagnostic } from "./diagnostics/diagnostic.js";
export { type Program, readImage } from "./program.js";
