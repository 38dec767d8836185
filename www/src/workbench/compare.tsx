import type { JSX } from "preact";
import { hrefWith, navigate } from "../app/route.js";
import { titleOf } from "../crawl/state.js";
import { type ChangeKind, list, type Page, type Summary } from "../spinneret.js";
import { Loaded, useAsync } from "../ui/async.js";
import { bytes, count, moment } from "../ui/format.js";
import { useLive } from "./live.js";
import { PageLink, Pager, Result, tableCard, windowFrom } from "./parts.js";
import type { TabProps } from "./workbench.js";

const kinds: Record<ChangeKind, [title: string, tone: string]> = {
  "newly-broken": ["Newly broken", "bad"],
  fixed: ["Fixed", "good"],
  added: ["Added", "info"],
  removed: ["Removed", "warn"],
  changed: ["Changed", "other"],
};

function Side({ page }: { page?: Page }): JSX.Element {
  return (
    <td>
      {page ? <Result {...page} /> : <span class="muted">not found</span>}{" "}
      {page?.verdict === "ok" && <span class="muted">{bytes(page.bytes)}</span>}
    </td>
  );
}

function Changes({ crawl, summary, params, other }: TabProps & { other: Summary }): JSX.Element {
  const kind = (Object.keys(kinds) as ChangeKind[]).find((name) => name === params.get("kind"));
  const window = windowFrom(params, 50);
  const answer = useLive(summary, (signal) => crawl.compare(other.id, { kind, ...window }, { signal }), [
    kind,
    window.offset,
  ]);
  const choice = (name: ChangeKind | undefined, title: string, n: number): JSX.Element => (
    <a key={title} href={hrefWith({ kind: name, from: undefined })} aria-current={name === kind || undefined}>
      {title} <b>{count(n)}</b>
    </a>
  );
  return (
    <Loaded of={answer}>
      {({ counts, same, total, rows }) => (
        <>
          {[summary, other].some(({ state }) => state !== "done") && (
            <p class="notice warn">One of the crawls is not finished. What it has yet to reach counts as missing.</p>
          )}
          <nav class="row wb-choices" aria-label="Kinds of change">
            {choice(
              undefined,
              "All changes",
              Object.values(counts).reduce((a, b) => a + b),
            )}
            {Object.entries(kinds).map(([name, [title]]) =>
              choice(name as ChangeKind, title, counts[name as ChangeKind]),
            )}
            <span class="muted">{count(same)} the same</span>
          </nav>
          {total === 0 ? (
            <p class="card empty">{kind ? "No URL changed in this way." : "Nothing has changed."}</p>
          ) : (
            <div class={tableCard}>
              <table class="wb-wrap">
                <thead>
                  <tr>
                    <th>Change</th>
                    <th>URL</th>
                    <th>In that crawl</th>
                    <th>In this one</th>
                  </tr>
                </thead>
                <tbody>
                  {rows.map((change) => (
                    <tr key={change.url}>
                      <td>
                        <span class={`badge ${kinds[change.kind][1]}`}>{kinds[change.kind][0]}</span>
                      </td>
                      <td>
                        <PageLink summary={change.after ? summary : other} url={change.url} />
                      </td>
                      <Side page={change.before} />
                      <Side page={change.after} />
                    </tr>
                  ))}
                </tbody>
              </table>
              <Pager of="changes" total={total} window={window} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

function Chooser(props: TabProps & { others: Summary[] }): JSX.Element {
  const { summary, params, others } = props;
  const sameSite = others.filter(({ url }) => url === summary.url);
  const other =
    others.find(({ id }) => id === params.get("with")) ??
    sameSite.find(({ created }) => created <= summary.created) ??
    sameSite[0];
  const advice = <p class="card empty">Crawl this site again later, and see here what was added, changed or broken.</p>;
  if (others.length === 0) return advice;
  return (
    <>
      <div class="field wb-narrow">
        <label for="wb-with">Show what is different from</label>
        <select
          id="wb-with"
          value={other?.id ?? ""}
          onChange={(event) => navigate(hrefWith({ with: event.currentTarget.value, from: undefined }))}
        >
          {!other && <option value="">Choose a crawl</option>}
          {others.map((each) => (
            <option key={each.id} value={each.id}>
              {titleOf(each)} · {moment(each.created)} · {count(each.pages, "page")}
            </option>
          ))}
        </select>
      </div>
      {other && other.created > summary.created && (
        <p class="notice info">That crawl is newer than this one, so the changes run backwards in time.</p>
      )}
      {other ? <Changes key={other.id} {...props} other={other} /> : advice}
    </>
  );
}

export function CompareTab(props: TabProps): JSX.Element {
  const crawls = useAsync(list, []);
  return (
    <Loaded of={crawls}>
      {(all) => <Chooser {...props} others={all.filter(({ id }) => id !== props.crawl.id)} />}
    </Loaded>
  );
}
