import type { VNode } from "preact";
import { useStored } from "./hooks.js";
import { Button } from "./widgets.js";

export function ThemeButton(): VNode {
  const [theme, setTheme] = useStored("theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  const isDark = theme === "dark";
  return <Button label={isDark ? "Light theme" : "Dark theme"} onClick={() => setTheme(isDark ? "light" : "dark")} />;
}
