// Lanes on one clock, with the player that moves it and the table of their figures.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { currentRoute, useRoute } from "../app/route.js";
import type { Lane } from "../gen/race.js";
import { count } from "../ui/format.js";
import { Player } from "../ui/player.js";
import { change } from "./setup.js";
import { Slots } from "./slots.js";
import { momentOf, nextEvent, time } from "./trace.js";
import { Legend, Waterfall } from "./waterfall.js";

export interface Runner {
  name: string;
  gist?: ComponentChildren;
  /** The lane is only what has happened so far. */
  unfinished?: boolean;
  lane: Lane;
}

/** The moment on show, which the address keeps once it has come to rest. Undefined is wherever the view opens. */
export function useCursor(): [at: number | undefined, seek: (at: number | undefined) => void] {
  const kept = useRoute().params.get("at");
  const [at, setAt] = useState<number>();
  const timer = useRef(0);
  useEffect(() => setAt(/^\d+$/.test(kept ?? "") ? Number(kept) : undefined), [kept]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const seek = (to: number | undefined): void => {
    setAt(to);
    const view = String(currentRoute().path);
    clearTimeout(timer.current);
    // Browsers ration changes to the address, so not on every frame.
    timer.current = setTimeout(() => view === String(currentRoute().path) && change({ at: to?.toString() }), 400);
  };
  return [at, seek];
}

function Standing({ runner: { lane, unfinished }, at }: { runner: Runner; at: number }): JSX.Element {
  if (at < lane.time) return <span class="badge">Running</span>;
  if (unfinished) return <span class="badge">{time(lane.time)} so far</span>;
  if (lane.end === "stuck") return <span class="badge bad">Stuck for ever</span>;
  if (lane.finding?.lost) return <span class="badge bad">Lost {count(lane.finding.lost.length, "page")}</span>;
  if (lane.end === "runaway") return <span class="badge bad">Never ends</span>;
  return <span class="badge good">{time(lane.time)}</span>;
}

interface Props {
  runners: Runner[];
  urls: string[];
  at: number;
  onSeek(at: number): void;
  /** Gives each lane a time axis of its own. */
  fit?: boolean;
  /** More controls, beside the legend. */
  children?: ComponentChildren;
}

export function Timeline({ runners, urls, at: wanted, onSeek, fit, children }: Props): JSX.Element {
  const lanes = runners.map(({ lane }) => lane);
  const times = lanes.map((lane) => lane.time);
  const end = Math.max(...times);
  const at = Math.min(wanted, end);
  const top = Math.max(1, ...lanes.map((lane) => lane.peak));
  return (
    <>
      <div class="card lab-transport">
        <Player
          label="Time"
          value={at}
          max={end}
          text={`${time(at)} of ${time(end)}`}
          rate={Math.min(...times) / 3 + end / 30}
          step={(direction) => nextEvent(lanes, at, direction)}
          onChange={onSeek}
        />
      </div>
      <section class={`card lab-timeline ${runners.length <= 2 ? "lab-tall" : ""}`} aria-label="Timeline">
        <div class="row">
          <Legend />
          {children}
        </div>
        {runners.map((runner) => {
          const { name, gist, lane } = runner;
          const now = momentOf(lane, at);
          const axis = { from: lane.flight.at[0] ?? 0, to: fit ? lane.time : end };
          return (
            <div key={name} class="lab-lane">
              <div class="lab-about">
                <div class="row">
                  <h2>{name}</h2>
                  <Standing runner={runner} at={at} />
                </div>
                {gist && <p class="muted">{gist}</p>}
                <p>
                  {now.flying} fetching · {count(now.parsing)} parsing · {count(now.done)} done
                </p>
              </div>
              <Waterfall name={name} lane={lane} axis={axis} top={top} at={at} onSeek={onSeek} />
              <Slots lane={lane} urls={urls} at={at} now={now} />
            </div>
          );
        })}
      </section>
    </>
  );
}

export function Figures({ runners }: { runners: Runner[] }): JSX.Element {
  const columns = ["Time", "Peak concurrency", "Pages", "Requests", "Duplicates", "Failed"];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="card scroll" aria-label="Results" tabIndex={0}>
      <table class="lab-figures">
        <thead>
          <tr>
            <th scope="col">Spider</th>
            {columns.map((column) => (
              <th key={column} scope="col" class="number">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runners.map(({ name, lane }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="number">
                {lane.end === "finished" ? <data value={lane.time / 1000}>{time(lane.time)}</data> : "never"}
              </td>
              {[lane.peak, lane.pages, lane.requests, lane.duplicates, lane.failures].map((figure, i) => (
                <td key={i} class="number">
                  {count(figure)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
