import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href, navigate } from "../app/route.js";
import { ImportButton } from "../export/import.js";
import { list, remove, type Summary } from "../spinneret.js";
import { Failure, Loaded, toError, useAsync } from "../ui/async.js";
import { bytes, count, moment } from "../ui/format.js";
import { requestResume } from "./actions.js";
import { canResume, StateBadge, titleOf } from "./state.js";

function Row({ summary, onDelete }: { summary: Summary; onDelete(): void }): JSX.Element {
  const [sure, setSure] = useState(false);
  const { id, verdicts } = summary;
  return (
    <li class="row">
      <div class="grow crawl-name">
        <a href={href(["crawl", id])}>{titleOf(summary)}</a>
        <p class="muted">
          {count(summary.pages, "page")}
          {verdicts.broken ? ` · ${count(verdicts.broken)} broken` : ""} · {bytes(summary.size)} ·{" "}
          {moment(summary.created)}
        </p>
      </div>
      <StateBadge state={summary.state} />
      {canResume(summary) && !sure && (
        <button type="button" onClick={() => requestResume(id)}>
          Resume
        </button>
      )}
      <button type="button" onClick={() => setSure(!sure)}>
        {sure ? "Keep" : "Delete"}
      </button>
      {sure && (
        <button type="button" class="crawl-danger" onClick={onDelete}>
          Delete for good
        </button>
      )}
    </li>
  );
}

export function StoredCrawls(): JSX.Element {
  const [version, setVersion] = useState(0);
  const [error, setError] = useState<Error>();
  const crawls = useAsync(list, [version]);
  const reload = (): void => setVersion((n) => n + 1);

  useEffect(() => {
    const timer = crawls.value?.some(({ state }) => state === "running") ? setTimeout(reload, 1000) : undefined;
    addEventListener("focus", reload);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", reload);
    };
  }, [crawls.value]);

  function onDelete(id: string): void {
    setError(undefined);
    remove(id).then(reload, (thrown: unknown) => setError(toError(thrown)));
  }

  return (
    <section class="stack" aria-labelledby="stored">
      <div class="row">
        <h2 id="stored" class="grow">
          Stored crawls
        </h2>
        <ImportButton onImported={(id) => navigate(href(["crawl", id]))} />
      </div>
      <Failure error={error} />
      <Loaded of={crawls}>
        {(all) =>
          all.length === 0 ? (
            <p class="card empty">No crawls yet. Each one is saved here as it runs, and can be resumed later.</p>
          ) : (
            <ul class="card crawl-list">
              {all.map((summary) => (
                <Row key={summary.id} summary={summary} onDelete={() => onDelete(summary.id)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}
