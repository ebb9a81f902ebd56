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
