// The brick's display, outputs and sounds.
import type { VNode } from "preact";
import type { BrickView } from "../../protocol.js";
import { Icon, seconds } from "../widgets.js";

const OUTPUT_ICONS = { forward: "forward", reverse: "back", brake: "stop", coast: "pause" } as const;

export function Outputs({ outputs }: { readonly outputs: readonly string[] }): VNode {
  return (
    <ul class="outputs" aria-label="Outputs">
      {["A", "B", "C"].map((name, index) => {
        const text = outputs.at(index) ?? "unknown";
        const [, icon] = Object.entries(OUTPUT_ICONS).find(([kind]) => text.startsWith(kind)) ?? [];
        return (
          <li key={name} class={/\d/.test(text) ? "running" : ""}>
            <b>{name}</b> {icon && <Icon name={icon} />} <span>{text}</span>
          </li>
        );
      })}
    </ul>
  );
}

export function BrickFace({ brick }: { readonly brick: BrickView }): VNode {
  const { display, slot, isRunning } = brick;
  return (
    <div class="face">
      <div class="lcd">
        {display === undefined ? (
          <small>A real brick cannot tell what it shows.</small>
        ) : (
          <output aria-live="off" aria-label="Display">
            {display}
          </output>
        )}
        <small>
          {isRunning !== undefined && (isRunning ? "running" : "stopped")}
          <br />
          {slot && `slot ${slot}`}
        </small>
      </div>
      <Outputs outputs={brick.outputs} />
    </div>
  );
}

export function Sounds({ sounds }: Pick<BrickView, "sounds">): VNode {
  if (!sounds?.length)
    return <p class="hint">{sounds ? "None so far." : "Listen to the brick: it cannot tell what it plays."}</p>;
  return (
    <ol class="sounds scrolls">
      {sounds.toReversed().map(({ id, atMs, text }) => (
        <li key={id}>
          <time>{seconds(atMs)}</time> {text}
        </li>
      ))}
    </ol>
  );
}
