import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { engine } from "../api/engine.js";
import { distURL } from "../api/worker.js";
import { href, navigate } from "../app/route.js";
import type { Setup } from "../gen/engine.js";
import { crawl, type Options, readStartURLs } from "../spinneret.js";
import { Failure, toError } from "../ui/async.js";
import { count } from "../ui/format.js";
import { Control } from "./control.js";
import { loggedIn } from "./login.js";
import { fromParams, groups, toOptions, toParams } from "./settings.js";

/** Starts a crawl, and settles with its id once it is stored. */
function begin(start: string[], options: Options): Promise<string> {
  const started = crawl(start, options);
  loggedIn.add(started.id);
  return new Promise((resolve, reject) => {
    started.once("progress", () => resolve(started.id));
    started.done.then(({ reason }) => reject(new Error(reason)), reject);
  });
}

export function StartForm({ setup, params }: { setup: Setup; params: URLSearchParams }): JSX.Element {
  const [text, setText] = useState(params.get("url") ?? "");
  const [many, setMany] = useState(text.includes("\n"));
  const [values, setValues] = useState(() => fromParams(params));
  const [unfolded] = useState(Object.keys(values).length > 0);
  const [error, setError] = useState<Error>();
  const [note, setNote] = useState("");
  const [busy, setBusy] = useState(false);

  async function attempt(action: () => Promise<void>): Promise<void> {
    setError(undefined);
    setNote("");
    setBusy(true);
    await action().catch((thrown: unknown) => setError(toError(thrown)));
    setBusy(false);
  }

  async function starts(): Promise<string[]> {
    if (!text.trim()) throw new Error("Type the address of a site, such as example.com/docs or localhost:3000.");
    return many ? readStartURLs(text) : [text];
  }

  /** This form as an address, with no credentials in it. */
  async function link(urls: string[]): Promise<string> {
    const url = (await engine.call<string[]>("shareable", urls)).join("\n");
    return href(["crawl"], { url, ...toParams(toOptions(values), setup.defaults) });
  }

  async function submit(): Promise<void> {
    const urls = await starts();
    const id = await begin(urls, toOptions(values));
    // Back then returns to a form that is filled in.
    if (urls.length <= 50) history.replaceState(null, "", await link(urls));
    navigate(href(["crawl", id]));
  }

  async function demo(): Promise<void> {
    const { concurrency, delay, pattern, extract } = toOptions(values);
    navigate(
      href(["crawl", await begin([distURL("demo/").href], { concurrency, delay, pattern, extract, scope: "folder" })]),
    );
  }

  async function share(): Promise<void> {
    const to = await link(await starts());
    history.replaceState(null, "", to);
    const copied = await navigator.clipboard.writeText(location.href).then(
      () => true,
      () => false,
    );
    setNote(
      `${copied ? "Link copied." : "The link is in the address bar."} It fills in this form, without any login, and starts nothing.`,
    );
  }

  async function load(source: string | Blob): Promise<void> {
    const urls = await readStartURLs(source);
    setText(urls.join("\n"));
    setMany(true);
    setNote(`Found ${count(urls.length, "start URL")}.`);
  }

  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text").trim() ?? "";
    if (/[\r\n]/.test(pasted)) {
      event.preventDefault();
      setText(pasted);
      setMany(true);
    }
  }

  const box = {
    id: "start",
    name: "url",
    class: "grow",
    value: text,
    spellcheck: false,
    onInput: (event: { currentTarget: { value: string } }): void => setText(event.currentTarget.value),
  };
  return (
    <form
      class="card stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) attempt(submit);
      }}
    >
      <div class="field">
        <label for="start">{many ? "Start URLs, one a line" : "Start URL"}</label>
        <div class="row crawl-start">
          {many ? (
            <textarea {...box} rows={5} />
          ) : (
            <input
              {...box}
              type="text"
              inputmode="url"
              autocapitalize="off"
              autocomplete="off"
              placeholder="example.com/docs or localhost:3000"
              onPaste={onPaste}
            />
          )}
          <button type="submit" class="primary" disabled={busy}>
            Start crawl
          </button>
        </div>
      </div>
      <Failure error={error} />
      {note && (
        <p class="notice info" role="status">
          {note}
        </p>
      )}
      <div class="row">
        <button type="button" disabled={busy} onClick={() => attempt(demo)}>
          Try the demo site
        </button>
        {!many && (
          <button type="button" onClick={() => setMany(true)}>
            Many URLs
          </button>
        )}
        <label class="button crawl-file">
          Load URLs from a file
          <input
            type="file"
            class="unseen"
            accept=".txt,.csv,.tsv,text/*"
            onChange={({ currentTarget }) => {
              const file = currentTarget.files?.[0];
              if (file) attempt(() => load(file));
              currentTarget.value = "";
            }}
          />
        </label>
        <button type="button" onClick={() => attempt(share)}>
          Copy a link to these settings
        </button>
      </div>
      <details open={unfolded}>
        <summary>Options</summary>
        <div class="grid crawl-options">
          {Object.entries(groups).map(([title, settings]) => (
            <fieldset key={title} class="stack">
              <legend>{title}</legend>
              {settings.map((setting) => (
                <Control
                  key={setting.name}
                  setting={setting}
                  value={values[setting.name]}
                  fallback={setup.defaults[setting.name]}
                  onChange={(value) => setValues((last) => ({ ...last, [setting.name]: value }))}
                />
              ))}
            </fieldset>
          ))}
        </div>
      </details>
      {!setup.relay && (
        <p class="muted">
          This page is served without the relay, so it can crawl only its own origin and sites that allow CORS. To crawl
          any site, use <code>make run</code> or the <code>spinneret</code> command.
        </p>
      )}
    </form>
  );
}
