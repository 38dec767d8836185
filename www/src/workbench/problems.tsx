import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Options, Problem, ProblemKind, Summary, Tally } from "../spinneret.js";
import { Loaded } from "../ui/async.js";
import { count } from "../ui/format.js";
import { useLive } from "./live.js";
import { Downloads, PageLink, Pager, tableCard, Wording, windowFrom } from "./parts.js";
import { tabHref } from "./place.js";
import type { TabProps } from "./workbench.js";

/** For each kind: its heading, and the words that introduce a problem's sources. */
const kinds: Record<ProblemKind, [title: string, sources: string]> = {
  broken: ["Broken links", "Linked from"],
  "missing-anchor": ["Missing anchors", "Linked from"],
  "mixed-content": ["Mixed content", "Loaded by"],
  "redirect-chain": ["Redirect chains", "Linked from"],
  "missing-title": ["Missing titles", ""],
  "duplicate-title": ["Duplicate titles", "Shared with"],
  "duplicate-content": ["Duplicate content", "Shared with"],
  orphan: ["Only in the sitemap", ""],
};

/** How many problems, and sources of each, are shown before the reader asks for more, and after. */
const glance = { error: 15, advice: 3, sources: 5 };
const perPage = 50;

function Entry({ summary, problem }: { summary: Summary; problem: Problem }): JSX.Element {
  const { kind, url, reason, sources, sourceCount } = problem;
  return (
    <>
      <h3>
        <PageLink summary={summary} url={url} />
      </h3>
      <p>{reason}</p>
      {sourceCount === 0 && kinds[kind][1] && <p class="muted">It is a start URL, or is in a sitemap.</p>}
      {sourceCount > 0 && (
        <>
          <p class="muted">
            {kinds[kind][1]} {count(sourceCount, "page")}
          </p>
          <ul class="wb-list wb-sources">
            {sources.map((source) => (
              <li key={source.url}>
                <PageLink summary={summary} url={source.url} />
                {source.element && <Wording summary={summary} link={source} within={source.url} />}
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}

function Group({ crawl, summary, params, tally, whole }: TabProps & { tally: Tally; whole?: boolean }): JSX.Element {
  const { kind, severity, count: total } = tally;
  const window = whole ? windowFrom(params, perPage) : { offset: 0, limit: glance[severity] };
  const query = { kind, ...window, sources: { limit: glance.sources } };
  const problems = useLive(summary, (signal) => crawl.problems(query, { signal }), [window.offset]);
  return (
    <section class={`card wb-flush wb-group ${severity === "error" ? "bad" : "warn"}`}>
      <header class="row">
        <h2>{kinds[kind][0]}</h2>
        <span class="badge">{count(total, severity === "error" ? "error" : "suggestion")}</span>
      </header>
      <Loaded of={problems}>
        {(list) => (
          <ul class="wb-list">
            {list.map((problem) => (
              <li key={problem.url} class="wb-problem">
                <Entry summary={summary} problem={problem} />
                {problem.sourceCount > problem.sources.length && (
                  <a href={tabHref(summary, "problems", { kind, url: problem.url })}>
                    Show all {count(problem.sourceCount, "page")}
                  </a>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {whole && <Pager of="problems" total={total} window={window} />}
      {!whole && total > window.limit && (
        <a class="wb-more" href={tabHref(summary, "problems", { kind })}>
          Show all {count(total)}
        </a>
      )}
    </section>
  );
}

/** One problem, with all its sources. */
function Single({ crawl, summary, params, kind, url }: TabProps & { kind: ProblemKind; url: string }): JSX.Element {
  const sources = windowFrom(params, perPage);
  const found = useLive(summary, (signal) => crawl.problems({ kind, url, sources }, { signal }), [url, sources.offset]);
  return (
    <Loaded of={found}>
      {([problem]) =>
        problem ? (
          <section class="card wb-flush wb-group">
            <header>
              <h2>{kinds[kind][0]}</h2>
            </header>
            <div class="wb-problem">
              <Entry summary={summary} problem={problem} />
            </div>
            <Pager of="sources" total={problem.sourceCount} window={sources} />
          </section>
        ) : (
          <p class="card empty">This problem is gone.</p>
        )
      }
    </Loaded>
  );
}

function Unchecked({ crawl, summary, params }: TabProps): JSX.Element {
  const window = windowFrom(params, perPage);
  const links = useLive(summary, (signal) => crawl.uncheckedLinks(window, { signal }), [window.offset]);
  return (
    <Loaded of={links}>
      {({ total, rows }) =>
        total === 0 ? (
          <p class="card empty">No external link is left to check.</p>
        ) : (
          <div class={tableCard}>
            <table class="wb-wrap">
              <thead>
                <tr>
                  <th>External link, not checked</th>
                  <th>First found on</th>
                </tr>
              </thead>
              <tbody>
                {rows.map(({ url, from }) => (
                  <tr key={url}>
                    <td>
                      <PageLink summary={summary} url={url} />
                    </td>
                    <td>
                      <PageLink summary={summary} url={from} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager of="external links" total={total} window={window} />
          </div>
        )
      }
    </Loaded>
  );
}

function Menu({ summary, params, tallies }: TabProps & { tallies: Tally[] }): JSX.Element {
  const item = (kind: string, title: string, n: number): JSX.Element => (
    <a
      key={kind}
      href={tabHref(summary, "problems", { kind })}
      aria-current={(params.get("kind") ?? "") === kind ? "true" : undefined}
      class={n ? undefined : "muted"}
    >
      {title} <span class="number">{count(n)}</span>
    </a>
  );
  const items = (severity: Tally["severity"]): JSX.Element[] =>
    tallies.filter((t) => t.severity === severity).map((t) => item(t.kind, kinds[t.kind][0], t.count));
  const all = tallies.reduce((sum, tally) => sum + tally.count, 0);
  return (
    <nav class="wb-menu" aria-label="Kinds of problem">
      {item("", "Everything", all)}
      <p>Errors</p>
      {items("error")}
      <p>Advice</p>
      {items("advice")}
      <p>Not checked</p>
      {item("external", "External links", summary.outside)}
    </nav>
  );
}

function Chosen(props: TabProps & { tallies: Tally[] }): JSX.Element {
  const { summary, params, tallies } = props;
  const chosen = tallies.find(({ kind }) => kind === params.get("kind"));
  const url = params.get("url");
  if (params.get("kind") === "external") return <Unchecked {...props} />;
  if (chosen && url) return <Single key={chosen.kind} {...props} kind={chosen.kind} url={url} />;
  if (chosen?.count) return <Group key={chosen.kind} {...props} tally={chosen} whole />;
  const soFar = summary.state === "done" ? "" : " so far";
  if (chosen) return <p class="card empty">None found{soFar}.</p>;
  const found = tallies.filter((tally) => tally.count > 0);
  const unsure = (summary.verdicts.refused ?? 0) + (summary.verdicts.unchecked ?? 0);
  return (
    <>
      {!found.some(({ severity }) => severity === "error") && (
        <p class={`notice ${summary.verdicts.ok && !soFar ? "good" : "info"}`}>
          No errors{soFar} in the {count(summary.verdicts.ok ?? 0, "page")} that could be read.
        </p>
      )}
      {unsure > 0 && (
        <p class="notice warn">
          {count(unsure, "URL")} refused us or could not be seen, and may or may not work.{" "}
          <a href={tabHref(summary, "pages", { sort: "verdict" })}>See the pages by verdict</a>
        </p>
      )}
      {found.map((tally) => (
        <Group key={`all ${tally.kind}`} {...props} tally={tally} />
      ))}
    </>
  );
}

function Recheck({ crawl, summary, run }: TabProps): JSX.Element {
  const [outcome, setOutcome] = useState<string>();
  const recheck = async (options: Options): Promise<void> => {
    setOutcome("Checking…");
    const { state } = await crawl.recheck(options).finally(() => setOutcome(undefined));
    if (state === "done") setOutcome(`Checked at ${new Date().toLocaleTimeString()}. These are left.`);
  };
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={summary.state === "running" && !crawl.runningHere}
        onClick={() => run(recheck)}
      >
        Check again
      </button>
      <p class="muted grow wb-hint" role="status">
        {outcome ?? "Fixed something? This fetches the problems and their source pages."}
      </p>
    </>
  );
}

export function ProblemsTab(props: TabProps): JSX.Element {
  const { crawl, summary, params } = props;
  const counts = useLive(summary, (signal) => crawl.problemCounts({ signal }), []);
  return (
    <Loaded of={counts}>
      {(tallies) => (
        <div class="wb-beside">
          <Menu {...props} tallies={tallies} />
          <div class="stack">
            {tallies.some((tally) => tally.count > 0) && params.get("kind") !== "external" && (
              <div class="row">
                <Recheck {...props} />
                <Downloads
                  crawl={crawl}
                  options={{ table: "problems", kind: tallies.find(({ kind }) => kind === params.get("kind"))?.kind }}
                />
              </div>
            )}
            <Chosen {...props} tallies={tallies} />
          </div>
        </div>
      )}
    </Loaded>
  );
}
