import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Progress } from "../gen/workbench.js";
import type { Hit, Summary } from "../spinneret.js";
import { Loaded } from "../ui/async.js";
import { count } from "../ui/format.js";
import { useLive, useSettled } from "./live.js";
import { Pager, shortURL, windowFrom } from "./parts.js";
import { amend, pageHref } from "./place.js";
import type { TabProps } from "./workbench.js";

function HitEntry({ summary, hit }: { summary: Summary; hit: Hit }): JSX.Element {
  return (
    <li class="wb-problem">
      <h2>
        <a href={pageHref(summary, hit.url)}>{hit.title || shortURL(summary, hit.url)}</a>
      </h2>
      <p class="muted">
        {shortURL(summary, hit.url)} · {count(hit.count, "time")}
      </p>
      <p>{hit.snippet.map(({ text, match }, i) => (match ? <mark key={i}>{text}</mark> : text))}</p>
    </li>
  );
}

function Found({ crawl, summary, params, text }: TabProps & { text: string }): JSX.Element {
  const window = windowFrom(params, 20);
  const [progress, onProgress] = useState<Progress>();
  const hits = useLive(summary, (signal) => crawl.search(text, window, { signal, onProgress }), [text, window.offset]);
  if (hits.loading && !hits.value && progress) {
    return (
      <p class="empty">
        Reading {count(progress.total, "page")} for the first search…{" "}
        <progress aria-label="Pages read" value={progress.done} max={progress.total} />
      </p>
    );
  }
  return (
    <Loaded of={hits}>
      {({ total, searched, rows }) => (
        <>
          <p role="status">
            Found in {count(total)} of {count(searched, "page")}.
          </p>
          {total > 0 && (
            <div class="card wb-flush">
              <ol class="wb-list">
                {rows.map((hit) => (
                  <HitEntry key={hit.url} summary={summary} hit={hit} />
                ))}
              </ol>
              <Pager of="matches" total={total} window={window} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

export function SearchTab(props: TabProps): JSX.Element {
  const typed = props.params.get("text") ?? "";
  const text = useSettled(typed);
  return (
    <div class="stack wb-narrow">
      <search class="field">
        <label for="wb-search">Search the text of the stored pages</label>
        <input
          id="wb-search"
          type="search"
          value={typed}
          onInput={(event) => amend({ text: event.currentTarget.value, from: undefined })}
        />
      </search>
      {/[^\s"“”]/.test(text) ? (
        <Found {...props} text={text} />
      ) : (
        <p class="muted">A page must have every word, in any case. Put a phrase in double quotes.</p>
      )}
    </div>
  );
}
