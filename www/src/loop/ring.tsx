import type { JSX } from "preact";
import type { Host, Phase } from "../gen/loop.js";

const phases: Record<Host, Phase[]> = {
  browser: ["task", "microtasks", "render", "idle"],
  node: ["timers", "pending", "prepare", "poll", "check", "close"],
};

const names: Partial<Record<Phase, string>> = { prepare: "idle, prepare", script: "main script", exit: "finished" };
const nameOf = (phase: Phase): string => names[phase] ?? phase;

const radius = 50;

function point(turns: number, distance: number): [number, number] {
  return [Math.sin(turns * 2 * Math.PI) * distance, -Math.cos(turns * 2 * Math.PI) * distance];
}

function clockText(ms: number): string {
  return ms < 100_000 ? `${ms.toFixed(ms < 1000 ? 1 : 0)} ms` : `${Math.round(ms / 1000)} s`;
}

/** The loop's phases, clockwise, around the virtual clock. */
export function Ring({ host, phase, time }: { host: Host; phase: Phase; time: number }): JSX.Element {
  const all = phases[host];
  const half = 0.5 / all.length - 0.012;
  return (
    <svg
      class="loop-ring"
      viewBox="-125 -82 285 166"
      role="img"
      aria-label={`Phase: ${nameOf(phase)}. Clock: ${clockText(time)}.`}
    >
      {all.map((each, index) => {
        const turns = index / all.length;
        const [x, y] = point(turns, radius + 15);
        const side = Math.abs(x) < 1 ? "middle" : x > 0 ? "start" : "end";
        return (
          <g key={each} class={each === phase ? "current" : undefined}>
            <path d={`M${point(turns - half, radius)}A${radius} ${radius} 0 0 1 ${point(turns + half, radius)}`} />
            <text x={x} y={y * 1.06 + 4} text-anchor={side}>
              {nameOf(each)}
            </text>
          </g>
        );
      })}
      <text class="loop-clock" y="2" text-anchor="middle">
        {clockText(time)}
      </text>
      <text y="18" text-anchor="middle">
        {all.includes(phase) ? "clock" : nameOf(phase)}
      </text>
    </svg>
  );
}
