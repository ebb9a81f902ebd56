// What stands beside the source: the world, and what the program is doing.
import type { ComponentChildren, VNode } from "preact";
import type { State } from "../../protocol.js";
import { BrickFace } from "../brick/brick-face.js";
import { ConsoleLines } from "../brick/brick-tab.js";
import { InputLevel } from "../brick/sensor.js";
import { Variables } from "../brick/variables.js";
import type { Send } from "../connection.js";
import { LotMap } from "../lot/map.js";
import { Button, Card, Warning } from "../widgets.js";

interface RunPanelProps {
  /** None before a run. */
  readonly state: State | undefined;
  readonly preview: State | undefined;
  readonly send: Send;
  /** What to do next, while there is no state. */
  readonly advice: ComponentChildren;
  /** The debugger's controls. */
  readonly children: ComponentChildren;
}

export function RunPanel({ state, preview, send, advice, children }: RunPanelProps): VNode {
  const shown = state ?? preview;
  const lot = shown?.simulation || shown?.status.canNavigate ? shown.lot : null;
  return (
    <aside class="run-panel" aria-label="The run">
      {shown && lot && (
        <section class="card run-map" aria-label="The world">
          <LotMap state={shown} lot={lot} isSmall />
          {state?.status.canNavigate && (
            <a href="#lot">{state.status.isFleet ? "Follow the fleet under Lot" : "Choose a goal under Lot"}</a>
          )}
        </section>
      )}
      {!state && <section class="card advice">{advice}</section>}
      {state && !state.program.isOnHost && (
        <>
          <section class="card run-brick" aria-label="The brick">
            <BrickFace brick={state.brick} />
            {state.brick.warnings.length > 0 && (
              <div class="run-warnings" role="alert">
                {state.brick.warnings.map((warning, index) => (
                  <Warning key={index}>{warning}</Warning>
                ))}
              </div>
            )}
            {children}
            {[0, 1, 2].map((input) => (
              <InputLevel key={input} state={state} send={send} input={input} />
            ))}
          </section>
          <div class="run-values">
            <Variables state={state} send={send} />
            {state.console && (
              <Card
                title="Console"
                class="grows"
                aside={!state.simulation && <Button label="Read lines" onClick={() => send({ kind: "readDatalog" })} />}
              >
                <ConsoleLines {...state.console} />
              </Card>
            )}
          </div>
        </>
      )}
    </aside>
  );
}
