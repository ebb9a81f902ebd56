// Walkers in mazes of cells. They run in the page, by the same code and with the same seed as in `rcxc mazes`.
import type { VNode } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Maze } from "../../../lab/mazes/maze.js";
import { RULES, WALKER_KINDS, type WalkerKind } from "../../../lab/mazes/rules.js";
import { ChannelContext } from "../channel.js";
import { STOP_EVENT } from "../connection.js";
import { useStored, useWindowEvent } from "../hooks.js";
import { Plot } from "../plot.js";
import { Button, Card, Check, counted, Select, Table } from "../widgets.js";
import { drawMaze, KIND_COLOURS, KIND_SIGNS } from "./draw-maze.js";
import { FRAME_MS, LiveRace } from "./live-race.js";

const COUNTS = [1, 10, 100, 1000, 10_000] as const;
const BRIEFLY = new Intl.NumberFormat("en", { notation: "compact" });

/** The race outlasts a change of tab, and is held meanwhile. */
let lastRace: { readonly setting: string; readonly race: LiveRace } | undefined;

function raceFor(maze: Maze, kinds: readonly WalkerKind[], walkers: number): LiveRace {
  const setting = JSON.stringify([maze.name, maze.start, maze.exit, maze.roads.join(""), kinds, walkers]);
  if (lastRace?.setting !== setting) lastRace = { setting, race: new LiveRace(maze, { kinds, walkers, seed: 1 }) };
  return lastRace.race;
}

export function MazeTab(): VNode {
  const [mazes, setMazes] = useState<readonly Maze[]>();
  const channel = useContext(ChannelContext);
  useEffect(() => void channel.mazes().then(setMazes), [channel]);
  return mazes ? <Race mazes={mazes} /> : <p class="hint">Fetching the mazes…</p>;
}

function Race({ mazes }: { readonly mazes: readonly Maze[] }): VNode {
  const [name, setName] = useStored("maze", "loops");
  const [count, setCount] = useStored("walkers", "1000");
  const [kindList, setKinds] = useStored("kinds", WALKER_KINDS.join());
  const [round, setRound] = useState(0);
  const [isRunning, setRunning] = useState(false);
  const [, redraw] = useState(0);
  const canvas = useRef<HTMLCanvasElement>(null);
  const maze = mazes.find((it) => it.name === name) ?? mazes[0];
  const walkers = Number(count);
  const kinds = WALKER_KINDS.filter((kind) => kindList.split(",").includes(kind));
  const race = useMemo(() => raceFor(maze, kinds, walkers), [maze, kindList, walkers, round]);
  const { theme } = document.documentElement.dataset;

  useEffect(() => {
    if (!isRunning) return undefined;
    const timer = setInterval(() => {
      if (race.isOver) setRunning(false);
      else race.nextFrame();
      redraw(race.steps);
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [race, isRunning]);
  useWindowEvent(STOP_EVENT, () => setRunning(false));
  useEffect(() => void (canvas.current && drawMaze(canvas.current, race, walkers)), [race, race.steps, theme]);
  const startOver = (): void => {
    lastRace = undefined;
    setRound(round + 1);
  };
  const toggle = (kind: WalkerKind): void =>
    setKinds(WALKER_KINDS.filter((it) => kinds.includes(it) !== (it === kind)).join());

  return (
    <>
      <section class="card stage" aria-label="The maze">
        <header>
          <Select label="Maze" value={maze.name} options={mazes.map((it) => [it.name, it.name])} onChange={setName} />
          <Select
            label="Walkers of each kind"
            value={count}
            options={COUNTS.map((it) => [`${it}`, it.toLocaleString("en")])}
            onChange={setCount}
          />
          <span class="spacer" />
          <Button
            icon={isRunning ? "pause" : "play"}
            label={isRunning ? "Hold the walkers" : "Let them walk"}
            disabled={race.isOver}
            onClick={() => setRunning(!isRunning)}
          />
          <Button icon="restart" label="Back to the start" disabled={race.steps === 0} onClick={startOver} />
        </header>
        <p class="hint">They walk from S to the exit, E. A larger mark is more walkers on a cell.</p>
        <div class="picture">
          <canvas ref={canvas} class="maze" aria-label={`The maze ${maze.name}`} />
        </div>
      </section>
      <aside>
        <Card title="Kinds of walker">
          {WALKER_KINDS.map((kind, index) => (
            <div key={kind}>
              <div class="row">
                <Check label={kind} isOn={kinds.includes(kind)} onChange={() => toggle(kind)} />
                <span style={{ color: `var(${KIND_COLOURS[index]})` }}>{KIND_SIGNS[index]}</span>
                <svg class="dash" aria-hidden="true">
                  <line class={`series series-${index}`} x1="5%" x2="100%" y1="50%" y2="50%" />
                </svg>
              </div>
              <p class="hint">{RULES[kind].description}</p>
            </div>
          ))}
        </Card>
        <Standings race={race} walkers={walkers} />
      </aside>
    </>
  );
}

function Standings({ race, walkers }: { readonly race: LiveRace; readonly walkers: number }): VNode {
  const { history, steps, standings } = race;
  const decades = Math.ceil(Math.log10(Math.max(steps, 10)));
  const ticks = Array.from({ length: decades + 1 }, (_, power) => [power, BRIEFLY.format(10 ** power)] as const);
  const series = WALKER_KINDS.map((kind) =>
    history.flatMap((it) =>
      it.standings.filter((one) => one.kind === kind).map(({ left }) => [Math.log10(it.steps), left] as const),
    ),
  );
  return (
    <Card title="Still in the maze" class="grows" aside={<span class="hint">after {counted(steps, "step")}</span>}>
      <Plot
        label="The walkers that remain, by steps"
        series={series}
        across={[0, decades]}
        up={[0, walkers]}
        ticks={ticks}
      />
      <p class="hint plot-caption">Steps, on a log scale</p>
      <Table headings={["Kind", "Left", "Mean steps out"]}>
        {standings.map(({ kind, left, meanSteps }) => (
          <tr key={kind}>
            <td>{kind}</td>
            <td>{left.toLocaleString("en")}</td>
            <td>{meanSteps === null ? "–" : Math.round(meanSteps).toLocaleString("en")}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
