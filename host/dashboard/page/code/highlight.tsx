import type { ComponentChildren } from "preact";

const KEYWORDS =
  "as|break|case|class|const|continue|default|do|else|enum|export|false|for|from|function|if|import|interface|let|new|of|readonly|return|switch|this|true|type|void|while";
const TOKEN = new RegExp(`(//.*|/\\*.*?(?:\\*/|$)|^\\s*\\*.*|"[^"]*"|\\b(?:${KEYWORDS})\\b|\\b\\d\\w*)`);

/** Colours one line by itself, which is near enough. */
export function highlighted(line: string): ComponentChildren {
  return line.split(TOKEN).map((text, index) => {
    if (index % 2 === 0) return text;
    const kind = /^[a-z]/.test(text) ? "keyword" : /^["\d]/.test(text) ? "literal" : "comment";
    return (
      <span key={index} class={kind}>
        {text}
      </span>
    );
  });
}
