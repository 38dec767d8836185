// The waterfall of a real crawl, which follows it while it runs.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href } from "../app/route.js";
import type { Summary } from "../gen/crawl.js";
import type { Recording } from "../gen/race.js";
import { list, open } from "../spinneret.js";
import { Loaded, useAsync } from "../ui/async.js";
import { count, moment } from "../ui/format.js";
import { lab } from "./lab.js";
import { patterns } from "./lessons.js";
import { Requests } from "./requests.js";
import { Figures, Timeline, useCursor } from "./timeline.js";

/** Settles once a crawl differs from `seen`. One that has stopped is still watched, since any tab can resume it. */
async function changeOf(seen: Summary, signal: AbortSignal): Promise<void> {
  // Tracing costs more as a crawl grows, and must not take the processor from it.
  const ms = seen.state === "running" ? 250 + seen.pages / 10 : 1500;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, ms));
    signal.throwIfAborted();
    const { summary } = await open(seen.id);
    if (summary?.batches !== seen.batches || summary.state !== seen.state) return;
  }
}

function Recorded({ recording: { summary, lane, urls } }: { recording: Recording }): JSX.Element {
  const [at = lane.time, seek] = useCursor();
  const { title, gist } = patterns[summary.options.pattern];
  const runners = [{ name: title, gist, lane, unfinished: summary.state !== "done" }];
  const { concurrency } = summary.options;
  return (
    <>
      <div class="card row">
        <div class="grow">
          <h2 class="lab-start">{summary.url}</h2>
          <p class="muted">
            <span class="badge info">{summary.state}</span> {count(summary.pages, "page")} ·{" "}
            {count(summary.queued + summary.inFlight)} to go · concurrency {concurrency}
            {urls.length < lane.requests && ` · showing the last ${count(urls.length, "request")}`}
          </p>
        </div>
        <a class="button" href={href(["crawl", summary.id])}>
          Open the crawl
        </a>
        <a class="button" href={href(["patterns"], { crawl: summary.id, concurrency: String(concurrency) })}>
          Replay with other settings
        </a>
      </div>
      {lane.requests === 0 ? (
        <p class="card empty">No request has been recorded{summary.state === "running" && " yet"}.</p>
      ) : (
        <>
          <Timeline runners={runners} urls={urls} at={at} onSeek={(to) => seek(to < lane.time ? to : undefined)} />
          <section class="card stack">
            <h2>Requests</h2>
            <Requests lane={lane} urls={urls} at={at} />
          </section>
          <Figures runners={runners} />
        </>
      )}
    </>
  );
}

export function LiveView({ id }: { id: string }): JSX.Element {
  const [looks, setLooks] = useState(0);
  const recording = useAsync((signal) => lab.call<Recording>("record", id, { signal }), [id, looks]);
  useEffect(() => {
    if (recording.loading || !recording.value) return;
    const controller = new AbortController();
    // If the crawl has been removed, the next look says so.
    const look = (): unknown => controller.signal.aborted || setLooks(looks + 1);
    changeOf(recording.value.summary, controller.signal).then(look, look);
    return () => controller.abort();
  }, [recording]);
  return <Loaded of={recording}>{(value) => <Recorded recording={value} />}</Loaded>;
}

export function CrawlList(): JSX.Element {
  return (
    <Loaded of={useAsync(list, [])}>
      {(crawls) =>
        crawls.length === 0 ? (
          <p class="card empty">
            <a href={href(["crawl"])}>Crawl a site</a>, and its waterfall appears here while it runs.
          </p>
        ) : (
          <ul class="card lab-crawls">
            {crawls.map(({ id, url, state, pages, created }) => (
              <li key={id} class="row">
                <a class="grow lab-start" href={href(["patterns", "live", id])}>
                  {url}
                </a>
                <span class="muted">
                  {count(pages, "page")} · {moment(created)}
                </span>
                <span class="badge info">{state}</span>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
