// A close-up of a lane: the requests around one moment, by name.
import type { JSX } from "preact";
import type { Lane } from "../gen/race.js";
import { cell, momentOf, nameOf, spanOf, stages, time } from "./trace.js";
import { type Axis, share, Ticks } from "./waterfall.js";

/** Rows are shown a screenful at a time, so that they hold still while the cursor crosses them. */
const screenful = 16;

interface Props {
  lane: Lane;
  urls: string[];
  at: number;
}

function remark(lane: Lane, row: number): string | undefined {
  if (lane.visits.duplicate[row]) return "duplicate";
  if (lane.finding?.marked.includes(row)) return lane.end === "stuck" ? "keeps slot" : "too deep";
  if (lane.visits.failed[row]) return "failed";
  return cell(lane, "sent", row) < 0 ? "never sent" : undefined;
}

function Bars({ lane, row, axis }: { lane: Lane; row: number; axis: Axis }): JSX.Element {
  const spans = stages.flatMap((stage) => {
    const span = spanOf(lane, row, stage, axis.to);
    return span ? [{ name: stage.name, from: span[0], to: span[1] }] : [];
  });
  const words = spans.map(({ name, from, to }) => `${name} ${time(to - from)}`).join(", ");
  return (
    <div class="lab-track" role="img" aria-label={words} title={words}>
      {spans.map(({ name, from, to }) => (
        <i
          key={name}
          class={`lab-stage lab-${name === "Fetching" && lane.visits.failed[row] ? "failed" : name.toLowerCase()}`}
          style={{ left: `${share(axis, from) * 100}%`, right: `${(1 - share(axis, to)) * 100}%` }}
        />
      ))}
    </div>
  );
}

export function Requests({ lane, urls, at }: Props): JSX.Element {
  const total = lane.visits.page.length;
  const latest = Math.max(momentOf(lane, at).sent - 1, 0);
  const first = Math.max(Math.min(latest - (latest % screenful), total - screenful), 0);
  const rows = Array.from({ length: Math.min(screenful, total) }, (_, i) => first + i);
  const ends = rows.map((row) => Math.max(cell(lane, "stored", row), cell(lane, "parsed", row)));
  const [began, ended] = [cell(lane, "sent", first), ends.includes(-1) ? lane.time : Math.max(...ends)];
  const axis = { from: Math.max(began - (ended - began) / 8, 0), to: ended };
  return (
    <div class="lab-requests">
      <ol start={first + 1}>
        {rows.map((row) => (
          <li key={row}>
            <span class="lab-url" title={urls[cell(lane, "page", row)]}>
              <span class="tail">
                <bdi dir="ltr">{nameOf(lane, urls, row)}</bdi>
              </span>
              {remark(lane, row) && <span class="badge bad">{remark(lane, row)}</span>}
            </span>
            <Bars lane={lane} row={row} axis={axis} />
          </li>
        ))}
      </ol>
      <div class="lab-overlay">
        <div class="lab-future" style={{ left: `${share(axis, at) * 100}%` }} />
      </div>
      <Ticks axis={axis} />
    </div>
  );
}
