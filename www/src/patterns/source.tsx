// The code beside a lane: the Go that ran, and the same in JavaScript.
import { go } from "@codemirror/lang-go";
import { javascript } from "@codemirror/lang-javascript";
import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useRoute } from "../app/route.js";
import type { Pattern } from "../gen/crawl.js";
import type { Entrant, Listing } from "../gen/race.js";
import { Loaded, useAsync } from "../ui/async.js";
import { Code } from "../ui/code.js";
import { lab } from "./lab.js";
import { type Form, forms, listings, steps } from "./listings.js";
import { change } from "./setup.js";

/** A row of buttons that sets one parameter of the address. */
export function Choice(props: {
  label: string;
  param: string;
  value: string;
  options: [string, string][];
}): JSX.Element {
  return (
    <fieldset class="lab-choice">
      <legend class="unseen">{props.label}</legend>
      {props.options.map(([value, text]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => change({ [props.param]: value })}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function GoSource({ entrant }: { entrant: Entrant }): JSX.Element {
  const wanted = useRoute().params.get("file");
  const files = useAsync((signal) => lab.call<Listing[]>("listings", entrant, { signal }), [JSON.stringify(entrant)]);
  const base = ({ file }: Listing): string => file.replace(/.*\//, "");
  return (
    <Loaded of={files}>
      {(all) => {
        const shown = all.find((listing) => base(listing) === wanted) ?? all[0];
        return (
          shown && (
            <>
              {all.length > 1 && (
                <Choice
                  label="Go file"
                  param="file"
                  value={base(shown)}
                  options={all.map((each) => [base(each), base(each)])}
                />
              )}
              <Code
                label={`${shown.file} from line ${shown.first}`}
                language={[go(), EditorView.lineWrapping]}
                value={shown.text}
                firstLine={shown.first}
                line={shown.mark}
                tone={entrant.fault && !entrant.fixed ? "bad" : undefined}
              />
            </>
          )
        );
      }}
    </Loaded>
  );
}

export function JavaScriptSource({ pattern }: { pattern: Pattern }): JSX.Element {
  const sources: Record<string, string | undefined> = { ...listings[pattern], steps };
  const wanted = useRoute().params.get("form") ?? "";
  const form = Object.hasOwn(sources, wanted) ? wanted : "async";
  const title = (name: string): string => forms[name as Form] ?? "steps.js";
  return (
    <>
      <Choice
        label="JavaScript form"
        param="form"
        value={form}
        options={Object.keys(sources).map((name) => [name, title(name)])}
      />
      <Code
        label={`${pattern} in JavaScript: ${title(form)}`}
        language={[javascript(), EditorView.lineWrapping]}
        value={sources[form]?.trim() ?? ""}
      />
      {!listings[pattern].nested && <p class="muted">Its parts wait for messages, which calls for await.</p>}
    </>
  );
}
