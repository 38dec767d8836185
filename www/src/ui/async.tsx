import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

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
  const [state, setState] = useState<Async<T>>({ loading: true });
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    setState((last) => ({ value: last.value, loading: true }));
    load(signal).then(
      (value) => signal.aborted || setState({ value, loading: false }),
      (thrown: unknown) => signal.aborted || setState({ error: toError(thrown), loading: false }),
    );
    return () => controller.abort();
  }, inputs);
  return state;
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
