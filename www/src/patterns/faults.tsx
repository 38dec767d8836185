// Break it: a fault races its own fix.
import type { JSX } from "preact";
import { href, navigate, useRoute } from "../app/route.js";
import type { Fault, Finding, Lane } from "../gen/race.js";
import { Loaded } from "../ui/async.js";
import { count } from "../ui/format.js";
import { type Race, useRace } from "./lab.js";
import { faults } from "./lessons.js";
import { Requests } from "./requests.js";
import { readSetup, SetupControls } from "./setup.js";
import { GoSource } from "./source.js";
import { Figures, Timeline, useCursor } from "./timeline.js";
import { nameOf, pathOf, time } from "./trace.js";

const names = Object.keys(faults) as Fault[];

function some(items: string[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${count(items.length - most)} more` : "");
}

/** The circle of waiting: from the slots to the queue, and back. */
function Deadlock({ lane, urls, finding }: { lane: Lane; urls: string[]; finding: Finding }): JSX.Element {
  const holds = finding.holds ?? [];
  const name = (row: number): string => nameOf(lane, urls, row);
  const queued = holds.flatMap(({ waitsFor }) => waitsFor).filter((row) => !finding.marked.includes(row));
  return (
    <figure class="lab-circle" aria-label="Who waits for whom">
      <div>
        <h3>Holding every slot</h3>
        <ul>
          {holds.slice(0, 6).map(({ row, waitsFor }) => (
            <li key={row}>
              <b>{name(row)}</b> waits for {some(waitsFor.map(name), 3)}
            </li>
          ))}
          {holds.length > 6 && <li>and {holds.length - 6} more</li>}
        </ul>
      </div>
      <svg viewBox="0 0 160 110" role="img" aria-label="The slots wait for their links, and the links wait for a slot">
        <path d="M6 42Q80 4 152 42m-5-10 5 10-11 1M154 68Q80 106 8 68m5 10-5-10 11-1" />
        <text x="80" y="14">
          wait for their links
        </text>
        <text x="80" y="105">
          wait for a slot
        </text>
      </svg>
      <div>
        <h3>In the queue</h3>
        <p>{some(queued.map(name), 16)}</p>
      </div>
    </figure>
  );
}

function Outcome({ fault, race }: { fault: Fault; race: Race }): JSX.Element | null {
  const [at = Number.POSITIVE_INFINITY, seek] = useCursor();
  const [broken, fixed] = race.lanes.map(({ lane }) => lane);
  const finding = broken?.finding;
  if (!broken || !fixed || !finding) return null;
  const runners = [
    { name: "Broken", gist: faults[fault].title, lane: broken },
    { name: "Fixed", lane: fixed },
  ];
  return (
    <>
      <div class={`notice row lab-finding ${finding.struck ? "bad" : "warn"}`}>
        <p class="grow" role="status">
          {finding.text}
          {finding.lost &&
            ` Never fetched: ${some(
              finding.lost.map((page) => pathOf(race.urls[page])),
              8,
            )}.`}
        </p>
        {finding.struck && (
          <button type="button" onClick={() => seek(finding.at)}>
            Go to the fault at {time(finding.at)}
          </button>
        )}
      </div>
      {finding.holds && <Deadlock lane={broken} urls={race.urls} finding={finding} />}
      <Timeline runners={runners} urls={race.urls} at={at} onSeek={seek} />
      <div class="grid lab-code">
        {[false, true].map((isFix) => (
          <section key={isFix} class="card stack">
            <h2>{isFix ? "The fix" : "The bug"}</h2>
            <p class="lab-lesson">{isFix ? faults[fault].fix : faults[fault].text}</p>
            <GoSource entrant={{ fault, fixed: isFix }} />
            <Requests lane={isFix ? fixed : broken} urls={race.urls} at={Number.isFinite(at) ? at : finding.at} />
          </section>
        ))}
      </div>
      <Figures runners={runners} />
    </>
  );
}

function Broken({ fault }: { fault: Fault }): JSX.Element {
  const { preset, without } = faults[fault];
  const setup = readSetup(useRoute().params, preset);
  const race = useRace(setup, [{ fault }, { fault, fixed: true }]);
  return (
    <>
      <section class="card" aria-label="Conditions">
        <SetupControls setup={setup} without={without} />
      </section>
      <div class="stack lab-results" aria-busy={race.loading}>
        <Loaded of={race}>{(value) => <Outcome fault={fault} race={value} />}</Loaded>
      </div>
    </>
  );
}

export function FaultsView(): JSX.Element {
  const { path } = useRoute();
  const fault = names.find((name) => name === path[2]);
  return (
    <>
      <div class="grid lab-switches">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="switch"
            aria-checked={name === fault}
            onClick={() => navigate(href(["patterns", "break", ...(name === fault ? [] : [name])]))}
          >
            <i />
            <span>
              {faults[name].title}
              <small class="muted">{faults[name].symptom}</small>
            </span>
          </button>
        ))}
      </div>
      {fault ? (
        <Broken key={fault} fault={fault} />
      ) : (
        <p class="card empty">
          Switch a bug on, and it races its own fix. The bugs are real code, but only the simulation runs them.
        </p>
      )}
    </>
  );
}
