import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Line } from "../../protocol.js";
import { useStoredFlag } from "../hooks.js";
import { Card, Check, seconds } from "../widgets.js";

const SPEECH = "speech";
const PITCHES: Readonly<Record<Line["speaker"], number>> = { robot: 1.6, navigator: 0.9, camera: 1.2 };
/** A reader who has scrolled further up than this is left there. */
const FOLLOWING_PIXELS = 40;

export function Dialogue({ lines }: { readonly lines: readonly Line[] }): VNode {
  const [speaks, setSpeaks] = useStoredFlag(SPEECH);
  const list = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) list.current?.scrollTo(0, list.current.scrollHeight);
  });
  const onScroll = (): void => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = list.current ?? {};
    isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOWING_PIXELS;
  };
  const speak = "speechSynthesis" in window && <Check label="Speak" isOn={speaks} onChange={setSpeaks} />;
  return (
    <Card title="Dialogue" class="grows" aside={speak}>
      <div class="dialogue scrolls" role="log" ref={list} onScroll={onScroll}>
        {lines.length === 0 && <p class="hint">What the robot and the navigator tell each other appears here.</p>}
        {lines.map(({ id, atMs, speaker, words }, index) => (
          <p key={id} class={`line said-by-${speaker} ${atMs < lines[index - 1]?.atMs ? "begins-trip" : ""}`}>
            <time>{seconds(atMs)}</time> <b>{speaker}</b> <span>{words}</span>
          </p>
        ))}
      </div>
    </Card>
  );
}

/** Speaks the dialogue, whichever tab is open. A voice that has fallen behind skips lines. */
export function Speech({ lines }: { readonly lines: readonly Line[] }): null {
  const heard = useRef(lines.at(-1)?.id ?? -1);
  useEffect(() => {
    const news = lines.filter(({ id, words }) => id > heard.current && !words.startsWith("plans"));
    heard.current = lines.at(-1)?.id ?? -1;
    if (!localStorage.getItem(SPEECH)) return;
    for (const { speaker, words } of news.slice(-2)) {
      if (speechSynthesis.pending) return;
      const said = new SpeechSynthesisUtterance(words.replace(/(\d):(\d)/g, "$1 to $2").replace(/(\d),(\d)/g, "$1 $2"));
      speechSynthesis.speak(Object.assign(said, { lang: "en", pitch: PITCHES[speaker], rate: 1.2 }));
    }
  }, [lines]);
  return null;
}
