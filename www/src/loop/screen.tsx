import { javascript } from "@codemirror/lang-javascript";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Host } from "../gen/loop.js";
import { Loaded } from "../ui/async.js";
import { Code } from "../ui/code.js";
import { Glossary } from "./glossary.js";
import { Console, Machine } from "./machine.js";
import { Predict } from "./predict.js";
import { Controls, hostNames, Notices, type Run, useRun } from "./run.js";
import { change, freshStart, useDraft, useSession } from "./session.js";
import { LessonText, RunOptions, Toolbar } from "./toolbar.js";
import type { Trace } from "./trace.js";

const language = javascript();

/** Everything about one run. Its parts are placed by the grid around it. */
function RunView({ run, trace, predicting }: { run: Run; trace: Trace; predicting: boolean }): ComponentChildren {
  const { host, at, step } = run;
  if (!step) {
    return (
      <p class={predicting ? "notice bad" : "notice bad loop-top"} role="alert">
        {trace.error}
      </p>
    );
  }
  if (predicting) {
    const show = (step: number): void => change({ predict: "", [`step-${host}`]: String(step + 1) });
    return <Predict key={trace} trace={trace} onShow={show} />;
  }
  return (
    <>
      <Controls run={run} trace={trace} step={step} />
      <div class="stack loop-results">
        <Notices run={run} trace={trace} />
        <Console trace={trace} at={at} />
      </div>
      <Machine host={host} trace={trace} at={at} step={step} />
    </>
  );
}

function Comparison({ browser, node }: Record<Host, string[]>): JSX.Element {
  const longer = browser.length > node.length ? browser : node;
  const at = longer.findIndex((_, index) => browser[index] !== node[index]);
  const said = (line?: string): string => (line === undefined ? "nothing" : `“${line.slice(0, 80)}”`);
  if (at < 0) return <p class="notice good loop-comparison">Both models print the same.</p>;
  return (
    <p class="notice info loop-comparison">
      The output differs from line {at + 1}: the browser prints {said(browser[at])} and Node prints {said(node[at])}.
    </p>
  );
}

export default function Screen(): JSX.Element {
  const session = useSession();
  const { view, edited, predicting } = session;
  // The first edit gets a place in the history, so that going back returns to the lesson.
  const [code, setCode] = useDraft(session.code, (text) => change({ ...freshStart, code: text || " " }, edited), 500);
  const [browser, node] = [useRun("browser", session), useRun("node", session)];
  const runs = [browser, node].filter(({ host }) => view === host || view === "both");
  // Side by side, the editor follows the model that was moved last.
  const [followed, follow] = useState<Host>("browser");
  const { trace, step, loading } = runs.find(({ host }) => host === followed) ?? runs[0] ?? browser;
  const current = code === session.code && !loading;
  const line = step ? (predicting ? undefined : step.line) : trace?.line;
  const failed = !step || step.kind === "error" || step.kind === "end";

  return (
    <div class="stack">
      <Toolbar session={session} />
      <LessonText session={session} />
      <div class={`loop-bench ${view === "both" ? "both" : "single"}`} aria-busy={!current}>
        <div class="stack loop-editor">
          <Code
            label="Program"
            language={language}
            value={code}
            onChange={setCode}
            line={current ? line : undefined}
            tone={failed ? "bad" : undefined}
          />
          <RunOptions session={session} now={browser.step?.time} />
        </div>
        {view === "both" && !predicting && browser.step && node.step && (
          <Comparison browser={browser.trace?.output ?? []} node={node.trace?.output ?? []} />
        )}
        {runs.map((run) => (
          <div key={run.host} class="loop-run" data-model={run.host} onFocusIn={() => follow(run.host)}>
            <h2 class={view === "both" ? undefined : "unseen"}>{hostNames[run.host]}</h2>
            <Loaded of={{ ...run, value: run.trace }}>
              {(trace) => <RunView run={run} trace={trace} predicting={predicting} />}
            </Loaded>
          </div>
        ))}
      </div>
      <Glossary />
    </div>
  );
}
