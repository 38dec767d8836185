import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

export interface Async<T> {
  /** The latest answer. It stays while a newer one loads, so that live views do not flicker. */
  value?: T;
  error?: Error;
  loading: boolean;
}

export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** Runs `load` whenever `inputs` change, aborting the run before. */
export function useAsync<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Async<T> {
  // An answer names its run, so that it is out of date from the first drawing with new inputs.
  const run = useMemo(() => ({}), inputs);
  const [answer, setAnswer] = useState<{ run?: object; value?: T; error?: Error }>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    load(signal).then(
      (value) => signal.aborted || setAnswer({ run, value }),
      (thrown: unknown) => signal.aborted || setAnswer({ run, error: toError(thrown) }),
    );
    return () => controller.abort();
  }, [run]);
  const { value, error } = answer;
  const loading = answer.run !== run;
  return useMemo(() => (loading ? { value, loading } : { value, error, loading }), [answer, run]);
}

export function Failure({ error }: { error?: Error }): JSX.Element | null {
  return error ? (
    <p class="notice bad" role="alert">
      {error.message}
    </p>
  ) : null;
}

/** Draws the loading and error states of `of`, and otherwise hands its value to `children`. */
export function Loaded<T>({ of, children }: { of: Async<T>; children: (value: T) => ComponentChildren }): JSX.Element {
  if (of.error) return <Failure error={of.error} />;
  if (of.value !== undefined) return <>{children(of.value)}</>;
  return (
    <p class="empty" role="status">
      <span class="spinner" /> Loading…
    </p>
  );
}
