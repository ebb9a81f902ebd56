// The small parts that every tab is made of.
import type { ButtonHTMLAttributes, ComponentChildren, RenderableProps, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const ICONS = {
  play: "M4 2l10 6-10 6z",
  stop: "M3 3h10v10H3z",
  pause: "M3 2h4v12H3zm6 0h4v12H9z",
  restart: "M8 2a6 6 0 1 1-6 6h2a4 4 0 1 0 4-4v2.500L4 3l4-3z",
  forward: "M8 2l6 7h-4v5H6V9H2z",
  back: "M8 14l6-7h-4V2H6v5H2z",
  left: "M2 8l7-6v4h5v4H9v4z",
  right: "M14 8L7 2v4H2v4h5v4z",
  warning: "M8 1l8 14H0zM7 6v5h2V6zm0 6v2h2v-2z",
} as const;

export function Icon({ name }: { readonly name: keyof typeof ICONS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} fill-rule="evenodd" />
    </svg>
  );
}

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  readonly label: string | number;
  readonly icon?: keyof typeof ICONS;
}

export function Button({ label, icon, ...attributes }: ButtonProps): VNode {
  return (
    <button type="button" {...attributes}>
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

interface CardProps {
  readonly title: string;
  readonly aside?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Card({ title, aside, children, ...more }: CardProps): VNode {
  return (
    <section class={`card ${more.class ?? ""}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Table({ headings, children }: RenderableProps<{ readonly headings: readonly string[] }>): VNode {
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

interface ChoiceProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly (readonly [value: Value, text: string])[];
  onChange(value: NoInfer<Value>): void;
}

/** A row of buttons, of which one is down. */
export function Segments<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <Button label={text} key={option} aria-pressed={option === value} onClick={() => onChange(option)} />
      ))}
    </fieldset>
  );
}

export function Select<Value extends string | number>({ label, value, options, onChange }: ChoiceProps<Value>): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex][0])}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface FieldProps {
  readonly label: string;
  readonly value: string | number;
  readonly placeholder?: string;
  readonly disabled?: boolean;
  readonly hidesLabel?: boolean;
  readonly takesFocus?: boolean;
  onCommit(text: string): unknown;
}

/** In a field with typing in it, the first Esc only cancels the typing, and the next one stops the robot. */
export function cancelOnEscape(event: KeyboardEvent, cancel: () => void): void {
  if (event.key !== "Escape") return;
  event.stopPropagation();
  cancel();
}

/** Shows a live value, except while the user is typing. Enter or leaving it commits. */
export function Field({ label, value, hidesLabel, takesFocus, onCommit, ...more }: FieldProps): VNode {
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void (takesFocus && input.current?.focus()), [takesFocus]);
  const commit = (): void => {
    if (typed !== undefined) onCommit(typed.trim());
    setTyped(undefined);
  };
  return (
    <label class="field">
      <span class={hidesLabel ? "unseen" : ""}>{label}</span>
      <input
        {...more}
        ref={input}
        value={typed ?? value}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key === "Enter") commit();
          if (typed !== undefined) cancelOnEscape(event, () => setTyped(undefined));
        }}
      />
    </label>
  );
}

/** Text that is no number is passed on as typed, so that the error message can quote it. */
export const numberIn = (text: string): number | string =>
  text !== "" && Number.isFinite(Number(text)) ? Number(text) : text;

interface SliderProps {
  readonly label: string;
  readonly value: number;
  readonly min: number;
  readonly max: number;
  readonly unit?: string;
  /** All the values of one drag come with the same `gesture`. */
  onChange(value: number, gesture: number): Promise<unknown>;
}

export function Slider({ label, value, min, max, unit = "", onChange }: SliderProps): VNode {
  const [held, setHeld] = useState<number>();
  const gesture = useRef(Math.random());
  const change = async (next: number): Promise<void> => {
    setHeld(next);
    await onChange(next, gesture.current);
    setHeld((latest) => (latest === next ? undefined : latest));
  };
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        min={min}
        max={max}
        value={held ?? value}
        onInput={({ currentTarget }) => change(currentTarget.valueAsNumber)}
        onChange={() => {
          gesture.current = Math.random();
        }}
      />
      <b>
        {held ?? value}
        {unit}
      </b>
    </label>
  );
}

export function Check(props: { readonly label: string; readonly isOn: boolean; onChange(isOn: boolean): void }): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.isOn}
        onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function Warning({ children }: { readonly children: ComponentChildren }): VNode {
  return (
    <p class="warning">
      <Icon name="warning" />
      <span>{children}</span>
    </p>
  );
}
