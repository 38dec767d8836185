import type { Page, Summary } from "../gen/crawl.js";
import { Emitter } from "./emitter.js";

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

  pages(): Promise<Page[]> {
    throw new Error("replaced by the workbench");
  }
}
