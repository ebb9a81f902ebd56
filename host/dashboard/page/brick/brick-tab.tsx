import type { VNode } from "preact";
import { MAX_FLEET } from "../../../../robot/agv-protocol.js";
import type { Command } from "../../commands.js";
import type { ConsoleView } from "../../protocol.js";
import type { TabProps } from "../connection.js";
import { SaveButton } from "../lot/lot-editor.js";
import { Button, Card, counted, seconds, Warning } from "../widgets.js";
import { BrickFace, Sounds } from "./brick-face.js";
import { Datalog } from "./datalog.js";
import { DrivePad } from "./drive-pad.js";
import { Sensor } from "./sensor.js";
import { Variables } from "./variables.js";

export function BrickTab({ state, send }: TabProps): VNode {
  const { brick, status, program, lot, simulation } = state;
  // Several bricks would all answer the tower.
  const isAlone = (simulation?.robots.length ?? 1) <= 1;
  // It is Go that starts a fleet.
  const { isFleet } = status;
  const lotRobots = lot && isAlone ? lot.scenery.robots.slice(0, MAX_FLEET) : [];
  const robot = simulation?.focus ?? 0;
  const action = (command: Command, text: string): VNode => (
    <Button label={text} disabled={!!status.activity} onClick={() => send(command)} />
  );
  return (
    <>
      <div class="column">
        <Card
          title={isAlone ? "Brick" : `Brick of #${robot + 1}`}
          aside={<span class="hint">firmware {status.firmware}</span>}
        >
          {brick.isStale && <Warning>The brick is out of reach, so these readings are old.</Warning>}
          <BrickFace brick={brick} />
          <p class="hint">
            {program.name}, {counted(program.bytes, "byte")}
          </p>
          <div class="row">
            {action({ kind: "download" }, isAlone ? "Download" : "Download to all")}
            {!isFleet && action({ kind: "run" }, isAlone ? "Run" : "Run all")}
            {!isAlone && !isFleet && action({ kind: "run", robot }, `Run #${robot + 1}`)}
            {lotRobots.map((_, it) =>
              action({ kind: "calibrate", robot: it }, lotRobots.length > 1 ? `Calibrate as #${it + 1}` : "Calibrate"),
            )}
            {lot && !lot.isSaved && <SaveButton lot={lot} send={send} />}
          </div>
          {!simulation && status.activity && <p class="hint">The readings stand still while the link is busy.</p>}
          {brick.warnings.map((warning) => (
            <Warning key={warning}>{warning}</Warning>
          ))}
        </Card>
        {isAlone && (
          <Card title="Drive by hand">
            <DrivePad send={send} />
          </Card>
        )}
        <Card title="Sounds" class="grows">
          <Sounds sounds={brick.sounds} />
        </Card>
      </div>
      <div class="column">
        {[0, 1, 2].map((input) => (
          <Sensor key={input} state={state} send={send} input={input} />
        ))}
      </div>
      <div class="column">
        <Variables state={state} send={send} />
        {state.console && (
          <Card title="Console" class="grows" aside={!simulation && action({ kind: "readDatalog" }, "Read lines")}>
            <ConsoleLines {...state.console} />
          </Card>
        )}
        <Card title="Datalog" class="grows" aside={!simulation && action({ kind: "readDatalog" }, "Read")}>
          <Datalog channels={state.datalog} />
        </Card>
      </div>
    </>
  );
}

/** The newest is first, so it is in view. */
export function ConsoleLines({ lines, warning }: ConsoleView): VNode {
  return (
    <>
      {warning && <Warning>{warning}</Warning>}
      {lines.length === 0 ? (
        <p class="hint">No lines.</p>
      ) : (
        <ol class="console scrolls" aria-label="Console">
          {lines.toReversed().map(({ id, atMs, text }) => (
            <li key={id}>
              {atMs !== undefined && <time>{seconds(atMs)}</time>} <samp>{text}</samp>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
