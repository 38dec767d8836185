// Where things are in the workbench. All of its state is in the address, as `#/crawl/ID/TAB?params`.
import { href, hrefWith, navigate, type Params } from "../app/route.js";
import type { Query, Summary } from "../spinneret.js";

export function tabHref(summary: Summary, tab: string, params?: Params): string {
  return href(["crawl", summary.id, tab], params);
}

export function pageHref(summary: Summary, url: string, params?: Params): string {
  return tabHref(summary, "page", { url, ...params });
}

export function queryParams(query: Query): Params {
  return Object.fromEntries(Object.entries(query).map(([name, value]) => [name, String(value ?? "")]));
}

export function tableHref(summary: Summary, query: Query): string {
  return tabHref(summary, "pages", queryParams(query));
}

/** A whole number in the address. Anything else there counts as absent. */
export function numberParam(params: URLSearchParams, name: string): number | undefined {
  const text = params.get(name) ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

export function queryFrom(params: URLSearchParams): Query {
  const texts = ["text", "verdict", "type", "prefix", "sort"].map((name) => [name, params.get(name) || undefined]);
  const numbers = ["status", "depth", "minDepth", "minMs", "maxMs"].map((name) => [name, numberParam(params, name)]);
  const switches = ["external", "descending"].map((name) => [
    name,
    params.get(name) ? params.get(name) === "true" : undefined,
  ]);
  return Object.fromEntries([...texts, ...numbers, ...switches].filter(([, value]) => value !== undefined));
}

/** Changes the address with no new step in the history. */
export function amend(changes: Params): void {
  navigate(hrefWith(changes), { replace: true });
}
