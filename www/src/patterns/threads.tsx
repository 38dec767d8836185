// Concurrency against parallelism, measured in this tab.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Failure, toError } from "../ui/async.js";
import { count, duration } from "../ui/format.js";
import { heavyPages, type Measure, type Method, measure, methods } from "./experiment.js";
import { Canvas, type Painter } from "./waterfall.js";

/** Turned by script. The browser can run a CSS animation on another thread, which would hide a freeze. */
function Wheel(): JSX.Element {
  const wheel = useRef<SVGGElement>(null);
  const counter = useRef<HTMLElement>(null);
  useEffect(() => {
    const still = matchMedia("(prefers-reduced-motion: reduce)");
    let frames = 0;
    let request = requestAnimationFrame(function turn(): void {
      frames++;
      if (!still.matches) wheel.current?.setAttribute("transform", `rotate(${frames * 3})`);
      if (counter.current) counter.current.textContent = count(frames);
      request = requestAnimationFrame(turn);
    });
    return () => cancelAnimationFrame(request);
  }, []);
  return (
    <div class="lab-wheel" aria-hidden="true">
      <svg viewBox="-50 -50 100 100" aria-hidden="true">
        <g ref={wheel}>
          <path d="M-44 0H44M-22-38 22 38M22-38-22 38" />
          <path d="M-36 0-18-31H18L36 0 18 31H-18zM-20 0-10-17H10L20 0 10 17H-10z" />
          <circle cx="36" r="7" />
        </g>
      </svg>
      <span class="muted">
        Frame <b ref={counter} />
      </span>
    </div>
  );
}

const longTask = 50;
const tallest = 100;

/** Each frame is a bar as wide and as tall as it took. */
function paintFrames({ context, width, height, colour }: Painter, gaps: number[], span: number): void {
  let x = 0;
  for (const gap of gaps) {
    const [wide, tall] = [(gap / span) * width, Math.min(gap / tallest, 1) * height];
    context.fillStyle = colour(gap > longTask ? "bad" : "accent");
    context.fillRect(x, height - tall, wide > 2 ? wide - 1 : wide, tall);
    if (gap > longTask && wide > 90) {
      context.fillStyle = colour("surface");
      context.fillText(`Frozen for ${duration(gap)}`, x + 6, height - 8);
    }
    x += wide;
  }
  const y = height * (1 - longTask / tallest);
  context.fillStyle = colour("muted");
  for (let dash = 0; dash < width; dash += 6) context.fillRect(dash, y, 3, 1);
  context.fillText(`${longTask} ms`, width - 36, y - 4);
}

const total = (gaps: number[]): number => gaps.reduce((sum, gap) => sum + gap, 0);

interface TrialProps {
  method: Method;
  result?: Measure;
  /** Ms across every chart. */
  span: number;
  busy: boolean;
  run(): void;
}

function Trial({ method, result, span, busy, run }: TrialProps): JSX.Element {
  const gaps = result?.gaps ?? [];
  const figures = result?.links !== undefined && {
    Time: duration(result.ms),
    "Longest frame": duration(Math.max(...gaps)),
    "Frames drawn": count(result.frames),
    "Links found": count(result.links),
  };
  return (
    <section class="card stack lab-trial" aria-label={method.title}>
      <div class="row">
        <h2>{method.title}</h2>
        <span class="badge">{method.kind}</span>
        <span class="grow" />
        <button type="button" aria-label={`Run: ${method.title}`} aria-disabled={busy} onClick={run}>
          Run
        </button>
      </div>
      <p class="lab-lesson">{method.text}</p>
      <Canvas
        class="lab-frames"
        label="A bar for each frame, as tall as the time it took"
        inputs={[result, span]}
        paint={(painter) => paintFrames(painter, gaps, span)}
      />
      <dl>
        {Object.entries(figures || { Time: "–", "Longest frame": "–", "Frames drawn": "–", "Links found": "–" }).map(
          ([name, value]) => (
            <div key={name}>
              <dt class="muted">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
        )}
      </dl>
    </section>
  );
}

export function ThreadsView(): JSX.Element {
  const [results, setResults] = useState<Record<string, Measure | undefined>>({});
  const [running, setRunning] = useState<Method>();
  const [error, setError] = useState<Error>();
  const open = useRef(true);
  useEffect(
    () => () => {
      open.current = false;
    },
    [],
  );

  const run = async (chosen: Method[]): Promise<void> => {
    if (running) return;
    setError(undefined);
    try {
      for (const method of chosen) {
        if (!open.current) break;
        setRunning(method);
        await measure(method, (result) => setResults((others) => ({ ...others, [method.title]: result })));
      }
    } catch (thrown) {
      setError(toError(thrown));
    }
    setRunning(undefined);
  };
  const longest = Math.max(2000, ...Object.values(results).map((result) => total(result?.gaps ?? [])));
  return (
    <>
      <section class="card row lab-bench" aria-label="The experiment">
        <Wheel />
        <div class="grow stack">
          <p>
            Waiting for the network overlaps on one thread, but parsing needs a core. Parse the same {heavyPages} long
            pages in four ways with the spider's own parser, and keep an eye on the wheel. This is no simulation: the
            first way freezes the tab for a moment.
          </p>
          <div class="row">
            <button type="button" class="primary" aria-disabled={!!running} onClick={() => run(methods)}>
              Run all four
            </button>
            <span class="muted" role="status">
              {running
                ? `Running: ${running.title}…`
                : `This device has ${count(navigator.hardwareConcurrency, "core")}.`}
            </span>
          </div>
        </div>
      </section>
      <Failure error={error} />
      <div class="grid lab-code">
        {methods.map((method) => (
          <Trial
            key={method.title}
            method={method}
            result={results[method.title]}
            span={Math.ceil(longest / 500) * 500}
            busy={!!running}
            run={() => run([method])}
          />
        ))}
      </div>
    </>
  );
}
