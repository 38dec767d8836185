import type { ComponentChildren, JSX } from "preact";
import type { ExportTable } from "../api/export.js";
import { count } from "../ui/format.js";
import type { WorkbenchProps } from "../workbench/workbench.js";
import { ExportButton } from "./button.js";

const tables: { table: ExportTable; name: string; about: string }[] = [
  { table: "pages", name: "Pages", about: "Every URL, with its status, title and fields." },
  { table: "problems", name: "Problems", about: "Every problem, with each page and line that links to it." },
  { table: "links", name: "Links", about: "Every link, with its text and how its target answered." },
  { table: "fields", name: "Fields", about: "The values that your selectors found on each page." },
];

function Card({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card stack export-card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** Offers to fetch the assets that the crawl left out, without which a copy needs the network. */
function MissingAssets({ crawl, summary, run }: WorkbenchProps): JSX.Element {
  const { assets, externalAssets } = summary.options;
  if (assets && externalAssets) return <p class="muted">This crawl takes assets from other hosts too.</p>;
  return (
    <div class="export-assets">
      <p class="muted">
        {assets
          ? "Fonts, scripts and images on other hosts are not in the copy, and load from the web."
          : "This crawl fetched no CSS, fonts or images, so they load from the web."}
      </p>
      <button
        type="button"
        disabled={summary.state === "running" && !crawl.runningHere}
        onClick={() => run((options) => crawl.resume({ ...options, assets: true, externalAssets: assets }))}
      >
        {assets ? "Fetch assets from other hosts" : "Fetch assets"}
      </button>
    </div>
  );
}

function Tables({ crawl, summary }: WorkbenchProps): JSX.Element {
  const hasFields = Object.keys(summary.options.extract ?? {}).length > 0;
  return (
    <ul class="export-tables">
      {tables.map(({ table, name, about }) => {
        const lacking = table === "fields" && !hasFields;
        const shared = { crawl, options: { table }, disabled: lacking };
        return (
          <li key={table} class="row">
            <div class="grow">
              <h3>{name}</h3>
              <p class="muted">{lacking ? "This crawl has no fields yet." : about}</p>
            </div>
            <ExportButton {...shared} format="csv" label={`${name} as CSV`}>
              CSV
            </ExportButton>
            <ExportButton {...shared} format="jsonl" label={`${name} as JSON Lines`}>
              JSON Lines
            </ExportButton>
          </li>
        );
      })}
    </ul>
  );
}

/** Every way to take a crawl out of the browser. */
export function ExportPanel(props: WorkbenchProps): JSX.Element {
  const { crawl, summary } = props;
  if (summary.pages === 0) return <p class="empty">There is nothing to export until the crawl has a page.</p>;
  return (
    <div class="stack">
      {summary.queued + summary.inFlight > 0 && (
        <p class="notice info">
          The crawl is not finished. An export holds what is stored when it starts: {count(summary.pages, "page")} so
          far.
        </p>
      )}
      <div class="grid export-grid">
        <Card title="Offline copy">
          <p>
            The site as files, with its CSS, fonts and images. Unzip it and open any page: links between pages work with
            no server and no network.
          </p>
          <ExportButton crawl={crawl} format="zip" primary>
            Download ZIP
          </ExportButton>
          <MissingAssets {...props} />
        </Card>
        <Card title="Tables">
          <Tables {...props} />
        </Card>
        <Card title="Web archive">
          <p>Every response with its headers. Replay tools read it, and Spinneret imports it in another browser.</p>
          <ExportButton crawl={crawl} format="warc">
            Download WARC
          </ExportButton>
        </Card>
        <Card title="Markdown">
          <p>The main content of each page, without its menus, as a ZIP of .md files that link to each other.</p>
          <ExportButton crawl={crawl} format="markdown">
            Download Markdown
          </ExportButton>
        </Card>
        <Card title="Sitemap">
          <p>The pages that search engines may index. Past 50,000 it is a ZIP of sitemaps and their index.</p>
          <ExportButton crawl={crawl} format="sitemap">
            Download sitemap.xml
          </ExportButton>
        </Card>
      </div>
    </div>
  );
}
