import type { Page, Options as Settings, Summary } from "../gen/crawl.js";
import type { Commit, Request } from "../gen/engine.js";
import { engine } from "./engine.js";
import { Feed } from "./feed.js";
import { Results } from "./results.js";

export type Options = Partial<Settings> & {
  /** Aborting it cancels the crawl. */
  signal?: AbortSignal;
};

/** How often a crawl that another tab is running is looked at, in ms. */
const watchInterval = 400;

/** One handle for each crawl, so that everyone in this page sees the same events. */
const handles = new Map<string, Crawl>();

/** JSON has no infinity or NaN. As text, the engine refuses them by name. */
function encode(options: object): string {
  return JSON.stringify(options, (name, value: unknown) => {
    if (name === "depth" && value === Number.POSITIVE_INFINITY) return null;
    if (name === "headers" && value instanceof Headers) return Object.fromEntries(value);
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  });
}

/** A crawl, running or stored. Iterate over it for its pages: the stored ones, then new ones until it stops. */
export class Crawl extends Results implements AsyncIterable<Page> {
  readonly id: string;
  readonly #feeds = new Set<Feed>();
  #summary: Summary | undefined;
  #done!: Promise<Summary>;
  #stored: Promise<unknown> = Promise.resolve();
  /** Calls to the engine's `run` that have not settled. */
  #runs = 0;
  /** Set while another tab is running the crawl. */
  #watching: Promise<Summary> | undefined;

  private constructor(id: string) {
    super();
    this.id = id;
    handles.set(id, this);
  }

  static {
    engine.on<Commit>("commit", async ({ pages, summary, receipt }) => {
      const crawl = handles.get(summary.id);
      if (crawl) await crawl.#announce(pages, summary);
      // If the engine has crashed meanwhile, `done` says so.
      engine.call("consumed", receipt).catch(() => {});
    });
  }

  /** @internal */
  static start(start: string | string[], options?: Options): Crawl {
    const crawl = new Crawl(crypto.randomUUID());
    const urls = [start].flat().map((url) => String(url ?? ""));
    const done = crawl.#run({ start: urls }, options);
    crawl.#stored = Promise.race([done, new Promise((resolve) => crawl.once("progress", resolve))]);
    crawl.#stored.catch(() => handles.delete(crawl.id));
    // The browser may then keep crawls when the disk is short. It is free to refuse.
    navigator.storage?.persist?.().catch(() => {});
    return crawl;
  }

  /** @internal */
  static async open(id: string): Promise<Crawl> {
    const summary = await engine.call<Summary>("describe", String(id));
    const crawl = handles.get(id) ?? new Crawl(id);
    crawl.#adopt(summary);
    return crawl;
  }

  /** @internal */
  static async remove(id: string): Promise<void> {
    await engine.call("remove", String(id));
    handles.delete(id);
  }

  /** Settles when the crawl stops, in whatever state. After a resume it stands for the new run. */
  get done(): Promise<Summary> {
    return this.#done;
  }

  /** The latest summary. A new crawl has none until its first `progress` event. */
  get summary(): Summary | undefined {
    return this.#summary;
  }

  /** Whether this page is running the crawl. */
  get runningHere(): boolean {
    return this.#runs > 0;
  }

  /** Settles once the crawl has stopped and everything announced is stored. */
  pause(): Promise<void> {
    return this.#stop("pause");
  }

  cancel(): Promise<void> {
    return this.#stop("cancel");
  }

  /** Goes on, with any changed options, and settles when the crawl next stops. */
  resume(options?: Options): Promise<Summary> {
    return this.#run({}, options);
  }

  /** Checks the links that leave the scope. A stopped crawl does nothing else. */
  checkExternal(options?: Options): Promise<Summary> {
    return this.#run({ checkExternal: true }, options);
  }

  /** Requests these URLs again, and follows what is new in them. A stopped crawl does nothing else. */
  refetch(urls: string[], options?: Options): Promise<Summary> {
    return this.#run({ recheck: urls }, options);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Page> {
    const feed = new Feed();
    this.#feeds.add(feed);
    if (!this.runningHere) feed.end();
    try {
      const earlier = this.runningHere && !this.#summary?.pages ? [] : await this.pages();
      yield* earlier;
      const seen = new Set(earlier.map((page) => page.url));
      for await (const page of feed.drain()) if (!seen.has(page.url)) yield page;
    } finally {
      this.#feeds.delete(feed);
      feed.abandon();
    }
  }

  protected stored(): Promise<unknown> {
    return this.#stored;
  }

  protected async refresh(): Promise<void> {
    this.#adopt(await engine.call<Summary>("describe", this.id));
  }

  async #call(request: Omit<Request, "id">, options: Options | undefined): Promise<Summary> {
    if (typeof (options ?? {}) !== "object") throw new TypeError("options must be an object");
    const { signal, ...settings } = options ?? {};
    if (signal && !(signal instanceof AbortSignal)) throw new TypeError("option signal: expected an AbortSignal");
    const abort = (): void => void this.cancel().catch(reportError);
    signal?.addEventListener("abort", abort);
    try {
      const whole: Request = { ...request, id: this.id, options: encode(settings), cancelled: signal?.aborted };
      return await engine.call<Summary>("run", whole);
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  #run(request: Omit<Request, "id">, options: Options | undefined): Promise<Summary> {
    const before = this.#done;
    this.#runs++;
    const ended = (error?: unknown): boolean => {
      if (--this.#runs > 0) return false;
      for (const feed of this.#feeds) feed.end(error);
      return true;
    };
    const run = this.#call(request, options).then(
      (summary) => {
        if (ended()) {
          this.#summary = summary;
          this.emit("done", summary);
        }
        return summary;
      },
      (error: Error) => {
        // A refused change leaves a running crawl as it was.
        if (!ended(error) && this.#done === run) this.#done = before;
        this.emit("error", error);
        if (this.#summary) this.refresh().catch(() => {});
        throw error;
      },
    );
    // Users of callbacks and events never look at the promise.
    run.catch(() => {});
    this.#done = run;
    return run;
  }

  async #stop(method: "pause" | "cancel"): Promise<void> {
    const summary = await engine.call<Summary>(method, this.id);
    this.#adopt(summary);
  }

  #announce(pages: Page[], summary: Summary): Promise<unknown> {
    const taken = [...this.#feeds].map((feed) => feed.push(pages));
    this.#summary = summary;
    for (const page of pages) this.emit("page", page);
    this.emit("progress", summary);
    return Promise.all(taken);
  }

  /** Takes in a summary from storage, unless a run in this page knows better. */
  #adopt(summary: Summary): void {
    if (this.runningHere) return;
    const last = this.#summary;
    this.#summary = summary;
    if (last?.batches !== summary.batches || last.state !== summary.state) this.emit("progress", summary);
    if (summary.state === "running" && !this.#watching) {
      this.#watching = this.#watch();
      this.#watching.catch((error: Error) => this.emit("error", error));
    }
    this.#done = this.#watching ?? Promise.resolve(summary);
  }

  /** Follows a crawl that another tab is running, until it stops or that tab goes. */
  async #watch(): Promise<Summary> {
    try {
      for (;;) {
        await new Promise((resolve) => setTimeout(resolve, watchInterval));
        await this.refresh();
        if (this.#summary && this.#summary.state !== "running") {
          if (!this.runningHere) this.emit("done", this.#summary);
          return this.#summary;
        }
      }
    } finally {
      this.#watching = undefined;
    }
  }
}
