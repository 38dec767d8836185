import type { JSX } from "preact";
import type { Bucket, Page, Query, Summary } from "../spinneret.js";
import { Loaded } from "../ui/async.js";
import { bytes, count, duration, verdictTones } from "../ui/format.js";
import { useLive } from "./live.js";
import { PageLink } from "./parts.js";
import { tableHref } from "./place.js";
import type { TabProps } from "./workbench.js";

/** A site that sends more types or statuses than this has the rest in the table's filters. */
const mostBars = 24;

interface BarsProps {
  summary: Summary;
  title: string;
  note?: string;
  buckets: Bucket[];
}

function Bars({ summary, title, note, buckets }: BarsProps): JSX.Element {
  const shown = buckets.slice(0, mostBars);
  const most = Math.max(...shown.map((bucket) => bucket.count));
  return (
    <section class="card stack wb-figure">
      <h2>{title}</h2>
      {note && <p class="muted">{note}</p>}
      <ul class="wb-list wb-bars">
        {shown.map(({ label, count: n, query }) => (
          <li key={label}>
            <a href={tableHref(summary, query)} class={query.verdict && verdictTones[query.verdict]}>
              <span title={label}>{label}</span>
              <span class="wb-bar" style={{ width: `${(100 * n) / most}%` }} />
              <span class="number">{count(n)}</span>
            </a>
          </li>
        ))}
      </ul>
      {buckets.length > mostBars && <p class="muted">and {count(buckets.length - mostBars)} more</p>}
    </section>
  );
}

interface PodiumProps {
  summary: Summary;
  title: string;
  pages: Page[];
  sort: Query["sort"];
  measure(page: Page): string;
}

function Podium({ summary, title, pages, sort, measure }: PodiumProps): JSX.Element {
  return (
    <section class="card stack wb-figure">
      <header class="row">
        <h2 class="grow">{title}</h2>
        <a href={tableHref(summary, { sort, descending: true })}>All, {title.toLowerCase()} first</a>
      </header>
      <ol class="wb-list wb-podium">
        {pages.map((page) => (
          <li key={page.url}>
            <span class="tail">
              <PageLink summary={summary} url={page.url} />
            </span>
            <span class="number">{measure(page)}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function OverviewTab({ crawl, summary }: TabProps): JSX.Element {
  const overview = useLive(summary, (signal) => crawl.overview({ signal }), []);
  return (
    <Loaded of={overview}>
      {(o) =>
        o.pages === 0 ? (
          <p class="empty">There are no pages to add up yet.</p>
        ) : (
          <div class="grid wb-overview">
            <div class="stack">
              <Bars summary={summary} title="Verdicts" buckets={o.verdicts} />
              <Bars summary={summary} title="Statuses" buckets={o.statuses} />
            </div>
            <Bars summary={summary} title="Types" note={`${bytes(o.bytes)} in all`} buckets={o.types} />
            <Bars summary={summary} title="Depths" note="Clicks from the start" buckets={o.depths} />
            <Bars
              summary={summary}
              title="Response times"
              note={`Median ${duration(o.medianMs)}; 95% within ${duration(o.p95Ms)}`}
              buckets={o.times}
            />

            <Podium summary={summary} title="Slowest" pages={o.slowest} sort="ms" measure={(p) => duration(p.ms)} />
            <Podium summary={summary} title="Largest" pages={o.largest} sort="bytes" measure={(p) => bytes(p.bytes)} />
          </div>
        )
      }
    </Loaded>
  );
}
