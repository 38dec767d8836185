// The public API. docs/api.md describes it.
import { Crawl, type Options } from "./api/crawl.js";
import { engine } from "./api/engine.js";
import type { Summary } from "./gen/crawl.js";

export type { ExportFormat, ExportOptions, ExportStream, ExportTable, ImportOptions } from "./api/export.js";
export { importWARC } from "./api/export.js";
export * from "./api/flow.js";
export * from "./api/loop.js";
export * from "./api/workbench.js";
export type { Cause, Notice, Page, State, Summary, Verdict } from "./gen/crawl.js";
export type { Crawl, Options };

/** Starts a crawl. `done` is called once, when it first stops or fails. */
export function crawl(
  start: string | string[],
  options?: Options,
  done?: (error: Error | null, summary?: Summary) => void,
): Crawl {
  const started = Crawl.start(start, options);
  if (done) started.done.then((summary) => done(null, summary), done);
  return started;
}

/** Opens a stored crawl, and does not start it. */
export function open(id: string): Promise<Crawl> {
  return Crawl.open(id);
}

/** Every stored crawl, newest first. */
export function list(): Promise<Summary[]> {
  return engine.call("list");
}

/** Deletes a crawl, stopping it first if this page is running it. */
export function remove(id: string): Promise<void> {
  return Crawl.remove(id);
}

/** Finds the start URLs in pasted text, or in a text or CSV file. */
export async function readStartURLs(source: string | Blob): Promise<string[]> {
  return engine.call("seeds", null, { bytes: new Uint8Array(await new Blob([source]).arrayBuffer()) });
}
