// What the compiler says: the problems, and the program's size.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { MEMORY_BYTES } from "../../../../../compiler/bytecode/machine.js";
import type { Finding, Place } from "../../../../programs/findings.js";
import type { Answer } from "../../../studio/checker.js";
import { counted, Icon } from "../../widgets.js";

/** What stands between backticks is shown as code. */
export function Prose({ text }: { readonly text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Explanation({ finding: { message, hint } }: { readonly finding: Finding }): VNode {
  return (
    <span class="explanation">
      <span>
        <Prose text={message} />
      </span>
      {hint && (
        <span class="hint">
          Hint: <Prose text={hint} />
        </span>
      )}
    </span>
  );
}

interface ProblemsProps {
  readonly findings: readonly Finding[];
  readonly path: string | undefined;
  onGo(place: Place): void;
}

export function Problems({ findings, path, onGo }: ProblemsProps): VNode {
  const nameOf = ({ file, line }: Place): string => (file === path ? `Line ${line}` : `${file}:${line}`);
  return (
    <ul class="problems" aria-label="Problems">
      {findings.map((finding, index) => (
        <li key={index} class={finding.isError ? "is-error" : "is-warning"}>
          <button type="button" title={finding.code} onClick={() => onGo(finding)}>
            <Icon name="warning" />
            <b>{nameOf(finding)}</b>
            <Explanation finding={finding} />
          </button>
          {finding.calledFrom?.map((call, depth) => (
            <button type="button" class="call hint" key={depth} onClick={() => onGo(call)}>
              called from {call.file}:{call.line}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}

function verdictOf({ findings }: Answer): string {
  const errors = findings.filter(({ isError }) => isError).length;
  const warnings = findings.length - errors;
  return [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean).join(", ");
}

export function Summary({ answer, isFresh }: { readonly answer?: Answer; readonly isFresh: boolean }): VNode {
  const sizes = useRef(new Map<string, number>()).current;
  const program = answer?.program;
  if (program !== undefined && answer?.bytes !== undefined) sizes.set(program, answer.bytes);
  const bytes = program === undefined ? undefined : sizes.get(program);
  const verdict = answer && verdictOf(answer);
  const isSettled = isFresh && answer?.isBuilt === true;
  return (
    <footer>
      <span role="status" class={verdict ? "verdict is-bad" : isSettled ? "verdict is-good" : "verdict"}>
        {verdict || (answer?.isBuilt ? "No problems" : "Checking…")}
      </span>
      {program !== undefined && (
        <span
          class={isSettled && answer.bytes !== undefined ? "size" : "size is-dimmed"}
          title={`How much of the brick's memory ${program} takes`}
        >
          <meter aria-label="Memory used" max={MEMORY_BYTES} value={bytes ?? 0} />
          <span>
            <b>{bytes?.toLocaleString("en") ?? "?"}</b> of {counted(MEMORY_BYTES, "byte")}
          </span>
        </span>
      )}
    </footer>
  );
}
