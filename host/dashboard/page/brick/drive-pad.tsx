// The robot moves only while a button or an arrow key is held, and this page keeps saying so.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Move } from "../../../link/remote-control.js";
import type { Send } from "../connection.js";
import { Icon } from "../widgets.js";

const REPEAT_MS = 150;
const KEYS: Readonly<Record<string, Move>> = {
  ArrowUp: "forward",
  ArrowLeft: "left",
  ArrowDown: "back",
  ArrowRight: "right",
};

export function DrivePad({ send }: { readonly send: Send }): VNode {
  const [move, setMove] = useState<Move>();
  useEffect(() => {
    if (!move) return undefined;
    const release = (): void => setMove(undefined);
    const sendMove = async (): Promise<void> => {
      if (!(await send({ kind: "drive", move }))) release();
    };
    const timer = setInterval(sendMove, REPEAT_MS);
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ["blur", "keyup", "pointerup", "pointercancel"]) addEventListener(type, release, { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && release(), { signal });
    void sendMove();
    return () => {
      clearInterval(timer);
      listening.abort();
      void send({ kind: "drive" });
    };
  }, [move, send]);

  const onKeyDown = (event: KeyboardEvent, own: Move): void => {
    const pressed = ["Enter", " "].includes(event.key) ? own : KEYS[event.key];
    if (!pressed) return;
    event.preventDefault();
    // A key that is still down after Stop must not start the robot again.
    if (!event.repeat) setMove(pressed);
  };
  return (
    <div class="drive">
      <fieldset class="pad" aria-label="Drive by hand">
        {Object.values(KEYS).map((it) => (
          <button
            key={it}
            type="button"
            style={{ gridArea: it }}
            aria-label={`Drive ${it}`}
            aria-pressed={it === move}
            onPointerDown={({ button }) => button === 0 && setMove(it)}
            onPointerUp={() => setMove(undefined)}
            onKeyDown={(event) => onKeyDown(event, it)}
            onKeyUp={() => setMove(undefined)}
          >
            <Icon name={it} />
          </button>
        ))}
      </fieldset>
      <p class="hint">
        Hold a button, or from there an arrow key. It stops the program, and the robot stops when you let go.
      </p>
    </div>
  );
}
