import type { LoopOptions, Trace } from "../loop/trace.js";

export type { ConsoleLine, Job, LoopOptions, Step, Trace } from "../loop/trace.js";

/**
 * Runs JavaScript in a sandbox under a model of a browser's or Node's event loop, and returns each step that it took.
 * A bad program gives a Trace that says what went wrong; only bad options, or a lab that cannot load, reject.
 */
export async function runLoop(code: string, options: LoopOptions): Promise<Trace> {
  const { record } = await import("../loop/record.js");
  return record(code, options);
}
