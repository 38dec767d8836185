import type { JSX } from "preact";
import type { Cause, Crawl, Options, Summary } from "../spinneret.js";
import { count } from "../ui/format.js";
import type { Action } from "./actions.js";

const ownSite: [string, Options] = ["It’s my site: ignore robots rules", { robots: false }];

/** What the user can do about a notice: a button's words, and the options to resume with. */
const remedies: Partial<Record<Cause, [string, Options]>> = {
  robots: ownSite,
  "robots-unavailable": ownSite,
  nofollow: ownSite,
  trap: ["Crawl them anyway", { skipTraps: false }],
  "depth-limit": ["Lift the depth limit", { depth: Number.POSITIVE_INFINITY }],
};

const mild: Cause[] = ["depth-limit", "risky", "robots-unseen"];

interface Props {
  crawl: Crawl;
  summary: Summary;
  run(action: Action): void;
  /** The address of the start form, with this crawl's settings and another URL. */
  formFor(url: string): string;
}

export function Notices({ crawl, summary, run, formFor }: Props): JSX.Element {
  return (
    <div class="stack crawl-notices" role="status">
      {summary.notices?.map(({ cause, text, url }) => {
        const [words, changes] = remedies[cause] ?? [];
        return (
          <div key={text} class={`notice row ${mild.includes(cause) ? "info" : "warn"}`}>
            <p class="grow">{text}</p>
            {words && (
              <button type="button" onClick={() => run((options) => crawl.resume({ ...options, ...changes }))}>
                {words}
              </button>
            )}
            {url && (
              <a class="button" href={formFor(url)}>
                Start from the new URL
              </a>
            )}
          </div>
        );
      })}
      {summary.outside > 0 && (
        <div class="notice row info" aria-live="off">
          <p class="grow">
            {count(summary.outside, "external link")} {summary.outside === 1 ? "has" : "have"} not been checked.
          </p>
          <button type="button" onClick={() => run((options) => crawl.checkExternal(options))}>
            Check
          </button>
        </div>
      )}
    </div>
  );
}
