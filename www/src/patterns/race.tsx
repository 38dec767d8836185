// The race: patterns side by side on one site, and a closer look at one of them.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { href, useRoute } from "../app/route.js";
import type { Pattern } from "../gen/crawl.js";
import { Loaded } from "../ui/async.js";
import { type Race, useRace } from "./lab.js";
import { patterns } from "./lessons.js";
import { Requests } from "./requests.js";
import { change, readSetup, SetupControls } from "./setup.js";
import { Choice, GoSource, JavaScriptSource } from "./source.js";
import { Figures, Timeline, useCursor } from "./timeline.js";

const names = Object.keys(patterns) as Pattern[];

function Entries({ entered }: { entered: Pattern[] }): JSX.Element {
  const toggle = (name: Pattern): void => {
    change({ without: names.filter((each) => entered.includes(each) === (each === name)).join(",") });
  };
  return (
    <fieldset class="lab-choice lab-entries">
      <legend class="unseen">Patterns in the race</legend>
      {names.map((name) => (
        <label key={name}>
          <input type="checkbox" checked={entered.includes(name)} onChange={() => toggle(name)} />{" "}
          {patterns[name].title}
        </label>
      ))}
    </fieldset>
  );
}

function Study({ pattern, race, at }: { pattern: Pattern; race: Race; at: number }): JSX.Element {
  const { title, text, watch } = patterns[pattern];
  const lane = race.lanes.find(({ entrant }) => entrant.pattern === pattern)?.lane;
  // The code does not change as the cursor moves.
  const code = useMemo(
    () => (
      <div class="grid lab-code">
        <div class="stack">
          <h3>The Go that is running</h3>
          <GoSource entrant={{ pattern }} />
        </div>
        <div class="stack">
          <h3>The same spider in JavaScript</h3>
          <JavaScriptSource pattern={pattern} />
        </div>
      </div>
    ),
    [pattern],
  );
  return (
    <section id="lab-study" class="card stack" aria-label="How it works" tabIndex={-1}>
      <div class="row">
        <h2>How it works</h2>
        <Choice
          label="Pattern to study"
          param="study"
          value={pattern}
          options={names.map((name) => [name, patterns[name].title])}
        />
      </div>
      <div class="grid lab-code">
        <p>{text}</p>
        <p class="notice info">
          <b>Watch for:</b> {watch}
        </p>
      </div>
      {code}
      <h3>Its requests around the cursor</h3>
      {lane ? (
        <Requests lane={lane} urls={race.urls} at={at} />
      ) : (
        <p class="empty">Tick {title} above to see its requests.</p>
      )}
    </section>
  );
}

function Results({ race }: { race: Race }): JSX.Element {
  const { params } = useRoute();
  const [at = Number.POSITIVE_INFINITY, seek] = useCursor();
  const fit = params.has("fit");
  const runners = race.lanes.map(({ entrant: { pattern = "queue" }, lane }) => {
    const study = (): void => {
      change({ study: pattern });
      const section = document.getElementById("lab-study");
      section?.scrollIntoView();
      section?.focus({ preventScroll: true });
    };
    const gist = (
      <button type="button" class="lab-link" title="How it works" onClick={study}>
        {patterns[pattern].gist}
      </button>
    );
    return { name: patterns[pattern].title, gist, lane };
  });
  const end = Math.max(...runners.map(({ lane }) => lane.time));
  return (
    <>
      {runners.length === 0 ? (
        <p class="card empty">Tick a pattern to race it.</p>
      ) : (
        <>
          <Timeline
            runners={runners}
            urls={race.urls}
            at={at}
            onSeek={(to) => seek(to < end ? to : undefined)}
            fit={fit}
          >
            <label>
              <input type="checkbox" checked={fit} onChange={() => change({ fit: fit ? undefined : "1" })} /> Stretch
              each lane to fit
            </label>
          </Timeline>
          <Figures runners={runners} />
        </>
      )}
      <Study pattern={names.find((name) => name === params.get("study")) ?? "queue"} race={race} at={at} />
    </>
  );
}

export function RaceView(): JSX.Element {
  const { params } = useRoute();
  const setup = readSetup(params);
  const entered = names.filter((name) => !params.get("without")?.split(",").includes(name));
  const race = useRace(
    setup,
    entered.map((pattern) => ({ pattern })),
  );
  return (
    <>
      <section class="card stack" aria-label="Conditions">
        <SetupControls setup={setup} />
        <div class="row">
          <Entries entered={entered} />
          <span class="muted" role="status">
            {race.loading && race.value && "Racing…"}
          </span>
        </div>
        {setup.crawl && (
          <p class="muted">
            A replay, with the times that each page took in{" "}
            <a href={href(["patterns", "live", setup.crawl])}>the real crawl</a>. No request is sent. A real server may
            slow down under more load.
          </p>
        )}
      </section>
      <div class="stack lab-results" aria-busy={race.loading}>
        <Loaded of={race}>{(value) => <Results race={value} />}</Loaded>
      </div>
    </>
  );
}
