// The debugger's controls.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TaskState } from "../../../setup/debugger/debugger.js";
import type { SimulationView } from "../../protocol.js";
import type { Send, TabProps } from "../connection.js";
import { Button, Check } from "../widgets.js";

/** The task to step. It follows the one that has come to a breakpoint. */
export function useChosenTask(
  simulation: SimulationView | null | undefined,
): [TaskState | undefined, (task: number) => void] {
  const { tasks = [], heldTask } = simulation ?? {};
  const [chosen, setChosen] = useState(0);
  useEffect(() => void (heldTask !== undefined && setChosen(heldTask)), [heldTask]);
  const running = tasks.filter(({ instruction }) => instruction !== undefined);
  return [running.find(({ task }) => task === chosen) ?? running.at(0), setChosen];
}

interface StepProps {
  readonly unit: "line" | "instruction";
  readonly task: TaskState | undefined;
  readonly send: Send;
}

export function StepButton({ unit, task, send }: StepProps): VNode {
  const step = (): unknown => task && send({ kind: "step", unit, task: task.task });
  return <Button label={`Step ${unit}`} disabled={!task} onClick={step} />;
}

interface TaskListProps {
  readonly tasks: readonly TaskState[];
  readonly chosen: TaskState | undefined;
  onChoose(task: number): void;
}

export function TaskList({ tasks, chosen, onChoose }: TaskListProps): VNode {
  return (
    <fieldset class="tasks" aria-label="The task to step">
      {tasks.map((it) => (
        <label key={it.task}>
          <input
            type="radio"
            name="task"
            checked={it === chosen}
            disabled={it.state === "stopped"}
            onChange={() => onChoose(it.task)}
          />
          <span>{it.name}</span>
          <span class="hint">{it.state}</span>
        </label>
      ))}
    </fieldset>
  );
}

export function DebugBuild({ state: { program }, send }: TabProps): VNode {
  return (
    <>
      <Check label="Debug build" isOn={program.isDebug} onChange={(isDebug) => send({ kind: "setDebug", isDebug })} />
      {program.debugWarning && (
        <p class="hint" title={program.debugWarning}>
          Optimised all the same, for lack of room.
        </p>
      )}
    </>
  );
}
