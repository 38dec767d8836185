// The small pieces that several tabs draw.
import type { JSX } from "preact";
import { hrefWith, type Params } from "../app/route.js";
import { ExportButton } from "../export/button.js";
import type { Options as ExportOptions } from "../gen/export.js";
import type { Crawl, Source, Summary, Verdict } from "../spinneret.js";
import { count, verdictTones } from "../ui/format.js";
import { numberParam, pageHref } from "./place.js";

/** A URL for reading: with no origin if that is the crawl's own, and with escaped letters such as Korean shown. */
export function shortURL(summary: Summary, url: string): string {
  const origin = new URL(summary.url).origin;
  const rest = url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  return rest.replace(/(%[89A-F][\dA-F])+/gi, (escaped) => {
    const bytes = Uint8Array.from(escaped.slice(1).split("%"), (hex) => Number.parseInt(hex, 16));
    const text = new TextDecoder().decode(bytes);
    return /^[\p{L}\p{N}\p{M}]+$/u.test(text) ? text : escaped;
  });
}

export function PageLink({ summary, url, params }: { summary: Summary; url: string; params?: Params }): JSX.Element {
  return (
    <a href={pageHref(summary, url, params)} title={url}>
      <bdi dir="ltr">{shortURL(summary, url)}</bdi>
    </a>
  );
}

/** A result in a word and a number. One with no verdict has not been requested. */
export function Result({ verdict, status }: { verdict?: Verdict; status?: number }): JSX.Element {
  return (
    <span class={`badge ${verdict ? verdictTones[verdict] : ""}`}>
      {verdict ?? "not requested"} {status || ""}
    </span>
  );
}

/** How a link is written in the page `within`, leading to that line of its source. */
export function Wording({ summary, link, within }: { summary: Summary; link: Source; within: string }): JSX.Element {
  const { text, element, line, more } = link;
  return (
    <span class="wb-wording">
      {text && <q>{text}</q>}
      {element && <code>{element === "header" || element === "css" ? element : `<${element}>`}</code>}
      {line && <a href={pageHref(summary, within, { view: "source", line: String(line) })}>line {line}</a>}
      {more && <span>and {more} more</span>}
    </span>
  );
}

/** The window of a list that the address asks for, by the parameter `name`. */
export function windowFrom(params: URLSearchParams, limit: number, name = "from"): { offset: number; limit: number } {
  return { offset: numberParam(params, name) ?? 0, limit };
}

interface PagerProps {
  of: string;
  total: number;
  window: { offset: number; limit: number };
  name?: string;
}

/** The pager is at the foot of its card, and the next rows are read from the head. */
function showTop({ currentTarget }: { currentTarget: Element }): void {
  const card = currentTarget.closest(".card");
  if (card && card.getBoundingClientRect().top < 0) card.scrollIntoView();
}

/** Steps through a list that is longer than its window. */
export function Pager({ of, total, window: { offset, limit }, name = "from" }: PagerProps): JSX.Element | null {
  if (total <= limit && offset === 0) return null;
  const last = Math.max(Math.ceil(total / limit) - 1, 0) * limit;
  const step = (words: string, to: number, possible: boolean): JSX.Element | false =>
    possible && (
      <a class="button" href={hrefWith({ [name]: to ? String(to) : undefined })} onClick={showTop}>
        {words}
      </a>
    );
  return (
    <nav class="row wb-pager" aria-label={`Pages of ${of}`}>
      <span class="muted grow">
        {offset < total ? `${count(offset + 1)}–${count(Math.min(offset + limit, total))}` : "None"} of {count(total)}
      </span>
      {step("Previous", Math.min(Math.max(offset - limit, 0), last), offset > 0)}
      {step("Next", offset + limit, offset < last)}
    </nav>
  );
}

/** Downloads one table in either format. */
export function Downloads({ crawl, options }: { crawl: Crawl; options: ExportOptions }): JSX.Element {
  return (
    <div class="row">
      <ExportButton crawl={crawl} format="csv" options={options}>
        CSV
      </ExportButton>
      <ExportButton crawl={crawl} format="jsonl" options={options}>
        JSON Lines
      </ExportButton>
    </div>
  );
}

/** The classes of a card whose table runs from edge to edge, and scrolls sideways on a phone. */
export const tableCard = "card scroll wb-flush";
