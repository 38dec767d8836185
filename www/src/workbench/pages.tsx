import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { hrefWith, navigate, type Params } from "../app/route.js";
import type { Bucket, Overview, Query } from "../spinneret.js";
import { count } from "../ui/format.js";
import { useLive } from "./live.js";
import { Downloads, shortURL } from "./parts.js";
import { amend, queryFrom, queryParams, tabHref } from "./place.js";
import { PageTable } from "./table.js";
import type { TabProps } from "./workbench.js";

/** The filters, the parameters that each one sets, and the overview's buckets that are its choices. */
const facets: { label: string; names: (keyof Query)[]; choices(overview: Overview): Bucket[] }[] = [
  { label: "Verdict", names: ["verdict"], choices: (o) => o.verdicts },
  { label: "Status", names: ["status"], choices: (o) => o.statuses },
  { label: "Type", names: ["type"], choices: (o) => o.types },
  { label: "Depth", names: ["depth", "minDepth"], choices: (o) => o.depths },
  { label: "Time", names: ["minMs", "maxMs"], choices: (o) => o.times },
];

/** A menu with more choices than this is no help, and is slow to draw. */
const mostChoices = 100;

function Facets({ crawl, summary, query }: TabProps & { query: Query }): JSX.Element {
  const overview = useLive(summary, (signal) => crawl.overview({ signal }), []).value;
  return (
    <>
      {facets.map(({ label, names, choices }) => {
        const keyOf = (q: Query): string =>
          names
            .map((name) => q[name] ?? "")
            .join(" ")
            .trim();
        const buckets = overview ? choices(overview).slice(0, mostChoices) : [];
        const chosen = keyOf(query);
        const choose = (key: string): void => {
          const cleared: Params = Object.fromEntries([...names, "row"].map((name) => [name, undefined]));
          const bucket = buckets.find((each) => keyOf(each.query) === key);
          navigate(hrefWith({ ...cleared, ...queryParams(bucket?.query ?? {}) }));
        };
        return (
          <select key={label} aria-label={label} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
            <option value="">Any {label.toLowerCase()}</option>
            {chosen && !buckets.some((each) => keyOf(each.query) === chosen) && (
              <option value={chosen}>{chosen}</option>
            )}
            {buckets.map((bucket) => (
              <option key={bucket.label} value={keyOf(bucket.query)}>
                {label === "Depth" && "Depth "}
                {bucket.label} ({count(bucket.count)})
              </option>
            ))}
          </select>
        );
      })}
    </>
  );
}

export function PagesTab(props: TabProps): JSX.Element {
  const { crawl, summary, params } = props;
  const query = queryFrom(params);
  const [total, setTotal] = useState<number>();
  const { sort, descending, ...filters } = query;
  const filtered = Object.keys(filters).length > 0;
  return (
    <div class="stack wb-pages">
      <search class="row wb-filters">
        <input
          type="search"
          class="grow"
          aria-label="Filter by URL or title"
          placeholder="Filter by URL or title"
          value={query.text ?? ""}
          onInput={(event) => amend({ text: event.currentTarget.value, row: undefined })}
        />
        <Facets {...props} query={query} />
      </search>
      <div class="row">
        <p class="grow wb-total">
          {total !== undefined && (
            <span>
              {filtered ? `${count(total)} of ${count(Math.max(summary.pages, total), "page")}` : count(total, "page")}
              {query.prefix && ` in ${shortURL(summary, query.prefix)}`}
            </span>
          )}
          {filtered && <a href={tabHref(summary, "pages", queryParams({ sort, descending }))}>Clear the filters</a>}
        </p>
        <Downloads crawl={crawl} options={{ table: "pages", query }} />
      </div>
      <PageTable {...props} query={query} onTotal={setTotal} />
    </div>
  );
}
