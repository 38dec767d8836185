import type { Page, Summary } from "../gen/crawl.js";
import type { Problem, ProblemQuery, Query, Table } from "../gen/report.js";
import { Emitter } from "./emitter.js";
import { GoWorker } from "./worker.js";

/** The worker that answers. It is loaded by the first question. */
const workbench = new GoWorker("workbench");

export interface AskOptions {
  /** Aborting it stops the work, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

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

  /** Settles once the crawl is in storage. Every question waits for it. */
  protected abstract stored(): Promise<unknown>;

  /** Called after a change to the stored crawl that the engine did not make. */
  protected abstract refresh(): Promise<unknown>;

  /** All the pages, or one filtered and sorted window of them. */
  async pages(query?: Query, options?: AskOptions): Promise<Page[]> {
    return (await this.table(query, options)).rows;
  }

  /** The same pages, with the count of all that match. */
  table(query?: Query, options?: AskOptions): Promise<Table> {
    return this.#ask("table", query, options);
  }

  /** Everything that is wrong, errors first. */
  problems(query?: ProblemQuery, options?: AskOptions): Promise<Problem[]> {
    return this.#ask("problems", query, options);
  }

  /** The stored body of a URL, or of the one that it redirects to. */
  body(url: string): Promise<Uint8Array> {
    return this.#ask("body", String(url));
  }

  async #ask<T>(method: string, argument?: unknown, options?: AskOptions): Promise<T> {
    await this.stored();
    return workbench.call<T>(method, { id: this.id, argument }, { signal: options?.signal });
  }
}
