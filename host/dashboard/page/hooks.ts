import { useLayoutEffect, useState } from "preact/hooks";

/** The browser's storage may be full or blocked, and the page must work all the same. */
export function ifAllowed<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** State that is kept in the browser, and so outlasts a reload. */
export function useStored(key: string, initial: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => ifAllowed(() => localStorage.getItem(key)) ?? initial);
  const keep = (next: string): void => {
    ifAllowed(() => localStorage.setItem(key, next));
    setValue(next);
  };
  return [value, keep];
}

export function useStoredFlag(key: string): [boolean, (isOn: boolean) => void] {
  const [value, setValue] = useStored(key, "");
  return [value !== "", (isOn) => setValue(isOn ? "on" : "")];
}

/** Listens for as long as the component is shown, from its very first frame. */
export function useWindowEvent<Sent extends Event>(type: string, listener: (event: Sent) => void): void {
  useLayoutEffect(() => {
    addEventListener(type, listener as EventListener);
    return () => removeEventListener(type, listener as EventListener);
  }, [type, listener]);
}

/** Esc is the emergency stop, so it counts whenever it reaches the window, even with its default prevented. */
export function useEscape(stop: () => void): void {
  useWindowEvent<KeyboardEvent>("keydown", ({ key }) => key === "Escape" && stop());
}

export function useHash(): string {
  const [hash, setHash] = useState(location.hash.slice(1));
  useWindowEvent("hashchange", () => setHash(location.hash.slice(1)));
  return hash;
}

/** Makes a hook whose state outlasts its component, and so a change of tab. Call it outside any component. */
export function moduleState<Value>(initial: Value): () => [Value, (value: Value) => void] {
  let latest = initial;
  return () => {
    const [value, setValue] = useState(latest);
    const store = (next: Value): void => {
      latest = next;
      setValue(next);
    };
    return [value, store];
  };
}
