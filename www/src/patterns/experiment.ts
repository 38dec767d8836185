// Parses the same heavy site in four ways, and times the page's frames meanwhile.
import { onPage } from "../api/onpage.js";
import { GoWorker } from "../api/worker.js";

export const heavyPages = 160;
/** Pages that a worker is given at a time. */
const helping = 8;

const here = onPage<{ parse(pages: number, yielding: boolean): Promise<number> }>("patterns");
const workers = Array.from(
  { length: Math.min(Math.max(navigator.hardwareConcurrency, 2), 4) },
  () => new GoWorker("patterns"),
);

async function inWorkers(pool: GoWorker[], pages: number): Promise<number> {
  let left = pages;
  let links = 0;
  const feed = async (worker: GoWorker): Promise<void> => {
    while (left > 0) {
      left -= helping;
      const found = await worker.call<number>("parse", helping);
      links += found;
    }
  };
  await Promise.all(pool.map(feed));
  return links;
}

export interface Method {
  title: string;
  kind: string;
  text: string;
  parse(pages: number): Promise<number>;
}

export const methods: Method[] = [
  {
    title: "Without yielding",
    kind: "Neither",
    text: "One long task on the page's thread. Nothing is drawn and no click is heard until it ends. Calling it from an async function changes nothing.",
    parse: async (pages) => (await here()).parse(pages, false),
  },
  {
    title: "With yielding",
    kind: "Concurrent",
    text: "The same thread, but the parser gives way to the event loop every 8 ms. Parsing and drawing take turns, so the page lives and the work ends no sooner.",
    parse: async (pages) => (await here()).parse(pages, true),
  },
  {
    title: "In one worker",
    kind: "Parallel with the page",
    text: "Another thread parses while the page draws. The frames are smooth, and one core still does all the parsing.",
    parse: (pages) => inWorkers(workers.slice(0, 1), pages),
  },
  {
    title: `In a pool of ${workers.length} workers`,
    kind: "Parallel",
    text: "Each worker takes the next pages when it is free. Only this can shorten the work, and only by as much as there are idle cores.",
    parse: (pages) => inWorkers(workers, pages),
  },
];

export interface Measure {
  /** Ms from one frame to the next, from a little before the work until a little after. */
  gaps: number[];
  /** Frames drawn while the work was under way. */
  frames: number;
  ms: number;
  links?: number;
}

/** Frames that show the page at rest, either side of the work. */
const margin = 10;

/** Runs one method, and calls `show` on every frame. The last measure has `links`. */
export async function measure(method: Method, show: (measure: Measure) => void): Promise<void> {
  await method.parse(helping * workers.length); // Loading and warming up are no part of it.
  const now: Measure = { gaps: [], frames: 0, ms: 0 };
  let last = performance.now();
  const frame = async (): Promise<void> => {
    await new Promise(requestAnimationFrame);
    now.gaps.push(performance.now() - last);
    last = performance.now();
    show({ ...now });
  };

  for (let i = 0; i < margin; i++) await frame();
  const began = performance.now();
  let working = true;
  const work = method.parse(heavyPages).finally(() => {
    working = false;
    now.ms = performance.now() - began;
  });
  const count = async (): Promise<void> => {
    for (await frame(); working; await frame()) now.frames++;
  };
  const [links] = await Promise.all([work, count()]);
  for (let i = 0; i < margin; i++) await frame();
  show({ ...now, links });
}
