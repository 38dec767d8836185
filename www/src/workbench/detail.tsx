// Everything about one URL.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Stop } from "../gen/report.js";
import type { Detail, Summary } from "../spinneret.js";
import { Loaded, useAsync } from "../ui/async.js";
import { bytes, count, duration, moment } from "../ui/format.js";
import { useLive } from "./live.js";
import { PageLink, Pager, Result, shortURL, tableCard, Wording, windowFrom } from "./parts.js";
import { numberParam, pageHref, tabHref } from "./place.js";
import type { TabProps } from "./workbench.js";

interface ViewProps extends TabProps {
  detail: Detail;
}

function Facts({ title, facts }: { title: string; facts: [string, ComponentChildren][] }): JSX.Element | null {
  const known = facts.filter(([, value]) => value !== undefined);
  return known.length === 0 ? null : (
    <section class="card stack wb-figure">
      <h3>{title}</h3>
      <dl class="wb-facts">
        {known.map(([name, value], i) => (
          <div key={i}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

interface TrailProps {
  summary: Summary;
  title: string;
  stops: Stop[];
  /** How many stops are left out after the first. */
  skipped?: number;
}

function Trail({ summary, title, stops, skipped = 0 }: TrailProps): JSX.Element | null {
  return stops.length === 0 ? null : (
    <section class="card stack wb-figure">
      <h3>{title}</h3>
      <ol class="wb-trail">
        {stops.map((stop, i) => (
          <li key={i} value={i === 0 ? 1 : i + 1 + skipped}>
            <PageLink summary={summary} url={stop.url} /> <Result {...stop} /> <span class="muted">{stop.title}</span>
            {i === 0 && skipped > 0 && <p class="muted">then {count(skipped, "more page")}</p>}
          </li>
        ))}
      </ol>
    </section>
  );
}

function Details({ summary, detail: { page, timing, headers, chain, path, skipped } }: ViewProps): JSX.Element {
  return (
    <div class="grid wb-details">
      <div class="stack">
        <Facts
          title="Result"
          facts={[
            ["Type", page?.contentType],
            ["Size", page?.bytes ? bytes(page.bytes) : undefined],
            ["Depth", page?.depth],
            ["Redirects to", page?.location],
            ["Earlier crawl", page?.unchanged ? "Unchanged since" : undefined],
            ["Requested", timing && moment(timing.start)],
            ["Time in the queue", timing && duration(timing.wait)],
            ["Time to download", timing && duration(timing.fetch)],
            ["Time to parse", timing && duration(timing.parse)],
          ]}
        />
        <Trail summary={summary} title="Redirect chain" stops={chain} />
        <Trail summary={summary} title="Click path from the start" stops={path} skipped={skipped} />
      </div>
      <div class="stack">
        <Facts title="Response headers" facts={headers.map(({ name, value }) => [name, value])} />
        <Facts title="Fields" facts={Object.entries(page?.data ?? {}).map(([name, all]) => [name, all.join(" · ")])} />
      </div>
    </div>
  );
}

function LinkList({ crawl, summary, params, detail: { url }, inward }: ViewProps & { inward: boolean }): JSX.Element {
  const window = windowFrom(params, 50);
  const links = useLive(summary, (signal) => crawl[inward ? "linksIn" : "linksOut"](url, window, { signal }), [
    window.offset,
  ]);
  return (
    <Loaded of={links}>
      {({ total, rows }) =>
        total === 0 ? (
          <p class="card empty">{inward ? "No page that was crawled links here." : "No links were read from it."}</p>
        ) : (
          <div class={tableCard}>
            <table class="wb-wrap">
              <thead>
                <tr>
                  <th>{inward ? `From ${count(total, "page")}` : `To ${count(total, "URL")}`}</th>
                  <th>Result</th>
                  <th>Link</th>
                </tr>
              </thead>
              <tbody>
                {rows.map((link) => (
                  <tr key={link.url}>
                    <td>
                      <PageLink summary={summary} url={link.url} />
                    </td>
                    <td>
                      <Result {...link} />
                    </td>
                    <td>
                      <Wording summary={summary} link={link} within={inward ? link.url : url} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager of="links" total={total} window={window} />
          </div>
        )
      }
    </Loaded>
  );
}

function SourceView({ crawl, params, detail: { url, page } }: ViewProps): JSX.Element {
  const loaded = useAsync(
    (signal) => Promise.all([import("../ui/code.js"), crawl.source(url, { signal })]),
    [page?.bytes],
  );
  return (
    <Loaded of={loaded}>
      {([{ Code }, { text, cut }]) => (
        <>
          {cut && <p class="notice info">Only the first 4 MB are shown. An export has all of it.</p>}
          <Code value={text} label="Source" language={[]} line={numberParam(params, "line")} />
        </>
      )}
    </Loaded>
  );
}

function Preview({ crawl, summary, detail: { url } }: ViewProps): JSX.Element {
  // A page's styles and images may arrive after it does.
  const html = useAsync((signal) => crawl.preview(url, { signal }), [summary.state]);
  return (
    <Loaded of={html}>
      {(srcdoc) => (
        <>
          <p class="muted">Drawn from what is stored. No script runs, nothing is requested, and links lead nowhere.</p>
          <iframe class="wb-preview" title="Preview of the stored page" sandbox="" srcdoc={srcdoc} />
        </>
      )}
    </Loaded>
  );
}

const views: { name: string; title: string; needsBody?: boolean; View(props: ViewProps): JSX.Element }[] = [
  { name: "", title: "Details", View: Details },
  { name: "in", title: "Links in", View: (props) => <LinkList {...props} inward /> },
  { name: "out", title: "Links out", View: (props) => <LinkList {...props} inward={false} /> },
  { name: "source", title: "Source", needsBody: true, View: SourceView },
  { name: "preview", title: "Preview", needsBody: true, View: Preview },
];

function Opened(props: ViewProps): JSX.Element {
  const { summary, params, detail } = props;
  const { url, page, stored } = detail;
  const offered = views.filter(({ needsBody }) => stored || !needsBody);
  const current = offered.find(({ name }) => name === params.get("view"))?.name ?? "";
  // The link that was followed may have been far down a list, and is now gone.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <>
      <header class="row wb-subject">
        <div class="grow">
          <h2 ref={heading} tabIndex={-1}>
            {shortURL(summary, url)} <Result {...page} />
          </h2>
          <p class="muted">
            {page ? [page.title, page.reason].filter(Boolean).join(" · ") : "This crawl found it, and has no result."}
          </p>
        </div>
        {stored && page?.contentType?.includes("html") && (
          <a class="button" href={tabHref(summary, "fields", { url })}>
            Pick fields
          </a>
        )}
        <a class="button" href={url} target="_blank" rel="noreferrer">
          Open the live URL
        </a>
      </header>
      <nav class="row wb-choices" aria-label="Views of the page">
        {offered.map(({ name, title }) => (
          <a key={name} href={pageHref(summary, url, { view: name })} aria-current={name === current || undefined}>
            {title}
          </a>
        ))}
      </nav>
      {offered.map(({ name, View }) => name === current && <View key={name} {...props} />)}
    </>
  );
}

export function DetailTab(props: TabProps): JSX.Element {
  const url = props.params.get("url") ?? "";
  const answer = useLive(props.summary, (signal) => props.crawl.detail(url, { signal }), [url]);
  return <Loaded of={answer}>{(detail) => <Opened key={detail.url} {...props} detail={detail} />}</Loaded>;
}
