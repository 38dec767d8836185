// The queue and the slots at one moment.
import type { JSX } from "preact";
import type { Lane } from "../gen/race.js";
import { count } from "../ui/format.js";
import { cell, type Moment, nameOf } from "./trace.js";
import { share } from "./waterfall.js";

const queueShown = 6;
/** More slots than this are drawn too small for a name. */
const namedSlots = 12;

interface Props {
  lane: Lane;
  urls: string[];
  at: number;
  now: Moment;
}

function Slot({ lane, urls, at, row }: Omit<Props, "now"> & { row: number }): JSX.Element {
  const [from, to] = [cell(lane, "sent", row), cell(lane, "received", row)];
  const progress = from < 0 ? 0 : share({ from, to: to < 0 ? lane.time : to }, at);
  const held = lane.end === "stuck" && cell(lane, "freed", row) < 0 && at >= cell(lane, "parsed", row);
  const name = nameOf(lane, urls, row);
  return (
    <span class={`lab-chip ${held ? "lab-held" : ""}`} style={{ "--progress": `${progress * 100}%` }} title={name}>
      {held && "✕ "}
      {name}
    </span>
  );
}

export function Slots({ lane, urls, at, now }: Props): JSX.Element {
  const taken = now.slots.filter((row) => row !== undefined).length;
  return (
    <div class="lab-machine">
      <span class="muted">Queue {count(now.queued.length)}</span>
      <div class="lab-queue" aria-hidden="true">
        {now.queued.slice(0, queueShown).map((row, place) => (
          <span key={row} class="lab-chip" style={{ "--place": place }} title={nameOf(lane, urls, row)}>
            {nameOf(lane, urls, row)}
          </span>
        ))}
      </div>
      <span class="muted">Slots {taken}</span>
      <div class={`lab-slots ${lane.slots > namedSlots ? "lab-many" : ""}`} aria-hidden="true">
        {now.slots.map((row, slot) => (
          <span key={slot} class="lab-slot">
            {row !== undefined && <Slot key={row} lane={lane} urls={urls} at={at} row={row} />}
          </span>
        ))}
      </div>
    </div>
  );
}
