// What the lab says about each pattern and each fault.
import type { Pattern } from "../gen/crawl.js";
import type { Fault } from "../gen/race.js";
import type { Knobs } from "./setup.js";

export interface PatternLesson {
  title: string;
  gist: string;
  text: string;
  /** What to look for in the race. */
  watch: string;
}

export const patterns: Record<Pattern, PatternLesson> = {
  sequential: {
    title: "Sequential",
    gist: "One link at a time, depth first",
    text: "Each visit starts when the one before has finished, and a page's links are followed to the bottom before its siblings get a turn. Nothing overlaps, so nothing can race, and the crawl takes the sum of all its waits.",
    watch: "A single staircase, whatever the concurrency. The network is idle while a page is parsed.",
  },
  parallel: {
    title: "Parallel",
    gist: "Every link at once",
    text: "A link starts the moment that it is found, and a count of unfinished visits says when the last has ended. The crawl takes about as long as its slowest chain of links, but the site decides how many requests are in flight, and you do not.",
    watch:
      "Waves, one for each level of the site. Add pages, and the peak meets the spider's ceiling of 64 for one host.",
  },
  limited: {
    title: "Limited",
    gist: "At most n links of each page",
    text: "Each page runs at most n of its links at once. That looks like a limit, but every one of those links applies it afresh to links of its own, so the total can reach n, then n², then n³.",
    watch:
      "The peak in the table, against the concurrency that you set. At concurrency 1 this is the sequential spider.",
  },
  queue: {
    title: "Queue",
    gist: "One global TaskQueue",
    text: "Every URL joins one queue with n slots, so the limit holds however the site branches. A slot covers the download alone, and no page waits for its links: it pushes them and ends. This is the pattern that Spinneret uses by default.",
    watch: "Requests in flight rise to n and stay there. The queue soaks up each burst of links.",
  },
  csp: {
    title: "CSP",
    gist: "A fixed pool and channels",
    text: "Communicating sequential processes: n fetchers and n parsers are plain loops that pass work along channels. There is no counter of slots, since the size of the pool is the limit. A full channel blocks its sender, so a slow stage slows the stages before it.",
    watch:
      "It keeps pace with the queue until parsing is slower than the network. Make parsing slow, and back-pressure holds the fetchers back.",
  },
  actor: {
    title: "Actors",
    gist: "Mailboxes, and a supervisor",
    text: "The frontier, each fetcher, each parser and the store keep their own state, and handle one message at a time. Sending never blocks, so a fetcher asks for work when it is idle. An actor that crashes is restarted by the supervisor, and its page is tried again.",
    watch:
      "Make parsing slow. Mailboxes have no bound, so the fetchers run ahead and pages pile up at the parsers, where CSP would have waited.",
  },
};

export interface FaultLesson {
  title: string;
  symptom: string;
  text: string;
  fix: string;
  /** Conditions under which it strikes. */
  preset: Partial<Knobs>;
  /** Knobs that play no part. */
  without: (keyof Knobs)[];
}

export const faults: Record<Fault, FaultLesson> = {
  "no-seen-set": {
    title: "No seen-set",
    symptom: "Duplicate downloads",
    text: "A site is a graph, and not a tree: many pages link to the same page, and most link home. A spider with no memory follows every one of those links.",
    fix: "Keep a set of URLs, and add to it when a link is queued, before anything is awaited.",
    preset: { pages: 24 },
    without: ["depth", "failure"],
  },
  "held-slot": {
    title: "Slot held while waiting",
    symptom: "Deadlock",
    text: "Recursion makes it natural for a page to wait for its links. Inside a queue it waits while holding a slot, and its links need slots of their own.",
    fix: "Give the slot back before waiting. Never hold a limited resource while you wait for work that needs the same one.",
    preset: { pages: 40 },
    without: [],
  },
  "leaked-slot": {
    title: "Slot not freed on error",
    symptom: "Stall",
    text: "The error path returns early and forgets to call back. Nothing crashes and nothing is logged. The queue just has one slot fewer from then on.",
    fix: "Free the slot in one place that every path goes through: defer in Go, finally in JavaScript.",
    preset: { pages: 40, failure: 20 },
    without: [],
  },
  "first-path": {
    title: "First path wins",
    symptom: "Lost pages",
    text: "With a depth limit, it matters how a page is reached. Answers come in any order, so a long path of fast pages can beat a short path through a slow one, and the seen-set then ignores the short one.",
    fix: "Keep each page's best depth. When it improves, pass that on through the links that are already known.",
    preset: { pages: 80, depth: 3, jitter: 100, concurrency: 16, seed: 8 },
    without: ["failure"],
  },
};
