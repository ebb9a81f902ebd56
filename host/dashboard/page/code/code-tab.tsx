import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { addTo } from "../../../../common/add-to.js";
import type { ProgramListing } from "../../../programs/listed-program.js";
import type { TaskState } from "../../../setup/debugger/debugger.js";
import { Variables } from "../brick/variables.js";
import type { TabProps } from "../connection.js";
import { moduleState } from "../hooks.js";
import { LotMap } from "../lot/map.js";
import { Card, counted, Select } from "../widgets.js";
import { highlighted } from "./highlight.js";
import { Listing, type ListingRow } from "./listing.js";
import { DebugBuild, StepButton, TaskList, useChosenTask } from "./tasks.js";

function sourceRows({ files, instructions }: ProgramListing, file: number): ListingRow[] {
  const withCode = new Set(instructions.flatMap(({ lines }) => lines));
  return (files.at(file)?.lines ?? []).map((text, index) => {
    const number = index + 1;
    const at = `${file}:${index + 1}`;
    return { at, number, name: `line ${number}`, content: highlighted(text), hasCode: withCode.has(at) };
  });
}

function bytecodeRows({ instructions }: ProgramListing): ListingRow[] {
  let chunk = "";
  return instructions.map(({ title, address, bytes, text }, index) => {
    chunk = title ?? chunk;
    const content = <span title={bytes}>{text}</span>;
    return { at: `#${index}`, number: address, name: `address ${address} of ${chunk}`, title, content, hasCode: true };
  });
}

/** Only one file is in view, so the list tells which of the others have breakpoints. */
function labelOf(name: string, file: number, breakpoints: readonly string[]): string {
  const count = breakpoints.filter((at) => at.startsWith(`${file}:`)).length;
  return count > 0 ? `${name} (${counted(count, "breakpoint")})` : name;
}

const useShownFile = moduleState(0);

export function CodeTab({ state, send }: TabProps): VNode {
  const { program, simulation, lot } = state;
  const { tasks = [], breakpoints = [], isPaused = false } = simulation ?? {};
  const [task, setTask] = useChosenTask(simulation);
  const [chosenFile, setFile] = useShownFile();
  const file = chosenFile < program.files.length ? chosenFile : 0;
  const running = tasks.filter(({ instruction }) => instruction !== undefined);
  const placesOf = ({ instruction }: TaskState): string[] =>
    instruction === undefined
      ? []
      : [`#${instruction}`, ...(program.instructions[instruction]?.lines.slice(0, 1) ?? [])];
  const [instruction, line] = task ? placesOf(task) : [];
  const pausedLine = isPaused ? line : undefined;
  useEffect(() => void (pausedLine && setFile(Number.parseInt(pausedLine, 10))), [pausedLine]);

  const tasksAt = new Map<string, string[]>();
  for (const it of running) for (const at of placesOf(it)) addTo(tasksAt, at, it.name);
  const source = useMemo(() => sourceRows(program, file), [program, file]);
  const bytecode = useMemo(() => bytecodeRows(program), [program]);
  const onToggle = (at: string, isSet: boolean): void => void send({ kind: "setBreakpoint", at, isSet });
  const listing = { tasksAt, breakpoints, follows: isPaused, onToggle: simulation ? onToggle : undefined };
  const files = program.files.length > 1 && (
    <Select
      label="File"
      value={file}
      options={program.files.map(({ name }, index) => [index, labelOf(name, index, breakpoints)])}
      onChange={setFile}
    />
  );

  return (
    <>
      <Card title={program.files.at(file)?.name ?? program.name} class="source" aside={files}>
        {source.length > 0 ? (
          <Listing rows={source} current={line} {...listing} />
        ) : (
          <p class="hint">No source is known for this code.</p>
        )}
      </Card>
      <Card title="Bytecode" aside={<span class="hint">{counted(program.bytes, "byte")}</span>}>
        {program.isOnHost && <p class="hint">This robot has no brick: its code runs on the host.</p>}
        <Listing rows={bytecode} current={instruction} {...listing} />
      </Card>
      <aside>
        {simulation && !program.isOnHost && (
          <Card title="Tasks">
            <div class="row">
              <StepButton unit="line" task={task} send={send} />
              <StepButton unit="instruction" task={task} send={send} />
            </div>
            <TaskList tasks={tasks} chosen={task} onChoose={setTask} />
            {program.files.length > 0 && <DebugBuild state={state} send={send} />}
            <p class="hint">Click a row's number for a breakpoint.</p>
          </Card>
        )}
        <Variables state={state} send={send} />
        {lot && (
          <div class="card small-map">
            <LotMap state={state} lot={lot} isSmall />
          </div>
        )}
      </aside>
    </>
  );
}
