import type { Page } from "../gen/crawl.js";

/** The pages that one async iterator has yet to yield. Until it takes them, the crawl is held back. */
export class Feed {
  readonly #batches: { pages: Page[]; taken(): void }[] = [];
  #wake = (): void => {};
  #end: { error?: unknown } | undefined;

  /** Settles when the iterator has got to the end of these pages, or has been left. */
  push(pages: Page[]): Promise<void> {
    return new Promise((taken) => {
      this.#batches.push({ pages, taken });
      this.#wake();
    });
  }

  end(error?: unknown): void {
    this.#end ??= { error };
    this.#wake();
  }

  async *drain(): AsyncGenerator<Page> {
    for (;;) {
      const batch = this.#batches[0];
      if (batch) {
        yield* batch.pages;
        this.#batches.shift()?.taken();
      } else if (this.#end?.error) {
        throw this.#end.error;
      } else if (this.#end) {
        return;
      } else {
        await new Promise<void>((wake) => {
          this.#wake = wake;
        });
      }
    }
  }

  abandon(): void {
    for (const { taken } of this.#batches.splice(0)) taken();
  }
}
