// Rows of source or of bytecode, with their breakpoints and the tasks that are at them.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../widgets.js";

export interface ListingRow {
  /** As a breakpoint names it. */
  readonly at: string;
  readonly number: number;
  /** Such as `line 12`. */
  readonly name: string;
  readonly title?: string;
  readonly content: ComponentChildren;
  readonly hasCode: boolean;
}

interface ListingProps {
  readonly rows: readonly ListingRow[];
  /** The names of the tasks at each row. */
  readonly tasksAt: ReadonlyMap<string, readonly string[]>;
  readonly current: string | undefined;
  /** While paused, the current row is kept in view. */
  readonly follows: boolean;
  readonly breakpoints: readonly string[];
  onToggle?(at: string, isSet: boolean): void;
}

export function Listing({ rows, tasksAt, current, follows, breakpoints, onToggle }: ListingProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const followed = follows ? current : undefined;
  useEffect(() => {
    const box = list.current;
    const row = followed && list.current?.querySelector<HTMLElement>(".current");
    if (!box || !row) return;
    const top = row.offsetTop - box.scrollTop;
    if (top < 0 || top > box.clientHeight - 2 * row.offsetHeight) box.scrollTop = row.offsetTop - box.clientHeight / 3;
    // The rows of another file come a moment after the task has got there.
  }, [followed, rows]);

  /** The whole gutter is one stop of the Tab key. */
  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    const stride = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!stride) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.currentTarget as HTMLButtonElement) + stride]?.focus();
  };
  const first = rows.find(({ hasCode }) => hasCode);

  return (
    <div class="listing scrolls" ref={list}>
      {rows.map((row) => {
        const { at, number, name, title, content, hasCode } = row;
        const isSet = breakpoints.includes(at);
        return (
          <div key={at}>
            {title && <h3>{title}</h3>}
            <div class={`code-row ${at === current ? "current" : ""}`} aria-current={at === current || undefined}>
              {onToggle && (hasCode || isSet) ? (
                <Button
                  label={number}
                  class="gutter"
                  aria-label={`Breakpoint at ${name}`}
                  aria-pressed={isSet}
                  tabIndex={row === first ? 0 : -1}
                  onClick={() => onToggle(at, !isSet)}
                  onKeyDown={onKeyDown}
                />
              ) : (
                <span class="gutter">{number}</span>
              )}
              <code>{content}</code>
              {tasksAt.has(at) && <span class="position">◂ {tasksAt.get(at)?.join(", ")}</span>}
            </div>
          </div>
        );
      })}
    </div>
  );
}
