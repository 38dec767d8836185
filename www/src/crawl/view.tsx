import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { engine } from "../api/engine.js";
import { href } from "../app/route.js";
import type { Setup } from "../gen/engine.js";
import type { Crawl, Summary } from "../spinneret.js";
import { Loaded, useAsync } from "../ui/async.js";
import { bytes, count, duration } from "../ui/format.js";
import { useActions } from "./actions.js";
import { Notices } from "./notices.js";
import { toParams } from "./settings.js";
import { canResume, StateBadge, titleOf } from "./state.js";

/** The least ms between two drawings of a running crawl. */
const drawInterval = 150;

function useSummary(crawl: Crawl): Summary | undefined {
  const [summary, setSummary] = useState(crawl.summary);
  useEffect(() => {
    let timer: number | undefined;
    const draw = (): void => {
      clearTimeout(timer);
      timer = undefined;
      setSummary(crawl.summary);
    };
    let state = crawl.summary?.state;
    const soon = (next: Summary): void => {
      if (next.state === state) timer ??= setTimeout(draw, drawInterval);
      else draw();
      state = next.state;
    };
    draw();
    crawl.on("progress", soon).on("done", draw);
    return () => {
      clearTimeout(timer);
      crawl.off("progress", soon).off("done", draw);
    };
  }, [crawl]);
  return summary;
}

function Figures({ summary }: { summary: Summary }): JSX.Element {
  const running = summary.state === "running";
  const figures = {
    Pages: count(summary.pages),
    Broken: count(summary.verdicts.broken ?? 0),
    Queued: count(summary.queued),
    "In flight": count(summary.inFlight),
    "Pages a second": count(running ? summary.rate : summary.pages / (summary.elapsed / 1000 || 1)),
    Time: duration(summary.elapsed),
    Stored: bytes(summary.size),
  };
  return (
    <div class="card crawl-progress">
      <dl>
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <progress
        aria-label="Pages done, of those found"
        value={summary.pages}
        max={summary.pages + summary.queued + summary.inFlight || 1}
      />
    </div>
  );
}

export function CrawlView({ crawl }: { crawl: Crawl }): JSX.Element | null {
  const summary = useSummary(crawl);
  const { run, attempt, feedback } = useActions(crawl);
  const workbench = useAsync(() => import("../workbench/workbench.js"), []);
  const defaults = useAsync(() => engine.call<Setup>("setup"), []).value?.defaults;
  if (!summary) return null;

  const running = summary.state === "running";
  const formFor = (url: string): string =>
    href(["crawl"], { url, ...toParams(summary.options, defaults ?? summary.options) });
  return (
    <div class="stack">
      <header class="row">
        <div class="row grow crawl-title">
          <h1>{titleOf(summary)}</h1>
          <span role="status">
            <StateBadge state={summary.state} />
          </span>
        </div>
        {running && !crawl.runningHere && <span class="muted">Another tab is running this crawl.</span>}
        {(running ? crawl.runningHere : canResume(summary)) && (
          <>
            <button
              type="button"
              class={running ? undefined : "primary"}
              onClick={() => (running ? attempt(() => crawl.pause()) : run((options) => crawl.resume(options)))}
            >
              {running ? "Pause" : "Resume"}
            </button>
            {summary.state !== "cancelled" && (
              <button type="button" onClick={() => attempt(() => crawl.cancel())}>
                Cancel
              </button>
            )}
          </>
        )}
        {!running && summary.starts === 1 && (
          <a class="button" href={formFor(summary.url)}>
            Crawl again
          </a>
        )}
        <a class="button" href={href(["patterns", "live", crawl.id])}>
          Waterfall
        </a>
      </header>
      <Figures summary={summary} />
      {feedback}
      <Notices crawl={crawl} summary={summary} run={run} formFor={formFor} />
      <Loaded of={workbench}>
        {({ default: Workbench }) => <Workbench crawl={crawl} summary={summary} run={run} />}
      </Loaded>
    </div>
  );
}
