// The conditions of a race: where the address keeps them, and the controls that change them.
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { hrefWith, navigate, type Params } from "../app/route.js";
import type { Setup } from "../gen/race.js";
import { list } from "../spinneret.js";
import { useAsync } from "../ui/async.js";
import { count, moment } from "../ui/format.js";

export type Knobs = Omit<Setup, "crawl">;

interface Knob {
  label: string;
  initial: number;
  min: number;
  max: number;
  show(value: number): string;
  /** The values that the slider stops at, if not every whole number. */
  stops?: number[];
  /** A stored crawl brings its own. */
  generatedOnly?: boolean;
}

const ms = (value: number): string => `${value} ms`;
const pageStops = [1, 5, 10, 16, 24, 40, 60, 80, 120, 200, 300, 500, 1000, 2000, 5000, 10_000];

const knobs: Record<Exclude<keyof Knobs, "seed">, Knob> = {
  concurrency: { label: "Concurrency", initial: 4, min: 1, max: 64, show: String },
  depth: { label: "Depth", initial: 0, min: 0, max: 10, show: (value) => (value ? String(value) : "no limit") },
  failure: { label: "Failure rate", initial: 0, min: 0, max: 100, show: (value) => `${value}%` },
  pages: { label: "Pages", initial: 40, min: 1, max: 10_000, show: count, stops: pageStops, generatedOnly: true },
  latency: { label: "Latency", initial: 100, min: 1, max: 1000, show: ms, generatedOnly: true },
  jitter: { label: "Jitter", initial: 50, min: 0, max: 100, show: (value) => `±${value}%`, generatedOnly: true },
  parse: { label: "Parsing", initial: 10, min: 0, max: 500, show: ms, generatedOnly: true },
};

const maxSeed = 999_999;

/** Reads a setup from the address. Whatever is missing or out of range there gets the nearest sensible value. */
export function readSetup(params: URLSearchParams, preset: Partial<Knobs> = {}): Setup {
  const read = (name: keyof Knobs, initial: number, min: number, max: number): number => {
    const value = Number.parseInt(params.get(name) ?? "", 10);
    return Number.isNaN(value) ? (preset[name] ?? initial) : Math.max(min, Math.min(max, value));
  };
  const values = Object.entries(knobs).map(([name, knob]) => [
    name,
    read(name as keyof Knobs, knob.initial, knob.min, knob.max),
  ]);
  return { ...Object.fromEntries(values), seed: read("seed", 1, 0, maxSeed), crawl: params.get("crawl") ?? undefined };
}

export function change(params: Params): void {
  navigate(hrefWith(params), { replace: true });
}

function Slider({ name, knob, value }: { name: string; knob: Knob; value: number }): JSX.Element {
  const id = useId();
  const { stops } = knob;
  return (
    <div class="field lab-knob">
      <span>
        <label for={id}>{knob.label}</label> <b>{knob.show(value)}</b>
      </span>
      <input
        id={id}
        type="range"
        min={stops ? 0 : knob.min}
        max={stops ? stops.length - 1 : knob.max}
        value={stops ? stops.findIndex((stop) => stop >= value) : value}
        aria-valuetext={knob.show(value)}
        onInput={({ currentTarget: { valueAsNumber: at } }) => change({ [name]: String(stops?.[at] ?? at) })}
      />
    </div>
  );
}

export function SetupControls({ setup, without = [] }: { setup: Setup; without?: string[] }): JSX.Element {
  const crawls = useAsync(list, []).value?.filter(({ pages }) => pages > 0) ?? [];
  const shown = Object.entries(knobs).filter(
    ([name, knob]) => !without.includes(name) && !(setup.crawl && knob.generatedOnly),
  );
  return (
    <div class="lab-knobs">
      <label class="field lab-site">
        Site
        <select
          value={setup.crawl ?? ""}
          onChange={(event) => navigate(hrefWith({ crawl: event.currentTarget.value }))}
        >
          <option value="">Generated</option>
          {crawls.map(({ id, url, pages, created }) => (
            <option key={id} value={id}>
              {url} ({count(pages, "page")}, {moment(created)})
            </option>
          ))}
          {crawls.length === 0 && <option disabled>Crawl a site to replay it here</option>}
        </select>
      </label>
      {shown.map(([name, knob]) => (
        <Slider key={name} name={name} knob={knob} value={setup[name as keyof Knobs]} />
      ))}
      <label class="field">
        Seed
        <input
          type="number"
          min={0}
          max={maxSeed}
          value={setup.seed}
          onChange={(event) => change({ seed: event.currentTarget.value })}
        />
      </label>
    </div>
  );
}
