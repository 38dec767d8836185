import type { JSX } from "preact";
import type { State, Summary } from "../spinneret.js";

const states: Record<State, [tone: string, words: string]> = {
  running: ["info", "Running"],
  paused: ["warn", "Paused"],
  done: ["good", "Done"],
  limit: ["warn", "At its limit"],
  cancelled: ["muted", "Cancelled"],
  failed: ["bad", "Failed"],
};

export function StateBadge({ state }: { state: State }): JSX.Element {
  const [tone, words] = states[state];
  return <span class={`badge ${tone}`}>{words}</span>;
}

export function canResume({ state, queued }: Summary): boolean {
  return state !== "running" && (queued > 0 || state === "paused");
}

export function titleOf({ url, starts }: Summary): string {
  return starts > 1 ? `${url} and ${starts - 1} more` : url;
}
