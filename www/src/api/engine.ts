import { GoWorker } from "./worker.js";

/** The worker that crawls. It starts loading at once, so that the first crawl does not wait for it. */
export const engine = new GoWorker("engine");

// A failure here is met again, and reported, by the first call.
engine.start().catch(() => {});
