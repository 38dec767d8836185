import type { Format, Label, Options, Progress, Table } from "../gen/export.js";
import type { Crawl } from "./crawl.js";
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
function hire(options: ImportOptions): { worker: GoWorker; dismiss(reason?: unknown): void } {
  if (typeof options !== "object") throw new TypeError("options must be an object");
  const { signal, onProgress } = options;
  if (signal && !(signal instanceof AbortSignal)) throw new TypeError("option signal: expected an AbortSignal");
  if (onProgress && typeof onProgress !== "function") throw new TypeError("option onProgress: expected a function");
  signal?.throwIfAborted();
  const worker = new GoWorker("export");
  const abort = (): void => dismiss(signal?.reason);
  const dismiss = (reason?: unknown): void => {
    signal?.removeEventListener("abort", abort);
    worker.stop(reason);
  };
  signal?.addEventListener("abort", abort);
  if (onProgress) worker.on("progress", onProgress);
  return { worker, dismiss };
}

/** Exports a crawl as it stands now. The work goes no faster than the stream is read. */
export async function exportCrawl(id: string, format: Format, options?: ExportOptions): Promise<ExportStream> {
  const { worker, dismiss } = hire(options ?? {});
  const { signal, onProgress: _, ...settings } = options ?? {};
  const call = <T>(method: string, args?: unknown): Promise<T> =>
    worker.call<T>(method, args, { signal }).catch((error: unknown) => {
      dismiss();
      throw error;
    });
  const label = await call<Label>("prepare", { ...settings, id, format: String(format) });
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      signal?.throwIfAborted();
      const chunk = await call<Uint8Array>("read");
      if (chunk.length > 0) return controller.enqueue(chunk);
      dismiss();
      controller.close();
    },
    cancel: dismiss,
  });
  return Object.assign(stream, label);
}

/** Stores a WARC, plain or gzipped, as a new crawl. If it fails, nothing is stored. */
export async function importWARC(file: Blob, options?: ImportOptions): Promise<Crawl> {
  if (!(file instanceof Blob)) throw new TypeError("importWARC: expected a File or a Blob");
  // Crawl's base class imports this file, so a static import would be a cycle.
  const { Crawl } = await import("./crawl.js");
  const { worker, dismiss } = hire(options ?? {});
  const id = crypto.randomUUID();
  const stopFeeding = worker.on<[number, number]>("wants", ([from, to]) => {
    file
      .slice(from, to)
      .arrayBuffer()
      .then((buffer) => worker.call("feed", null, { bytes: new Uint8Array(buffer) }))
      .catch(dismiss);
  });
  try {
    await worker.call("import", { id, size: file.size }, { signal: options?.signal });
  } catch (error) {
    dismiss();
    await Crawl.remove(id); // A worker that was stopped, or crashed, could not tidy up.
    throw error;
  } finally {
    stopFeeding();
    dismiss();
  }
  return Crawl.open(id);
}
