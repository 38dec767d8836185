// What a run of the lab records. The state at step i is the jobs with `from <= i < to`, and the lines with `step <= i`.
import type { Host, Phase, Place } from "../gen/loop.js";

export interface LoopOptions {
  model: Host;
  /** Run the code as an ES module. By default it is one only if it needs to be, for `import` or a top-level `await`. */
  module?: boolean;
  /** When the browser's button is clicked, in ms on the virtual clock. */
  clicks?: number[];
  /** The races (see `Step.race`) that should go the other way. */
  flips?: number[];
  signal?: AbortSignal;
}

export interface Step {
  /** `task` starts a callback from the loop, and `loop` is any other step of the loop itself. */
  kind: "task" | "microtask" | "tick" | "loop" | "line" | "call" | "return" | "pause" | "error" | "end";
  /** Why this happens now, in one sentence. */
  why: string;
  line?: number;
  /** The virtual clock, in ms. */
  time: number;
  phase: Phase;
  /** Set where a real host could go either way. Races are numbered from 1. */
  race?: number;
}

/** The stay of one job in one queue, or of one function on the stack. */
export interface Job {
  place: Place;
  label: string;
  line?: number;
  note?: string;
  /** A place is ordered by rank, and then as its jobs are in `Trace.jobs`. */
  rank?: number;
  from: number;
  /** Absent if it never left. */
  to?: number;
}

export interface ConsoleLine {
  text: string;
  /** `uncaught` is the host's own report of an error, and is not part of `Trace.output`. */
  level: "log" | "warn" | "error" | "uncaught";
  step: number;
}

export interface Ending {
  end: "done" | "error" | "budget";
  error?: string;
  /** The line that the error came from. */
  line?: number;
}

export interface Trace extends Ending {
  /** What the program printed, one entry for each call to the console. */
  output: string[];
  /** Empty after a syntax error. */
  steps: Step[];
  jobs: Job[];
  console: ConsoleLine[];
  /** The program ran on after the trace was full, so steps are missing. Its output is complete. */
  truncated: boolean;
}

/** What the page asks of the sandbox. */
export interface Order extends Omit<LoopOptions, "signal"> {
  code: string;
}

/** What the sandbox sends back, piece by piece, so that the trace so far outlives a program that hangs. */
export interface Batch {
  steps: Step[];
  jobs: Job[];
  /** Pairs of a job's index and its `to`. */
  departures: number[];
  /** Lines by index. A line is sent again if it changes. */
  lines: [number, ConsoleLine][];
  truncated?: boolean;
  /** Why the program was stopped, sent at once in case it hangs while it is torn down. */
  stopped?: Ending;
  ending?: Ending;
}

export const limits = {
  sourceLength: 200_000,
  steps: 100_000,
  /** More steps for the jobs after the one that filled the trace, to show what a long computation held up. */
  laterSteps: 5000,
  outputLines: 100_000,
  outputLength: 8_000_000,
  /** Real ms after which the program stops at its next statement. */
  time: 1200,
  /** Real ms after which its worker is ended from outside. */
  hardTime: 1400,
};
