// The page table. It draws only the rows near the viewport, and asks for only those.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { hrefWith, navigate } from "../app/route.js";
import type { Page, Query, Summary } from "../spinneret.js";
import { Loaded } from "../ui/async.js";
import { bytes, duration } from "../ui/format.js";
import { useLive } from "./live.js";
import { PageLink, Result } from "./parts.js";
import { amend, numberParam, pageHref } from "./place.js";
import type { TabProps } from "./workbench.js";

/** In px. The stylesheet is given it. */
const rowHeight = 36;
/** The most rows in view, the head among them. The stylesheet is given that too. */
const inView = 24;
/** The window moves in steps of this many rows, and reaches at least a step beyond each edge of the view. */
const step = 8;
const limit = inView + 3 * step;

const columns: { sort: Query["sort"]; title: string; numeric?: boolean }[] = [
  { sort: "verdict", title: "Verdict" },
  { sort: "status", title: "Status", numeric: true },
  { sort: "url", title: "URL" },
  { sort: "title", title: "Title" },
  { sort: "type", title: "Type" },
  { sort: "depth", title: "Depth", numeric: true },
  { sort: "bytes", title: "Size", numeric: true },
  { sort: "ms", title: "Time", numeric: true },
];

function Head({ query }: { query: Query }): JSX.Element {
  return (
    <thead>
      <tr aria-rowindex={1}>
        {columns.map(({ sort, title, numeric }) => {
          const sorted = query.sort === sort;
          const descending = sorted ? !query.descending : sort === "bytes" || sort === "ms";
          const order = query.descending ? "descending" : "ascending";
          return (
            <th key={sort} class={`wb-${sort} ${numeric ? "number" : ""}`} aria-sort={sorted ? order : undefined}>
              <a href={hrefWith({ sort, descending: descending ? "true" : undefined, row: undefined })}>
                {title}
                {sorted && <span aria-hidden="true">{query.descending ? " ↓" : " ↑"}</span>}
              </a>
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

function Row({ summary, page, index }: { summary: Summary; page: Page; index: number }): JSX.Element {
  const note = page.location ? `→ ${page.location}` : page.reason;
  const open = (event: MouseEvent): void => {
    const onLink = (event.target as Element).closest("a");
    if (!onLink && getSelection()?.isCollapsed) navigate(pageHref(summary, page.url));
  };
  return (
    <tr class="wb-row" aria-rowindex={index + 2} onClick={open}>
      <td>
        <Result verdict={page.verdict} />
      </td>
      <td class="number">{page.status || "–"}</td>
      <td class="tail">
        <PageLink summary={summary} url={page.url} />
      </td>
      <td class={page.title ? undefined : "muted"} title={page.title ?? note}>
        {page.unchanged && <span class="badge">unchanged</span>} {page.external && <span class="badge">external</span>}{" "}
        {page.title ?? note}
      </td>
      <td class="muted">{page.contentType?.split(";")[0]}</td>
      <td class="number">{page.depth}</td>
      <td class="number">{page.bytes ? bytes(page.bytes) : "–"}</td>
      <td class="number">{page.verdict === "skipped" ? "–" : duration(page.ms)}</td>
    </tr>
  );
}

/** Takes the room of the rows that are not drawn. */
function Gap({ rows }: { rows: number }): JSX.Element | null {
  return rows > 0 ? (
    <tr class="wb-gap" inert style={{ height: `${rows * rowHeight}px` }}>
      <td colSpan={columns.length} />
    </tr>
  ) : null;
}

/** Follows a count, rising by a step each frame: laying out a whole window of new rows at once would stutter. */
function useGrowth(target: number): number {
  const [reached, setReached] = useState(0);
  useEffect(() => {
    if (reached >= target) return;
    const frame = requestAnimationFrame(() => setReached(reached + step));
    return () => cancelAnimationFrame(frame);
  }, [reached, target]);
  return Math.min(reached, target);
}

interface Props extends TabProps {
  query: Query;
  onTotal(total: number | undefined): void;
}

export function PageTable({ crawl, summary, params, query, onTotal }: Props): JSX.Element {
  const key = JSON.stringify(query);
  const kept = numberParam(params, "row") ?? 0;
  const windowAt = (row: number): number => Math.max(Math.floor(row / step) - 1, 0) * step;
  const [scrolled, setScrolled] = useState<{ key: string; offset: number }>();
  const offset = scrolled?.key === key ? scrolled.offset : windowAt(kept);
  const answer = useLive(
    summary,
    async (signal) => ({ key, offset, ...(await crawl.table({ ...query, offset, limit }, { signal })) }),
    [key, offset],
  );
  const shown = answer.value;
  useEffect(() => onTotal(shown?.total), [shown?.total]);

  const viewport = useRef<HTMLDivElement>(null);
  const keeping = useRef<number | undefined>(undefined);
  const moved = useRef(false);
  useLayoutEffect(() => {
    // Scrolling lays the new rows out at once, in the task that made them, so it is done only if need be.
    if (kept > 0 || moved.current) viewport.current?.scrollTo({ top: kept * rowHeight });
  }, [shown?.key]);
  useLayoutEffect(() => {
    setScrolled(undefined);
    return () => clearTimeout(keeping.current);
  }, [key]);
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    moved.current = true;
    if (shown?.key !== key) return;
    const row = Math.floor(currentTarget.scrollTop / rowHeight);
    if (windowAt(row) !== offset || !scrolled) setScrolled({ key, offset: windowAt(row) });
    clearTimeout(keeping.current);
    keeping.current = setTimeout(() => amend({ row: row ? String(row) : undefined }), 150);
  };

  // The summary changes several times a second, and the rows far less often.
  const rows = useMemo(
    () =>
      shown?.rows.map((page, i) => <Row key={page.url} summary={summary} page={page} index={shown.offset + i} />) ?? [],
    [shown],
  );
  const drawn = useGrowth(rows.length);
  return (
    <Loaded of={answer}>
      {({ total, offset: from }) => (
        <div
          class="card wb-flush wb-table"
          ref={viewport}
          onScroll={onScroll}
          style={{ "--row": `${rowHeight}px`, "--rows": inView }}
        >
          <table aria-label="Pages" aria-rowcount={total + 1}>
            <Head query={query} />
            <tbody>
              <Gap rows={Math.min(from, total)} />
              {rows.slice(0, drawn)}
              <Gap rows={total - from - drawn} />
            </tbody>
          </table>
          {total === 0 && (
            <p class="empty">
              {summary.pages > 0 && "No page matches these filters."}
              {summary.pages === 0 && (summary.state === "running" ? "Waiting for the first page…" : "No pages.")}
            </p>
          )}
        </div>
      )}
    </Loaded>
  );
}
