// A camera's picture with its zones and verdicts, and the handles that set it up.
import type { VNode } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Pixel, Thresholds } from "../../world/schema/camera.js";
import type { CameraView } from "../protocol.js";
import { ChannelContext } from "./channel.js";
import type { TabProps } from "./connection.js";
import { moduleState } from "./hooks.js";
import { SaveButton } from "./lot/lot-editor.js";
import { ARROWS, pointIn } from "./lot/map-input.js";
import { BLOCKED, FREE, UNKNOWN } from "./lot/symbols.js";
import { UndoButtons } from "./lot/undo-buttons.js";
import { Button, Card, Select, Slider, Table, Warning } from "./widgets.js";

const CORNERS = [
  ["SW", "south-west"],
  ["SE", "south-east"],
  ["NE", "north-east"],
  ["NW", "north-west"],
] as const;
const SIGNS = { free: FREE, blocked: BLOCKED, unknown: UNKNOWN } as const;

const useChosenCamera = moduleState(0);

export function CameraTab(props: TabProps): VNode {
  const { send } = props;
  const { cameras, lot, simulation } = props.state;
  const [chosen, setChosen] = useChosenCamera();
  const index = Math.min(chosen, cameras.length - 1);
  const { picture, thresholds, hasReference, problem, state, source } = cameras[index];
  const edit = (keys: object, gesture: number): Promise<boolean> =>
    send({ kind: "editCamera", camera: index, keys, gesture });
  const slider = (key: keyof Thresholds, label: string, max: number, unit?: string): VNode => (
    <Slider
      label={label}
      value={thresholds[key]}
      min={1}
      max={max}
      unit={unit}
      onChange={(value, gesture) => edit({ [key]: value }, gesture)}
    />
  );
  return (
    <>
      <section class="card stage" aria-label="Picture">
        <header>
          <h2>{simulation ? "Simulated camera" : source}</h2>
          {state && <span class="tag">{state}</span>}
          <span class="spacer" />
          {cameras.length > 1 && (
            <Select
              label="Camera"
              value={index}
              options={cameras.map((_, it) => [it, `${it + 1}`])}
              onChange={setChosen}
            />
          )}
          <UndoButtons {...props} />
          {lot && <SaveButton lot={lot} send={send} />}
        </header>
        <p class="hint">Drag each corner onto its crossing, or move it with the arrow keys.</p>
        {picture ? (
          <Picture camera={index} picture={picture} onCorners={(corners, gesture) => edit({ corners }, gesture)} />
        ) : (
          <p>No picture yet.</p>
        )}
      </section>
      <aside>
        {problem && <Warning>{problem}</Warning>}
        <Card title="Thresholds">
          {hasReference ? (
            slider("changeShare", "Change that blocks", 100, "%")
          ) : (
            <>
              {slider("darkBelow", "Tape is darker than", 255)}
              {slider("tapeShare", "Tape in a free zone", 100, "%")}
              <Button
                label="Pick them from the empty lot"
                onClick={() => send({ kind: "pickThresholds", camera: index })}
              />
            </>
          )}
        </Card>
        <Card title="Roads in this frame" class="grows">
          <div class="scrolls">
            <Table headings={["Road", "Verdict", hasReference ? "Changed" : "Dark"]}>
              {picture?.zones.map(({ road, state: verdict, share }) => (
                <tr key={road} class={`is-${verdict}`}>
                  <td>{road}</td>
                  <td>{verdict}</td>
                  <td>{share}%</td>
                </tr>
              ))}
            </Table>
          </div>
        </Card>
      </aside>
    </>
  );
}

interface PictureProps {
  readonly camera: number;
  readonly picture: NonNullable<CameraView["picture"]>;
  /** All the moves of one drag, or of one key that is held, come with the same `gesture`. */
  onCorners(corners: readonly Pixel[], gesture: number): Promise<unknown>;
}

function Picture({ camera, picture, onCorners }: PictureProps): VNode {
  const svg = useRef<SVGSVGElement>(null);
  const [moved, setMoved] = useState<readonly Pixel[]>();
  const gesture = useRef(0);
  const [width, height] = picture.size;
  const unit = Math.max(width, height) / 1800;
  const corners: readonly Pixel[] = moved ?? picture.corners;
  const within = (at: number, side: number): number => Math.min(Math.max(Math.round(at), 0), side - 1);
  const move = async (corner: number, x: number, y: number): Promise<void> => {
    const next = corners.with(corner, [within(x, width), within(y, height)]);
    if (`${next}` === `${corners}`) return;
    setMoved(next);
    await onCorners(next, gesture.current);
    setMoved((latest) => (latest === next ? undefined : latest));
  };
  const handle = (corner: number): object => ({
    role: "button",
    tabindex: 0,
    "aria-label": `The ${CORNERS[corner][1]} corner, at ${corners[corner].join(", ")}`,
    onPointerDown(event: PointerEvent): void {
      gesture.current = Math.random();
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent): void {
      if (!svg.current || !(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
      const { x, y } = pointIn(svg.current, event);
      void move(corner, x, y);
    },
    onKeyDown(event: KeyboardEvent): void {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      if (!event.repeat) gesture.current = Math.random();
      const [right, up] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
      void move(corner, corners[corner][0] + right, corners[corner][1] - up);
    },
  });

  return (
    <div class="picture">
      <FrameCanvas camera={camera} number={picture.number} />
      <svg ref={svg} viewBox={`-0.5 -0.5 ${width} ${height}`} aria-label="Zones and corners">
        {picture.zones.map(({ road, outline, state }) => {
          const right = Math.max(...outline.map(([x]) => x));
          const top = Math.min(...outline.map(([, y]) => y));
          return (
            <g key={road}>
              <polygon class={`zone is-${state}`} points={outline.join(" ")} />
              <g transform={`translate(${right + 26 * unit} ${top - 26 * unit}) scale(${unit})`}>{SIGNS[state]}</g>
            </g>
          );
        })}
        {corners.map(([x, y], corner) => (
          <g
            key={CORNERS[corner][0]}
            class="corner"
            transform={`translate(${x} ${y}) scale(${unit})`}
            {...handle(corner)}
          >
            <circle r="48" />
            <path d="M-48 0h34m28 0h34M0-48v34m0 28v34" />
            <text x={corner % 3 === 0 ? -78 : 78} y={corner < 2 ? 100 : -66}>
              {CORNERS[corner][0]}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}

/** It fetches one frame at a time, and always the newest. */
function FrameCanvas({ camera, number }: { readonly camera: number; readonly number: number }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [shown, setShown] = useState<string>();
  const isFetching = useRef(false);
  const channel = useContext(ChannelContext);
  const wanted = `${camera}:${number}`;
  useEffect(() => {
    if (isFetching.current || shown === wanted) return;
    isFetching.current = true;
    void channel
      .frame(camera)
      .then((bytes) => bytes && canvas.current && draw(canvas.current, bytes.slice().buffer))
      .catch(() => undefined)
      .finally(() => {
        isFetching.current = false;
        setShown(wanted);
      });
  }, [channel, camera, wanted, shown]);
  return <canvas ref={canvas} />;
}

function draw(canvas: HTMLCanvasElement, bytes: ArrayBuffer): void {
  const header = new DataView(bytes);
  const width = header.getUint16(0);
  const height = header.getUint16(2);
  const image = new ImageData(width, height);
  const colours = new Uint32Array(image.data.buffer);
  for (const [index, level] of new Uint8Array(bytes, 4).entries()) colours[index] = 0xff000000 | (level * 0x010101);
  Object.assign(canvas, { width, height }).getContext("2d")?.putImageData(image, 0, 0);
}
