// One recording under one model, and the controls that move through it.
import type { JSX } from "preact";
import { runLoop } from "../api/loop.js";
import type { Host } from "../gen/loop.js";
import { useAsync } from "../ui/async.js";
import { Player } from "../ui/player.js";
import { change, numbers, type Session, useDraft } from "./session.js";
import { limits, type Step, type Trace } from "./trace.js";

export interface Run {
  host: Host;
  trace?: Trace;
  error?: Error;
  loading: boolean;
  at: number;
  step?: Step;
  go(step: number): void;
  flip(race: number): void;
}

export const hostNames: Record<Host, string> = { browser: "Browser", node: "Node" };

/** Records the session's program under `host`, if the session shows that model. */
export function useRun(host: Host, { view, code, module, clicks, params }: Session): Run {
  const wanted = view === host || view === "both";
  const flips = numbers(params.get(`flip-${host}`))?.filter(Number.isInteger) ?? [];
  const options = {
    model: host,
    module: module || undefined,
    clicks: host === "browser" ? numbers(clicks) : [],
    flips,
  };
  const recording = useAsync(
    async (signal) => (wanted ? runLoop(code, { ...options, signal }) : undefined),
    [wanted, code, JSON.stringify(options)],
  );
  const saved = Math.trunc(Number(params.get(`step-${host}`))) || 1;
  const [place, go] = useDraft(
    saved - 1,
    (step) => change({ [`step-${host}`]: step ? String(step + 1) : "" }, true),
    250,
    code,
  );
  const trace = recording.value;
  const at = Math.max(0, Math.min(place, (trace?.steps.length ?? 0) - 1));
  const flip = (race: number): void =>
    change({ [`flip-${host}`]: [...new Set(flips).symmetricDifference(new Set([race]))].join(",") });
  return { host, trace, error: recording.error, loading: recording.loading, at, step: trace?.steps[at], go, flip };
}

const kinds: Record<Step["kind"], [name: string, tone: string]> = {
  task: ["Task", "info"],
  microtask: ["Microtask", "other"],
  tick: ["Tick", "other"],
  loop: ["Loop", "warn"],
  line: ["Line", "good"],
  call: ["Call", "good"],
  return: ["Return", "good"],
  pause: ["Pause", "good"],
  error: ["Error", "bad"],
  end: ["End", ""],
};

function Races({ run, steps }: { run: Run; steps: Step[] }): JSX.Element {
  const races = steps.flatMap(({ race }, index) => (race ? [{ race, index }] : []));
  const first = Math.max(
    0,
    races.findLastIndex(({ index }) => index <= run.at),
  );
  return (
    <>
      {races.slice(first, first + 2).map(({ race, index }) => (
        <p key={race} class="notice warn row">
          <span class="grow loop-race">
            <strong>Either order.</strong> At step {index + 1} a real {run.host === "node" ? "Node process" : "browser"}{" "}
            can go both ways.
          </span>
          <button type="button" onClick={() => run.go(index)}>
            Show the race
          </button>
          <button type="button" onClick={() => run.flip(race)}>
            Flip the order
          </button>
        </p>
      ))}
    </>
  );
}

/** The player, and the reason for the current step. */
export function Controls({ run, trace, step }: { run: Run; trace: Trace; step: Step }): JSX.Element {
  const { at, go } = run;
  const last = trace.steps.length - 1;
  const nextTask = (): void => {
    const next = trace.steps.findIndex(({ kind }, index) => index > at && kind === "task");
    go(next < 0 ? last : next);
  };
  const [kind, tone] = kinds[step.kind];
  const text = `Step ${(at + 1).toLocaleString("en")} of ${(last + 1).toLocaleString("en")}`;
  return (
    <div class="card stack loop-top">
      <Player value={at} max={last} onChange={go} text={text} label="Step" rate={1}>
        <button type="button" aria-disabled={at === last} onClick={nextTask}>
          Next task
        </button>
        <button type="button" aria-disabled={at === last} onClick={() => go(last)}>
          To the end
        </button>
      </Player>
      <p class="loop-why" role="status">
        <span class={`badge ${tone}`}>{kind}</span> <span>{step.why}</span>
      </p>
    </div>
  );
}

/** How a run ended badly, what its trace leaves out, and its races. */
export function Notices({ run, trace }: { run: Run; trace: Trace }): JSX.Element {
  return (
    <>
      {trace.error && (
        <p class={`notice ${trace.end === "budget" ? "warn" : "bad"}`} role="alert">
          {trace.error}
        </p>
      )}
      {trace.truncated && (
        <p class="notice">
          The program took more than {limits.steps.toLocaleString("en")} steps, so the trace leaves some out. Its last
          step shows all that was printed.
        </p>
      )}
      <Races run={run} steps={trace.steps} />
    </>
  );
}
