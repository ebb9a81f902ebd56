import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { ChannelContext } from "../channel.js";
import type { TabProps } from "../connection.js";
import { serverChannel } from "../server-channel.js";
import { Card, Field, numberIn } from "../widgets.js";

export function Variables({ state: { brick, program, simulation }, send }: TabProps): VNode {
  // The studio has no flags, and sends a real brick no debug build.
  const isCommand = useContext(ChannelContext) === serverChannel;
  const isAnyUnread = brick.variables.some(({ value, isShared }) => value === undefined && !isShared);
  return (
    <Card title="Variables" class="grows">
      <div class="scrolls">
        {brick.variables.length === 0 && <p class="hint">{program.name} has none.</p>}
        <table class="variables">
          <tbody>
            {brick.variables.map(({ name, value, isShared }) => (
              <tr key={name}>
                <th scope="row">
                  {name} {isShared && <span class="tag">shared</span>}
                </th>
                <td>
                  {isShared ? (
                    <Field
                      hidesLabel
                      label={name}
                      value={String(value ?? "")}
                      onCommit={(text) => send({ kind: "write", name, value: numberIn(text) })}
                    />
                  ) : (
                    String(value ?? "–")
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        {brick.variables.some(({ value, isShared }) => value === undefined && isShared) && (
          <p class="hint">They can be read once the program has been started.</p>
        )}
        {isAnyUnread && (
          <p class="hint">
            A dash is out of scope, has no value yet, or is optimised away here.
            {program.isDebug && " In a debug build, -32768 is a dash too."}
            {!program.isDebug &&
              (simulation || isCommand) &&
              ` ${simulation ? "A debug build, under Code," : "--debug"} keeps more.`}
          </p>
        )}
      </div>
    </Card>
  );
}
