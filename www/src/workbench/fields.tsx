// Named selectors: tried on one page as they are typed, then applied to all.
import type { JSX } from "preact";
import { TaskStatus, useTask } from "../export/task.js";
import type { Fields, Summary } from "../spinneret.js";
import { Failure, Loaded, useAsync } from "../ui/async.js";
import { count } from "../ui/format.js";
import { useLive, useSettled } from "./live.js";
import { Downloads, PageLink, Pager, shortURL, tableCard, windowFrom } from "./parts.js";
import { amend } from "./place.js";
import type { TabProps } from "./workbench.js";

type Draft = [name: string, selector: string][];

/** The rows of the form: what has been typed, which the address keeps, or else the crawl's own fields. */
function draftFrom(params: URLSearchParams, summary: Summary): Draft {
  const typed = new URLSearchParams(params.get("draft") ?? summary.options.extract);
  return typed.size > 0 ? [...typed] : [["", ""]];
}

/** A row with no selector is not yet a field, and one with no name goes by its selector. */
function toFields(draft: Draft): Fields {
  const rows = draft
    .filter(([, selector]) => selector.trim())
    .map(([name, selector]) => [name.trim() || selector.trim(), selector]);
  const twice = rows.find(([name], i) => rows.findIndex(([other]) => other === name) < i);
  if (twice) throw new Error(`Two fields are named “${twice[0]}”.`);
  return Object.fromEntries(rows);
}

function Values({ values = [], most }: { values?: string[]; most: number }): JSX.Element {
  if (values.length === 0) return <span class="muted">no match</span>;
  return (
    <ul class="wb-list wb-values">
      {values.slice(0, most).map((value, i) => (
        <li key={i}>{value.length > 300 ? `${value.slice(0, 300)}…` : value || <span class="muted">empty</span>}</li>
      ))}
      {values.length > most && <li class="muted">and {count(values.length - most)} more</li>}
    </ul>
  );
}

function Editor({ crawl, summary, draft }: TabProps & { draft: Draft }): JSX.Element {
  const { task, start, cancel } = useTask(`fields ${crawl.id}`);
  const keep = (rows: Draft): void => amend({ draft: String(new URLSearchParams(rows.length ? rows : [["", ""]])) });
  const blank = draft.every(([, selector]) => !selector.trim());
  const removing = blank && !!summary.options.extract;
  const apply = (event: Event): void => {
    event.preventDefault();
    start(async (watch) => {
      await crawl.extract(toFields(draft), watch);
      return blank ? "Removed." : "Applied.";
    });
  };
  return (
    <form class="card stack" onSubmit={apply}>
      <h2>Fields</h2>
      <p class="muted">
        A CSS selector such as <code>h1</code> or <code>.price</code> gives the text of each match. Add an attribute to
        get that instead, as in <code>img@src</code>. Nothing is fetched again.
      </p>
      {draft.map(([name, selector], i) => (
        <div key={i} class="wb-field">
          <input
            aria-label={`Name ${i + 1}`}
            placeholder="Name"
            value={name}
            onInput={(event) => keep(draft.with(i, [event.currentTarget.value, selector]))}
          />
          <input
            aria-label={`Selector ${i + 1}`}
            placeholder="Selector"
            spellcheck={false}
            autocapitalize="off"
            value={selector}
            onInput={(event) => keep(draft.with(i, [name, event.currentTarget.value]))}
          />
          <button type="button" aria-label={`Remove field ${i + 1}`} onClick={() => keep(draft.toSpliced(i, 1))}>
            ×
          </button>
        </div>
      ))}
      <div class="row export-action">
        <button type="button" onClick={() => keep([...draft, ["", ""]])}>
          Add a field
        </button>
        <button type="submit" class="primary" disabled={blank && !removing} aria-disabled={task.running}>
          {removing ? "Remove from all pages" : "Apply to all pages"}
        </button>
        <TaskStatus task={task} cancel={cancel} verb="Extraction" />
      </div>
    </form>
  );
}

function Trial({ crawl, summary, params, draft }: TabProps & { draft: Draft }): JSX.Element {
  const typed = params.get("url");
  const url = useSettled(typed || summary.url);
  const settled = useSettled(JSON.stringify(draft));
  const found = useAsync(
    async (signal) => crawl.tryFields(url, toFields(draft), { signal }),
    [url, settled, summary.state, summary.pages > 0],
  );
  const suggestions = useAsync(
    (signal) => crawl.pages({ text: typed ?? "", type: "text/html", verdict: "ok", limit: 20 }, { signal }),
    [url, summary.state],
  );
  const results = Object.entries(found.value ?? {});
  return (
    <section class="card stack">
      <h2>Preview</h2>
      <div class="field">
        <label for="wb-sample">Page to try them on</label>
        <input
          id="wb-sample"
          list="wb-samples"
          placeholder={shortURL(summary, summary.url)}
          spellcheck={false}
          value={typed ?? ""}
          onInput={(event) => amend({ url: event.currentTarget.value })}
        />
        <datalist id="wb-samples">
          {suggestions.value?.map((page) => (
            <option key={page.url} value={shortURL(summary, page.url)}>
              {page.title}
            </option>
          ))}
        </datalist>
      </div>
      <Failure error={found.error} />
      {!found.error && results.length === 0 && <p class="muted">Type a selector to see what it finds here.</p>}
      <dl class="wb-facts" aria-live="polite">
        {results.map(([name, values]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Values values={values} most={8} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Extracted({ crawl, summary, params, names }: TabProps & { names: string[] }): JSX.Element {
  const window = windowFrom(params, 25);
  const table = useLive(summary, (signal) => crawl.table({ hasData: true, ...window }, { signal }), [window.offset]);
  return (
    <Loaded of={table}>
      {({ total, rows }) => (
        <>
          <div class="row">
            <h2 class="grow">Data from {count(total, "page")}</h2>
            <Downloads crawl={crawl} options={{ table: "fields" }} />
          </div>
          {total > 0 && (
            <div class={tableCard}>
              <table class="wb-wrap">
                <thead>
                  <tr>
                    <th>URL</th>
                    {names.map((name) => (
                      <th key={name}>{name}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {rows.map(({ url, data }) => (
                    <tr key={url}>
                      <td>
                        <PageLink summary={summary} url={url} />
                      </td>
                      {names.map((name) => (
                        <td key={name}>
                          <Values values={data && Object.hasOwn(data, name) ? data[name] : []} most={3} />
                        </td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
              <Pager of="data" total={total} window={window} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

export function FieldsTab(props: TabProps): JSX.Element {
  const draft = draftFrom(props.params, props.summary);
  const names = Object.keys(props.summary.options.extract ?? {});
  return (
    <>
      <div class="grid wb-details">
        <Editor {...props} draft={draft} />
        <Trial {...props} draft={draft} />
      </div>
      {names.length > 0 && <Extracted {...props} names={names} />}
    </>
  );
}
