import type { JSX } from "preact";
import { useRoute } from "../app/route.js";
import { ExportPanel } from "../export/panel.js";
import type { Crawl, Options, Summary } from "../spinneret.js";
import { useAsync } from "../ui/async.js";
import { count } from "../ui/format.js";
import { CompareTab } from "./compare.js";
import { DetailTab } from "./detail.js";
import { FieldsTab } from "./fields.js";
import { MapTab } from "./map.js";
import { OverviewTab } from "./overview.js";
import { PagesTab } from "./pages.js";
import { tabHref } from "./place.js";
import { ProblemsTab } from "./problems.js";
import { SearchTab } from "./search.js";

export interface WorkbenchProps {
  crawl: Crawl;
  /** Changes as the crawl goes on. Its `batches` grows whenever anything is stored. */
  summary: Summary;
  /** Runs something that makes requests. It asks for the login first if need be, and shows any error. */
  run(action: (options: Options) => Promise<unknown>): void;
}

export interface TabProps extends WorkbenchProps {
  params: URLSearchParams;
}

interface Tab {
  name: string;
  /** One with no title is reached by links alone. */
  title?: string;
  View(props: TabProps): JSX.Element;
}

const first: Tab = { name: "pages", title: "Pages", View: PagesTab };
const tabs: Tab[] = [
  first,
  { name: "problems", title: "Problems", View: ProblemsTab },
  { name: "overview", title: "Overview", View: OverviewTab },
  { name: "map", title: "Map", View: MapTab },
  { name: "search", title: "Search", View: SearchTab },
  { name: "fields", title: "Fields", View: FieldsTab },
  { name: "compare", title: "Compare", View: CompareTab },
  { name: "export", title: "Export", View: ExportPanel },
  { name: "page", View: DetailTab },
];

/** Problems are counted unasked only in a stopped crawl of at most this many pages, where nothing waits for it. */
const countedUpTo = 20_000;

function ErrorCount({ crawl, summary }: WorkbenchProps): JSX.Element | null {
  const { value = [] } = useAsync((signal) => crawl.problemCounts({ signal }), [summary.batches]);
  const errors = value.reduce((sum, tally) => sum + (tally.severity === "error" ? tally.count : 0), 0);
  return errors ? <span class="badge bad">{count(errors, "error")}</span> : null;
}

export default function Workbench(props: WorkbenchProps): JSX.Element {
  const { path, params } = useRoute();
  const current = tabs.find(({ name }) => name === path[2]) ?? first;
  const counted = props.summary.state !== "running" && props.summary.pages <= countedUpTo;
  return (
    <section class="stack" aria-label="Results">
      <nav class="tabs" aria-label="Views of the crawl">
        {tabs.map(
          ({ name, title }) =>
            title && (
              <a
                key={name}
                href={tabHref(props.summary, name)}
                aria-current={name === current.name ? "page" : undefined}
              >
                {title} {name === "problems" && counted && <ErrorCount {...props} />}
              </a>
            ),
        )}
      </nav>
      <current.View {...props} params={params} />
    </section>
  );
}
