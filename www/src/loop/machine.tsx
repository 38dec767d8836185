// The state of the host at one step: its stack, its queues and its console.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Host, Place } from "../gen/loop.js";
import { Ring } from "./ring.js";
import type { Job, Step, Trace } from "./trace.js";

interface Panel {
  place: Place;
  title: string;
  tone: string;
  /** It is shown only for programs that use it. */
  optional?: boolean;
}

const stack: Panel = { place: "stack", title: "Call stack", tone: "good" };
const microtasks: Panel = { place: "microtasks", title: "Microtask queue", tone: "other" };

const panels: Record<Host, Panel[]> = {
  browser: [
    microtasks,
    { place: "tasks", title: "Task queue", tone: "info" },
    { place: "apis", title: "Web APIs", tone: "warn" },
    { place: "frames", title: "Animation frame callbacks", tone: "info" },
    { place: "idle", title: "Idle callbacks", tone: "info", optional: true },
  ],
  node: [
    { place: "ticks", title: "nextTick queue", tone: "other" },
    microtasks,
    { place: "timers", title: "Timer heap", tone: "info" },
    { place: "check", title: "Check queue (setImmediate)", tone: "info" },
    { place: "pool", title: "Thread pool", tone: "warn" },
    { place: "backlog", title: "Waiting for a thread", tone: "warn", optional: true },
    { place: "poll", title: "Poll queue", tone: "info" },
    { place: "kernel", title: "Watched by the kernel", tone: "warn", optional: true },
    { place: "pending", title: "Pending queue", tone: "info", optional: true },
    { place: "close", title: "Close queue", tone: "info", optional: true },
  ],
};

const shownJobs = 6;
const shownLines = 300;

interface AtStep {
  trace: Trace;
  at: number;
}

function Queue({ panel, trace, at }: AtStep & { panel: Panel }): JSX.Element | null {
  const all = trace.jobs.filter(({ place }) => place === panel.place);
  if (panel.optional && !all.length) return null;
  const jobs = all.filter(({ from, to }) => from <= at && (to === undefined || at < to));
  if (panel === stack) jobs.reverse();
  else jobs.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  return (
    <section class={`loop-panel ${panel.tone}`} data-place={panel.place}>
      <h3>
        {panel.title} <span class="muted">{jobs.length || "empty"}</span>
      </h3>
      <ol>
        {jobs.slice(0, shownJobs).map((job) => (
          <Entry key={job} job={job} fresh={job.from === at} />
        ))}
      </ol>
      {jobs.length > shownJobs && <p class="muted">and {(jobs.length - shownJobs).toLocaleString("en")} more</p>}
    </section>
  );
}

function Entry({ job, fresh }: { job: Job; fresh: boolean }): JSX.Element {
  const details = [job.place !== "stack" && job.line && `line ${job.line}`, job.note].filter(Boolean).join(" · ");
  return (
    <li class={fresh ? "loop-job fresh" : "loop-job"}>
      <span class="loop-label">{job.label}</span>
      <span class="loop-details">
        {fresh && <strong>new </strong>}
        {details}
      </span>
    </li>
  );
}

export function Machine({ host, step, ...now }: AtStep & { host: Host; step: Step }): JSX.Element {
  return (
    <div class="loop-machine">
      <Queue panel={stack} {...now} />
      <section class="loop-panel">
        <h3 class="unseen">Phase and clock</h3>
        <Ring host={host} phase={step.phase} time={step.time} />
      </section>
      {panels[host].map((panel) => (
        <Queue key={panel.place} panel={panel} {...now} />
      ))}
    </div>
  );
}

export function Console({ trace, at }: AtStep): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const count = trace.console.findLastIndex(({ step }) => step <= at) + 1;
  const first = Math.max(0, count - shownLines);
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [count]);
  return (
    <section class="loop-panel loop-console">
      <h3>
        Console{" "}
        <span class="muted">
          {count.toLocaleString("en")} of {trace.console.length.toLocaleString("en")} lines
          {first > 0 && `, the last ${shownLines} shown`}
        </span>
      </h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to. */}
      <ol ref={list} tabIndex={0} aria-label="Console output">
        {trace.console.slice(first, count).map(({ text, level, step }, index) => (
          <li key={first + index} class={step === at ? "fresh" : undefined}>
            {level !== "log" && (
              <span class={`badge ${level === "warn" ? "warn" : "bad"}`}>{level === "warn" ? "warning" : "error"}</span>
            )}
            {text.length > 2000 ? `${text.slice(0, 2000)}…` : text || " "}
          </li>
        ))}
      </ol>
    </section>
  );
}
