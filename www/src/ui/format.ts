import type { Verdict } from "../gen/crawl.js";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function count(n: number, noun?: string): string {
  return noun ? `${whole.format(n)} ${noun}${n === 1 ? "" : "s"}` : whole.format(n);
}

export function bytes(n: number): string {
  const power = Math.min(Math.floor(Math.log10(n || 1) / 3), 3);
  const scaled = n / 1000 ** power;
  return `${scaled.toFixed(power && scaled < 100 ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

export function moment(ms: number): string {
  return new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** The class, and the colour variable, for each verdict. */
export const verdictTones: Record<Verdict, string> = {
  ok: "good",
  redirect: "info",
  broken: "bad",
  refused: "warn",
  unchecked: "other",
  skipped: "muted",
};
