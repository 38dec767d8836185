// The whole of a lane at a glance: a bar for each request, above the count of requests in flight.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Lane } from "../gen/race.js";
import { count } from "../ui/format.js";
import { spanOf, stages, time } from "./trace.js";

export interface Painter {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  colour(token: string): string;
}

/** A canvas that is painted again when its inputs, its size or the theme change. */
export function Canvas(props: {
  label: string;
  class: string;
  paint(painter: Painter): void;
  inputs: unknown[];
}): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = ref.current;
    const context = canvas?.getContext("2d");
    if (!canvas || !context) return;
    const paint = (): void => {
      const { clientWidth: width, clientHeight: height } = canvas;
      const style = getComputedStyle(canvas);
      canvas.width = width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
      context.scale(devicePixelRatio, devicePixelRatio);
      context.font = "11px system-ui, sans-serif";
      props.paint({ context, width, height, colour: (token) => style.getPropertyValue(`--${token}`) });
    };
    const resizes = new ResizeObserver(paint);
    const theme = matchMedia("(prefers-color-scheme: dark)");
    resizes.observe(canvas);
    theme.addEventListener("change", paint);
    return () => {
      resizes.disconnect();
      theme.removeEventListener("change", paint);
    };
  }, props.inputs);
  return <canvas ref={ref} class={props.class} role="img" aria-label={props.label} />;
}

/** The stretch of time that a chart covers. */
export interface Axis {
  from: number;
  to: number;
}

export function share({ from, to }: Axis, at: number): number {
  return Math.max(0, Math.min(1, (at - from) / (to - from || 1)));
}

/** Each stage has a thickness of its own, so that colour is not the only sign. */
const thickness = { Waiting: 0.3, Fetching: 1, Parsing: 0.7, Storing: 0.4 };

function paintBars({ context, width, height, colour }: Painter, lane: Lane, axis: Axis): void {
  const rows = lane.visits.page.length;
  const drawn = Math.min(rows, Math.floor(height * devicePixelRatio)); // One row stands for those that share its pixels.
  const pitch = Math.min(height / drawn, 12);
  const bar = pitch > 3 ? pitch - 1 : pitch;
  const marked = new Set(lane.finding?.marked);
  const bad = colour("bad");
  for (const stage of stages) {
    const usual = colour(`lab-${stage.name.toLowerCase()}`);
    const thick = Math.max(bar * thickness[stage.name], Math.min(bar, 1));
    for (let i = 0; i < drawn; i++) {
      const row = Math.floor((i * rows) / drawn);
      const span = spanOf(lane, row, stage, lane.end === "stuck" ? axis.to : lane.time);
      if (!span || span[0] === span[1]) continue;
      const [left, right] = [share(axis, span[0]) * width, share(axis, span[1]) * width];
      context.fillStyle = stage.name === "Fetching" && (lane.visits.failed[row] || marked.has(row)) ? bad : usual;
      context.fillRect(left, i * pitch + (bar - thick) / 2, Math.max(right - left, 1), thick);
    }
  }
  // A slot that is never given back is a dashed line to the end.
  context.strokeStyle = bad;
  context.setLineDash([4, 3]);
  for (const row of lane.end === "stuck" ? marked : []) {
    const y = ((row * drawn) / rows) * pitch + bar / 2;
    context.moveTo(share(axis, lane.visits.parsed[row] ?? 0) * width, y);
    context.lineTo(width, y);
  }
  context.stroke();
}

function paintFlight({ context, width, height, colour }: Painter, { flight }: Lane, axis: Axis, top: number): void {
  const highest = new Float32Array(width + 1); // In each column of pixels.
  flight.count.forEach((inFlight, i) => {
    const [left, right] = [flight.at[i] ?? 0, flight.at[i + 1] ?? flight.at[i] ?? 0].map(
      (at) => share(axis, at) * width,
    );
    for (let x = Math.floor(left ?? 0); x < (right ?? 0); x++) highest[x] = Math.max(highest[x] ?? 0, inFlight);
  });
  context.fillStyle = colour("accent");
  highest.forEach((inFlight, x) => {
    const tall = inFlight && Math.max((inFlight / top) * height, 1);
    context.fillRect(x, height - tall, 1, tall);
  });
}

export interface WaterfallProps {
  name: string;
  lane: Lane;
  axis: Axis;
  /** The count of requests at the top of the lower chart. */
  top: number;
  at: number;
  onSeek(at: number): void;
}

export function Waterfall({ name, lane, axis, top, at, onSeek }: WaterfallProps): JSX.Element {
  const inputs = [lane, axis.from, axis.to, top];
  const left = (t: number): { left: string } => ({ left: `${share(axis, t) * 100}%` });
  const seek = (event: PointerEvent): void => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const part = share({ from: box.left, to: box.right }, event.clientX);
    if (event.buttons === 1) onSeek(Math.round(axis.from + part * (axis.to - axis.from)));
  };
  const { finding } = lane;
  return (
    <div class="lab-charts">
      <div class="lab-plot" onPointerDown={seek} onPointerMove={seek}>
        <Canvas
          class="lab-bars"
          label={`${name}: a waterfall of ${count(lane.requests, "request")} over ${time(lane.time)}`}
          inputs={inputs}
          paint={(painter) => paintBars(painter, lane, axis)}
        />
        <Canvas
          class="lab-flight"
          label={`${name}: requests in flight, at most ${lane.peak}`}
          inputs={inputs}
          paint={(painter) => paintFlight(painter, lane, axis, top)}
        />
        <div class="lab-future" style={left(at)} />
        <span class="lab-scale">in flight, peak {lane.peak}</span>
        {finding?.struck && (
          <span class="lab-flag" style={left(finding.at)}>
            <b>Fault</b>
          </span>
        )}
      </div>
      <Ticks axis={axis} />
    </div>
  );
}

export function Ticks({ axis }: { axis: Axis }): JSX.Element {
  return (
    <div class="lab-ticks" aria-hidden="true">
      {[0, 0.5, 1].map((part) => (
        <span key={part}>{time(axis.from + part * (axis.to - axis.from))}</span>
      ))}
    </div>
  );
}

export function Legend(): JSX.Element {
  return (
    <ul class="lab-legend" aria-label="Legend">
      {[...stages.map(({ name }) => name), "Failed"].map((name) => (
        <li key={name}>
          <i class={`lab-stage lab-${name.toLowerCase()}`} /> {name}
        </li>
      ))}
    </ul>
  );
}
