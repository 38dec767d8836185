import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href, navigate } from "../app/route.js";
import { chapters, lessons } from "./lessons.js";
import { hostNames } from "./run.js";
import { change, freshStart, numbers, type Session, useDraft } from "./session.js";

const views = { ...hostNames, both: "Side by side" };

function lessonLink(id: string, { predicting }: Session): string {
  return href(["loop"], { lesson: id, predict: predicting ? "yes" : "" });
}

function CopyLink(): JSX.Element {
  const [result, setResult] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setResult(""), 2500);
    return () => clearTimeout(timer);
  }, [result]);
  const copy = (): unknown =>
    navigator.clipboard.writeText(location.href).then(
      () => setResult("Link copied"),
      () => setResult("Copy it from the address bar"),
    );
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {result || "Copy link"}
    </button>
  );
}

export function Toolbar({ session }: { session: Session }): JSX.Element {
  const { lesson, edited, view, predicting } = session;
  return (
    <div class="row">
      <h1 class="loop-title">Event loop</h1>
      <select
        aria-label="Lesson"
        value={edited ? "" : lesson.id}
        onChange={(event) => navigate(lessonLink(event.currentTarget.value, session))}
      >
        {edited && <option value="">Your program</option>}
        {chapters.map(({ title, lessons }) => (
          <optgroup key={title} label={title}>
            {lessons.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <fieldset class="loop-models" aria-label="Model">
        {Object.entries(views).map(([model, name]) => (
          <button key={model} type="button" aria-pressed={model === view} onClick={() => change({ model })}>
            {name}
          </button>
        ))}
      </fieldset>
      <button type="button" aria-pressed={predicting} onClick={() => change({ predict: predicting ? "" : "yes" })}>
        Predict the output
      </button>
      <CopyLink />
    </div>
  );
}

export function LessonText({ session }: { session: Session }): JSX.Element {
  const { lesson, edited, params } = session;
  const next = lessons[lessons.indexOf(lesson) + 1];
  if (edited && !params.has("lesson"))
    return (
      <p class="muted">
        Your program is recorded again as you type. The address holds it, so a link to this page shares it.
      </p>
    );
  return (
    <p class="loop-lesson">
      {lesson.text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}{" "}
      {edited ? (
        <a href={lessonLink(lesson.id, session)}>Restore the lesson’s code</a>
      ) : (
        next && <a href={lessonLink(next.id, session)}>Next: {next.title}</a>
      )}
    </p>
  );
}

/** `now` is the browser's clock at the step that is shown. */
export function RunOptions({ session, now = 0 }: { session: Session; now?: number }): JSX.Element {
  const save = (clicks: string): void => change({ clicks: clicks || " " }, true);
  const [clicks, setClicks] = useDraft(session.clicks.trim(), save, 600);
  const times = numbers(clicks);
  return (
    <div class="row loop-options">
      <label class="grow loop-module">
        <input
          type="checkbox"
          checked={session.module}
          onChange={(event) => change({ ...freshStart, module: event.currentTarget.checked ? "yes" : "no" })}
        />{" "}
        ES module
      </label>
      {session.view !== "node" && (
        <>
          <label>
            Clicks at (ms){" "}
            <input
              value={clicks}
              size={9}
              placeholder="100, 250"
              aria-invalid={!times}
              onInput={(event) => setClicks(event.currentTarget.value)}
            />
          </label>
          <button
            type="button"
            title="Schedules a click on the page’s button at the clock’s present time"
            onClick={() => save([...(times ?? []), Math.ceil(now)].join(", "))}
          >
            Click the button now
          </button>
        </>
      )}
      {!times && (
        <p class="notice bad" role="alert">
          Click times are numbers of milliseconds, such as 100, 250.
        </p>
      )}
    </div>
  );
}
