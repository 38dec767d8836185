import type { JSX, TargetedEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ImportOptions } from "../api/export.js";
import { Failure, toError } from "../ui/async.js";

/** Long work that the user starts, watches and may cancel. */
export interface Task {
  running: boolean;
  /** From 0 to 1, once it is known. */
  fraction?: number;
  outcome?: string;
  error?: Error;
}

/** Resolves with a few words on how it went. */
type Work = (options: Required<ImportOptions>) => Promise<string>;

/** The tasks under way, by key. One goes on when its screen is left, and is found again on return. */
const live = new Map<string, { task: Task; cancel(): void; watchers: Set<(task: Task) => void> }>();

function warnOfLeaving(event: Event): void {
  event.preventDefault();
}

async function begin(key: string, work: Work, watcher: (task: Task) => void): Promise<void> {
  if (live.has(key)) return;
  const controller = new AbortController();
  const entry = { task: { running: true }, cancel: (): void => controller.abort(), watchers: new Set([watcher]) };
  const show = (task: Task): void => {
    entry.task = task;
    for (const watch of entry.watchers) watch(task);
  };
  live.set(key, entry);
  addEventListener("beforeunload", warnOfLeaving);
  show(entry.task);
  const { signal } = controller;
  const end = await work({ signal, onProgress: (p) => show({ running: true, fraction: p.done / p.total }) }).then(
    (outcome) => ({ outcome }),
    (thrown: unknown) => (signal.aborted ? { outcome: "Cancelled." } : { error: toError(thrown) }),
  );
  live.delete(key);
  if (live.size === 0) removeEventListener("beforeunload", warnOfLeaving);
  show({ running: false, ...end });
}

export function useTask(key: string): { task: Task; start(work: Work): void; cancel(): void } {
  const [task, setTask] = useState<Task>({ running: false });
  const shown = useRef(key);
  useEffect(() => {
    const entry = live.get(key);
    if (entry || shown.current !== key) setTask(entry?.task ?? { running: false });
    shown.current = key;
    entry?.watchers.add(setTask);
    return () => live.get(key)?.watchers.delete(setTask);
  }, [key]);
  return { task, start: (work) => void begin(key, work, setTask), cancel: () => live.get(key)?.cancel() };
}

/** What goes beside a task's button: its progress, and then how it ended. */
export function TaskStatus({ task, cancel, verb }: { task: Task; cancel(): void; verb: string }): JSX.Element {
  const stop = ({ currentTarget }: TargetedEvent<HTMLElement>): void => {
    // This button is about to go, so the focus returns to the one that started the task.
    currentTarget.closest(".export-action")?.querySelector("button")?.focus();
    cancel();
  };
  return (
    <>
      {task.running && (
        <span class="export-progress">
          <progress aria-label={verb} value={task.fraction} />
          <button type="button" onClick={stop}>
            Cancel {verb.toLowerCase()}
          </button>
        </span>
      )}
      <span class="export-outcome muted" role="status">
        {task.outcome}
      </span>
      <Failure error={task.error} />
    </>
  );
}
