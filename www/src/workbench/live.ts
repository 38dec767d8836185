import { useEffect, useRef, useState } from "preact/hooks";
import type { Summary } from "../spinneret.js";
import { type Async, useAsync } from "../ui/async.js";

/** Bounds, in ms, on the rest between two answers about a running crawl. */
const shortestRest = 500;
const longestRest = 10_000;

/**
 * Like `useAsync`, but it asks again as the crawl grows. It rests ten times as long as the last answer took, so that
 * watching a crawl takes about a tenth of one core from it at most.
 */
export function useLive<T>(summary: Summary, load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Async<T> {
  const [round, setRound] = useState(0);
  const last = useRef({ batches: summary.batches, took: 0 });
  const answer = useAsync(
    async (signal) => {
      const began = performance.now();
      last.current.batches = summary.batches;
      const value = await load(signal);
      last.current.took = performance.now() - began;
      return value;
    },
    [...inputs, round],
  );
  const due = !answer.loading && last.current.batches !== summary.batches;
  const running = summary.state === "running";
  useEffect(() => {
    if (!due) return;
    // A young crawl's first answer is slow only because the worker had to load.
    const rest = Math.max(Math.min(last.current.took * 10, summary.elapsed / 2, longestRest), shortestRest);
    const timer = setTimeout(() => setRound((n) => n + 1), running ? rest : 0);
    return () => clearTimeout(timer);
  }, [due, running, round]);
  return answer;
}

/** Follows `value` once it has stopped changing, as when typing pauses. */
export function useSettled<T>(value: T, ms = 200): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
