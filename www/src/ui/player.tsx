import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

export interface PlayerProps {
  /** The position, from 0 to `max`. */
  value: number;
  max: number;
  onChange(value: number): void;
  /** The position in words, such as "Step 3 of 40". */
  text: string;
  /** The slider's name. */
  label?: string;
  /** How far playing moves in a second, at normal speed. */
  rate?: number;
  /** Where a step back (-1) or forward (1) leads. By default, one unit away. */
  step?: (direction: -1 | 1) => number;
  /** More buttons, after the usual ones. */
  children?: ComponentChildren;
}

const speeds = [0.25, 0.5, 1, 2, 4, 16];

const icons = {
  Restart: "M3 3h2v10H3zM13 3v10L6 8z",
  "Step back": "M10.5 2.5 5 8l5.5 5.5L12 12 8 8l4-4z",
  "Step forward": "M5.5 2.5 11 8l-5.5 5.5L4 12l4-4-4-4z",
  Play: "M4 2.5v11L13 8z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
};

function Icon({ name }: { name: keyof typeof icons }): JSX.Element {
  return (
    <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
      <path d={icons[name]} fill="currentColor" />
    </svg>
  );
}

/** Plays, steps and scrubs over whole numbers. Its owner holds the position. */
export function Player(props: PlayerProps): JSX.Element {
  const { value, max, text, label = "Position", rate = 2, step = (by): number => value + by } = props;
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    if (!playing) return;
    let last = performance.now();
    let owed = 0;
    let frame = requestAnimationFrame(function advance(): void {
      const now = performance.now();
      owed += (Math.min(now - last, 250) / 1000) * rate * speed; // A hidden tab must not skip ahead on return.
      last = now;
      const { value, max, onChange } = latest.current;
      if (owed >= 1) onChange(Math.min(max, value + Math.floor(owed)));
      owed %= 1;
      if (value >= max) setPlaying(false);
      else frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, rate, speed]);

  const go = (to: number): void => {
    setPlaying(false);
    props.onChange(Math.max(0, Math.min(max, to)));
  };
  const toggle = (): void => {
    if (!playing && value >= max) props.onChange(0);
    setPlaying(!playing);
  };
  // A button at the end of its range is only marked as disabled: disabling it would drop the keyboard's focus.
  const button = (name: keyof typeof icons, spent: boolean, to: () => number): JSX.Element => (
    <button type="button" aria-label={name} title={name} aria-disabled={spent} onClick={() => go(to())}>
      <Icon name={name} />
    </button>
  );

  return (
    <div class="player">
      <div class="player-buttons">
        {button("Restart", value <= 0, () => 0)}
        {button("Step back", value <= 0, () => step(-1))}
        <button type="button" class="primary player-play" disabled={max <= 0} onClick={toggle}>
          <Icon name={playing ? "Pause" : "Play"} />
          {playing ? "Pause" : "Play"}
        </button>
        {button("Step forward", value >= max, () => step(1))}
        {props.children}
      </div>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        min={0}
        max={max}
        value={value}
        onInput={(event) => go(event.currentTarget.valueAsNumber)}
      />
      <span class="player-text">{text}</span>
      <select aria-label="Speed" value={speed} onChange={(event) => setSpeed(Number(event.currentTarget.value))}>
        {speeds.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
    </div>
  );
}
