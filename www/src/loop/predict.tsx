import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Trace } from "./trace.js";

const mostLines = 24;

/** Deals the program's output in alphabetical order, for the learner to put in the order that it is printed. */
export function Predict({ trace, onShow }: { trace: Trace; onShow(step: number): void }): JSX.Element {
  const [picked, setPicked] = useState<number[]>([]);
  const root = useRef<HTMLElement>(null);
  const lines = trace.console.filter(({ level }) => level !== "uncaught").slice(0, mostLines);
  const dealt = lines.map(({ text }) => text).sort((a, b) => a.trim().localeCompare(b.trim()));
  const complete = picked.length === lines.length;
  const slip = picked.findIndex((card, index) => dealt[card] !== lines[index]?.text);
  const missed = lines[slip];
  const pick = (cards: number[]): void => {
    setPicked(cards);
    // The button that was pressed is gone, and with it the keyboard's place.
    requestAnimationFrame(() => root.current?.querySelector("button")?.focus());
  };

  if (lines.length < 2)
    return <p class="card empty">This program prints fewer than two lines, so there is no order to predict.</p>;
  return (
    <section class="card stack" ref={root}>
      <p>
        Pick the {trace.output.length > mostLines && `first ${mostLines} `}lines in the order that they will be printed.
        {trace.steps.some(({ race }) => race) && " Where there is a race, give the order that the lab chose."}
      </p>
      <div class="row loop-cards">
        {dealt.map(
          (text, card) =>
            !picked.includes(card) && (
              <button type="button" key={card} onClick={() => pick([...picked, card])}>
                {text.trim().slice(0, 200) || "(empty line)"}
              </button>
            ),
        )}
      </div>
      <ol class="loop-guess">
        {picked.map((card, index) => (
          <li key={card}>
            {dealt[card]?.slice(0, 200)}{" "}
            {complete &&
              (dealt[card] === lines[index]?.text ? (
                <span class="badge good">right</span>
              ) : (
                <span class="badge bad">wrong</span>
              ))}
          </li>
        ))}
      </ol>
      <p role="status" class={complete ? `notice ${missed ? "bad" : "good"}` : "unseen"}>
        {complete &&
          (missed
            ? `Not quite: line ${slip + 1} of the output is “${missed.text.trim().slice(0, 200)}”.`
            : "That is the order.")}
      </p>
      <div class="row">
        {complete && (
          <button type="button" class="primary" onClick={() => onShow(missed?.step ?? 0)}>
            {missed ? "Show me why" : "Step through it"}
          </button>
        )}
        <button type="button" disabled={!picked.length} onClick={() => pick(picked.slice(0, -1))}>
          Undo
        </button>
        <button type="button" disabled={!picked.length} onClick={() => pick([])}>
          Start again
        </button>
      </div>
    </section>
  );
}
