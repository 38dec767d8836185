// Reading a lane for drawing. Times are in microseconds, and -1 is never.
import type { Lane, Visits } from "../gen/race.js";
import { duration } from "../ui/format.js";

export const stages = [
  { name: "Waiting", from: "found", to: "sent" },
  { name: "Fetching", from: "sent", to: "received" },
  { name: "Parsing", from: "received", to: "parsed" },
  { name: "Storing", from: "parsed", to: "stored" },
] as const;

export type Stage = (typeof stages)[number];
type Column = Exclude<keyof Visits, "failed" | "duplicate">;

export function cell(lane: Lane, column: Column, row: number): number {
  return lane.visits[column][row] ?? -1;
}

/** When a row was in a stage, if ever. One that was still in it when the lane ended stays until `end`. */
export function spanOf(lane: Lane, row: number, stage: Stage, end: number): [from: number, to: number] | undefined {
  const from = cell(lane, stage.from, row);
  const to = cell(lane, stage.to, row);
  if (from < 0 || (to < 0 && stage.name === "Storing")) return undefined; // An attempt that is retried stores nothing.
  return [from, to < 0 ? end : to];
}

export function time(microseconds: number): string {
  const ms = microseconds / 1000;
  return ms >= 1000 && ms < 10_000 ? `${(ms / 1000).toFixed(2)} s` : duration(ms);
}

export function pathOf(url = ""): string {
  return url.replace(/^\w+:\/\/[^/]*/, "");
}

export function nameOf(lane: Lane, urls: string[], row: number): string {
  return pathOf(urls[cell(lane, "page", row)]);
}

export interface Moment {
  /** Rows, the next to go first. */
  queued: number[];
  /** The row in each slot. */
  slots: (number | undefined)[];
  sent: number;
  flying: number;
  parsing: number;
  done: number;
}

export function momentOf(lane: Lane, at: number): Moment {
  const { found, taken, sent, received, parsed, freed, slot } = lane.visits;
  const now: Moment = { queued: [], slots: Array(lane.slots).fill(undefined), sent: 0, flying: 0, parsing: 0, done: 0 };
  const passed = (times: number[], row: number): boolean => (times[row] ?? -1) >= 0 && (times[row] ?? 0) <= at;
  for (let row = 0; row < found.length; row++) {
    if (!passed(found, row)) continue;
    if (!passed(taken, row)) now.queued.push(row);
    else if (!passed(freed, row)) now.slots[slot[row] ?? 0] = row;
    if (!passed(sent, row)) continue;
    now.sent++;
    if (passed(parsed, row)) now.done++;
    else if (passed(received, row)) now.parsing++;
    else now.flying++;
  }
  return now;
}

/** The nearest moment, before or after `at`, at which anything happens in any of the lanes. */
export function nextEvent(lanes: Lane[], at: number, direction: -1 | 1): number {
  let nearest = direction > 0 ? Math.max(...lanes.map((lane) => lane.time)) : 0;
  for (const times of lanes.flatMap(({ visits }) => [visits.sent, visits.received, visits.parsed])) {
    for (const t of times) {
      if ((t - at) * direction > 0 && (nearest - t) * direction > 0) nearest = t;
    }
  }
  return nearest;
}
