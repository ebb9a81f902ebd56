import { useEffect, useState } from "preact/hooks";

/** A choice that outlasts a reload. */
export function useKept(key: string, initial: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => localStorage.getItem(key) ?? initial);
  const keep = (next: string): void => {
    localStorage.setItem(key, next);
    setValue(next);
  };
  return [value, keep];
}

export function useHash(): string {
  const [hash, setHash] = useState(location.hash.slice(1));
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash.slice(1))), []);
  return hash;
}

/** What `useLasting` keeps. It is made once, outside any component. */
export interface Lasting<Value> {
  value: Value;
}

/** State that outlasts its component, and so a change of tab. */
export function useLasting<Value>(lasting: Lasting<Value>): [Value, (value: Value) => void] {
  const [value, setValue] = useState(lasting.value);
  const keep = (next: Value): void => {
    lasting.value = next;
    setValue(next);
  };
  return [value, keep];
}
