// The lab's worker, and the races that it runs.
import { GoWorker } from "../api/worker.js";
import type { Entrant, Lane, Setup } from "../gen/race.js";
import { type Async, useAsync } from "../ui/async.js";

export const lab = new GoWorker("patterns");

export interface Race {
  setup: Setup;
  urls: string[];
  lanes: { entrant: Entrant; lane: Lane }[];
}

async function race(setup: Setup, entrants: Entrant[], signal: AbortSignal): Promise<Race> {
  const urls = await lab.call<string[]>("urls", setup, { signal });
  const lanes: Race["lanes"] = [];
  // A message for each lane, so that the page never has much to decode at once.
  for (const entrant of entrants) {
    lanes.push({ entrant, lane: await lab.call<Lane>("lane", { ...setup, ...entrant }, { signal }) });
  }
  return { setup, urls, lanes };
}

export function useRace(setup: Setup, entrants: Entrant[]): Async<Race> {
  return useAsync((signal) => race(setup, entrants, signal), [JSON.stringify([setup, entrants])]);
}
