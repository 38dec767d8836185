import type { Query as CompareQuery, Comparison } from "../gen/compare.js";
import type { Page, Summary } from "../gen/crawl.js";
import type * as report from "../gen/report.js";
import type { Hits } from "../gen/search.js";
import type { Query as MapQuery, Graph as SiteMap } from "../gen/sitegraph.js";
import type { Progress } from "../gen/workbench.js";
import type { Options } from "./crawl.js";
import { Emitter } from "./emitter.js";
import { type ExportFormat, type ExportOptions, type ExportStream, exportCrawl } from "./export.js";
import { GoWorker } from "./worker.js";

/** The worker that answers. It is loaded by the first question. */
const workbench = new GoWorker("workbench");

export interface AskOptions {
  /** Aborting it stops the work, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called now and then while `search` or `extract` reads the stored pages. */
  onProgress?(progress: Progress): void;
}

/** Field name to `selector` or `selector@attribute`. */
export type Fields = Record<string, string>;

export interface CrawlEvents {
  /** A page has been committed to storage. */
  page: Page;
  progress: Summary;
  /** The crawl has stopped, in whatever state. */
  done: Summary;
  error: Error;
}

/** What can be asked of a crawl's stored results, whether or not it is running. */
export abstract class Results extends Emitter<CrawlEvents> {
  abstract readonly id: string;
  abstract readonly summary: Summary | undefined;
  abstract readonly runningHere: boolean;
  abstract pause(): Promise<void>;
  abstract resume(options?: Options): Promise<Summary>;
  abstract refetch(urls: string[], options?: Options): Promise<Summary>;

  /** Settles once the crawl is in storage. Every question waits for it. */
  protected abstract stored(): Promise<unknown>;

  /** Called after a change to the stored crawl that the engine did not make. */
  protected abstract refresh(): Promise<unknown>;

  /** All the pages, or one filtered and sorted window of them. */
  async pages(query?: report.Query, options?: AskOptions): Promise<Page[]> {
    return (await this.table(query, options)).rows;
  }

  /** The same pages, with the count of all that match. */
  table(query?: report.Query, options?: AskOptions): Promise<report.Table> {
    return this.#ask("table", query, options);
  }

  /** Counts by verdict, status, type, depth and response time, each with the query for its pages. */
  overview(options?: AskOptions): Promise<report.Overview> {
    return this.#ask("overview", null, options);
  }

  /** Everything that is wrong, errors first. */
  problems(query?: report.ProblemQuery, options?: AskOptions): Promise<report.Problem[]> {
    return this.#ask("problems", query, options);
  }

  /** How many problems there are of each kind. */
  problemCounts(options?: AskOptions): Promise<report.Tally[]> {
    return this.#ask("tallies", null, options);
  }

  /** Requests the problems' targets and source pages again, and settles when the crawl next stops. */
  async recheck(options?: Options): Promise<Summary> {
    return this.refetch(await this.#ask("suspects", null, options), options);
  }

  /** The links out of scope that have not been checked. */
  uncheckedLinks(window?: report.Window, options?: AskOptions): Promise<report.Unchecked> {
    return this.#ask("unchecked", window, options);
  }

  /** One URL's headers, timing, redirect chain and click path. */
  detail(url: string, options?: AskOptions): Promise<report.Detail> {
    return this.#ask("detail", String(url), options);
  }

  linksIn(url: string, window?: report.Window, options?: AskOptions): Promise<report.Links> {
    return this.#ask("linksIn", { ...window, url: String(url) }, options);
  }

  linksOut(url: string, window?: report.Window, options?: AskOptions): Promise<report.Links> {
    return this.#ask("linksOut", { ...window, url: String(url) }, options);
  }

  /** The stored body of a URL, or of the one that it redirects to. */
  body(url: string, options?: AskOptions): Promise<Uint8Array> {
    return this.#ask("body", String(url), options);
  }

  /** The same body as text. */
  source(url: string, options?: AskOptions): Promise<report.Text> {
    return this.#ask("source", String(url), options);
  }

  /** A page or image as HTML with no script and no URL to request, for the `srcdoc` of a sandboxed frame. */
  preview(url: string, options?: AskOptions): Promise<string> {
    return this.#ask("preview", String(url), options);
  }

  /** The pages as a small graph, grouped by folder if need be. */
  siteMap(query?: MapQuery, options?: AskOptions): Promise<SiteMap> {
    return this.#ask("map", query, options);
  }

  /** The stored pages that have all these words, with snippets. */
  search(text: string, window?: report.Window, options?: AskOptions): Promise<Hits> {
    return this.#ask("search", { ...window, text: String(text) }, options);
  }

  /** What has changed in this crawl since another. */
  async compare(earlier: Results | string, query?: CompareQuery, options?: AskOptions): Promise<Comparison> {
    if (earlier instanceof Results) await earlier.stored();
    return this.#ask("compare", { ...query, before: earlier instanceof Results ? earlier.id : earlier }, options);
  }

  /** What these fields would pick out of one stored page. */
  tryFields(url: string, fields: Fields, options?: AskOptions): Promise<Record<string, string[]>> {
    return this.#ask("try", { url: String(url), fields }, options);
  }

  /** Replaces every page's `data` from the stored bodies. A crawl that this page is running pauses meanwhile. */
  async extract(fields: Fields, options?: AskOptions): Promise<void> {
    if (typeof fields !== "object" || !fields) throw new TypeError("extract: expected an object of selectors");
    await this.#ask("checkFields", fields, options);
    const wasRunning = this.runningHere;
    if (wasRunning) await this.pause();
    const goOn = wasRunning && this.summary?.state === "paused";
    try {
      await this.#ask("extract", fields, options);
    } finally {
      await this.refresh();
      if (goOn) this.resume(); // Its outcome is the new `done`.
    }
  }

  /** The crawl as a file, streamed. */
  async export(format: ExportFormat, options?: ExportOptions): Promise<ExportStream> {
    await this.stored();
    return exportCrawl(this.id, format, options);
  }

  async #ask<T>(method: string, argument: unknown, { signal, onProgress }: AskOptions = {}): Promise<T> {
    await this.stored();
    const listener = onProgress && crypto.randomUUID();
    const stopListening = listener && workbench.on(listener, onProgress);
    try {
      return await workbench.call<T>(method, { id: this.id, argument, listener }, { signal });
    } finally {
      stopListening?.();
    }
  }
}
