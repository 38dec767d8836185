import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { navigate } from "../app/route.js";
import type { SiteMap, SiteMapNode, Summary, Verdict } from "../spinneret.js";
import { Loaded } from "../ui/async.js";
import { count, verdictTones } from "../ui/format.js";
import { useLive } from "./live.js";
import { labelOf, shapes } from "./paint.js";
import { Result, shortURL } from "./parts.js";
import { pageHref, tabHref, tableHref } from "./place.js";
import { Stage } from "./stage.js";
import type { TabProps } from "./workbench.js";

function hrefOf(summary: Summary, { kind, url }: SiteMapNode): string {
  if (kind === "page") return pageHref(summary, url);
  return kind === "folder" ? tabHref(summary, "map", { folder: url }) : tableHref(summary, { prefix: url });
}

function Canvas({ summary, graph }: { summary: Summary; graph: SiteMap }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const stage = useRef<Stage | null>(null);
  useLayoutEffect(() => {
    stage.current = canvas.current && new Stage(canvas.current, (node) => navigate(hrefOf(summary, node)));
    return () => stage.current?.close();
  }, []);
  useLayoutEffect(() => stage.current?.show(graph), [graph]);
  return (
    <div class="card wb-flush wb-map">
      <canvas ref={canvas} tabIndex={0} aria-label="Site map. Arrow keys move it, and plus and minus zoom." />
      <div class="row">
        <button type="button" aria-label="Zoom in" onClick={() => stage.current?.zoom(1.4)}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => stage.current?.zoom(1 / 1.4)}>
          −
        </button>
        <button type="button" onClick={() => stage.current?.fit()}>
          Fit
        </button>
      </div>
    </div>
  );
}

/** The same nodes as links, for a keyboard or a screen reader. */
function NodeList({ summary, graph }: { summary: Summary; graph: SiteMap }): JSX.Element {
  const [open, setOpen] = useState(false);
  const items = useMemo(
    () =>
      open &&
      graph.nodes.map((node) => (
        <li key={node.kind + node.url}>
          <a href={hrefOf(summary, node)}>{labelOf(node)}</a>{" "}
          {node.kind === "page" && <Result verdict={Object.keys(node.verdicts)[0] as Verdict} />}
        </li>
      )),
    [graph, open],
  );
  return (
    <details class="card" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>The map as a list</summary>
      <ul class="wb-list wb-nodes">{items}</ul>
    </details>
  );
}

function Folder({ crawl, summary, folder }: TabProps & { folder: string }): JSX.Element {
  const map = useLive(summary, (signal) => crawl.siteMap({ folder }, { signal }), []);
  return (
    <Loaded of={map}>
      {(graph) => (
        <>
          <div class="row">
            <p class="grow wb-total">
              <span>
                {count(graph.pages, "page")}
                {folder && ` in ${shortURL(summary, folder)}`}
                {graph.nodes.length < graph.pages && ", grouped into rings by folder"}
              </span>
              {folder && <a href={tabHref(summary, "map")}>Whole site</a>}
              {folder && <a href={tableHref(summary, { prefix: folder })}>As a table</a>}
            </p>
            <ul class="row wb-list wb-legend" aria-label="Legend">
              {Object.entries(shapes).map(([verdict, { sign }]) => (
                <li key={verdict} class={verdictTones[verdict as Verdict]}>
                  <span aria-hidden="true">{sign}</span> {verdict}
                </li>
              ))}
            </ul>
          </div>
          {graph.pages === 0 ? (
            <p class="card empty">There are no pages to draw yet.</p>
          ) : (
            <>
              <Canvas summary={summary} graph={graph} />
              <p class="muted">A line is the first link to a page. Drag to move, scroll to zoom, and click to open.</p>
              <NodeList summary={summary} graph={graph} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

export function MapTab(props: TabProps): JSX.Element {
  const folder = props.params.get("folder") ?? "";
  return <Folder key={folder} {...props} folder={folder} />;
}
