import type { Format, Label, Options, Progress, Table } from "../gen/export.js";
import type { Crawl } from "./crawl.js";
import { engine } from "./engine.js";
import { GoWorker } from "./worker.js";

export type { Format as ExportFormat, Progress, Table as ExportTable };

export interface ImportOptions {
  /** Aborting it stops the work, which then fails with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export type ExportOptions = Options & ImportOptions;

/** An export's bytes, with the name and media type to save them under. */
export type ExportStream = ReadableStream<Uint8Array> & Label;

/** A worker for one job. Ending it stops the job at once, and gives back all its memory. */
class Job {
  readonly worker = new GoWorker("export");
  readonly #end = new AbortController();

  constructor(options: ImportOptions) {
    if (typeof options !== "object") throw new TypeError("options must be an object");
    const { signal, onProgress } = options;
    if (signal && !(signal instanceof AbortSignal)) throw new TypeError("option signal: expected an AbortSignal");
    if (onProgress && typeof onProgress !== "function") throw new TypeError("option onProgress: expected a function");
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => this.end(signal.reason), { signal: this.#end.signal });
    this.worker.on("crash", (error) => this.end(error));
    if (onProgress) this.worker.on("progress", onProgress);
  }

  /** A failure ends the job. After its end, every call fails with the reason, and starts no new worker. */
  async call<T>(method: string, args?: unknown, bytes?: Uint8Array): Promise<T> {
    const { signal } = this.#end;
    try {
      signal.throwIfAborted();
      return await this.worker.call<T>(method, args, { bytes, signal });
    } catch (error) {
      this.end(error);
      throw error;
    }
  }

  end(reason?: unknown): void {
    this.#end.abort(reason);
    this.worker.stop();
  }
}

/** Exports a crawl as it stands now. The work goes no faster than the stream is read. */
export async function exportCrawl(id: string, format: Format, options?: ExportOptions): Promise<ExportStream> {
  const job = new Job(options ?? {});
  const request = { ...options, signal: undefined, onProgress: undefined, id, format: String(format) };
  const label = await job.call<Label>("prepare", request);
  const source: UnderlyingDefaultSource<Uint8Array> = {
    async pull(controller): Promise<void> {
      const chunk = await job.call<Uint8Array>("read");
      if (chunk.length > 0) return controller.enqueue(chunk);
      job.end();
      controller.close();
    },
    cancel: (reason) => job.end(reason),
  };
  // With room for two chunks, a small export frees its worker even if nobody reads it.
  return Object.assign(new ReadableStream(source, { highWaterMark: 2 }), label);
}

/** Stores a WARC, plain or gzipped, as a new crawl. If it fails, nothing is stored. */
export async function importWARC(file: Blob, options?: ImportOptions): Promise<Crawl> {
  if (!(file instanceof Blob)) throw new TypeError("importWARC: expected a File or a Blob");
  // Crawl's base class imports this file, so a static import would be a cycle.
  const { Crawl } = await import("./crawl.js");
  const job = new Job(options ?? {});
  const id = crypto.randomUUID();
  job.worker.on<[number, number]>("wants", ([from, to]) => {
    file
      .slice(from, to)
      .arrayBuffer()
      .then((buffer) => job.call("feed", null, new Uint8Array(buffer)))
      .catch((error: unknown) => job.end(error));
  });
  try {
    await job.call("import", { id, size: file.size });
  } catch (error) {
    // A worker that was stopped, or crashed, could not tidy up. The caller needs the first error, not a second.
    await engine.call("discard", id).catch(reportError);
    throw error;
  }
  job.end();
  return Crawl.open(id);
}
