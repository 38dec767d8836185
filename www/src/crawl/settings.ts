// The form holds every option as text, just as a link carries it.
import type { Options as Settings } from "../gen/crawl.js";
import type { Options } from "../spinneret.js";

export type Name = keyof Settings;
export type Values = Partial<Record<Name, string>>;

export interface Setting {
  name: Name;
  label: string;
  kind: "number" | "switch" | "choice" | "lines" | "pairs" | "password";
  hint?: string;
  choices?: Record<string, string>;
  /** Never put in a link. */
  secret?: boolean;
}

export const loginSettings: Setting[] = [
  { name: "auth", label: "Basic authentication", kind: "password", hint: "user:password", secret: true },
  { name: "headers", label: "Headers, one a line", kind: "pairs", hint: "Cookie: session=…", secret: true },
];

export const groups: Record<string, Setting[]> = {
  "What to crawl": [
    {
      name: "scope",
      label: "Scope",
      kind: "choice",
      choices: { host: "The whole host", folder: "This folder only", subdomains: "With subdomains" },
    },
    { name: "depth", label: "Depth, in links from the start", kind: "number", hint: "No limit" },
    { name: "maxPages", label: "Page limit", kind: "number" },
    { name: "include", label: "Include only, one pattern a line", kind: "lines", hint: "/docs/*" },
    { name: "exclude", label: "Exclude, one pattern a line", kind: "lines", hint: "*.pdf" },
  ],
  "What to fetch": [
    { name: "assets", label: "CSS, scripts, images and fonts", kind: "switch" },
    { name: "externalAssets", label: "Those on other hosts too", kind: "switch" },
    { name: "external", label: "Check external links", kind: "switch" },
    { name: "sitemaps", label: "Also start from sitemaps", kind: "switch" },
    { name: "skipTraps", label: "Skip crawler traps", kind: "switch" },
    {
      name: "cache",
      label: "Pages stored by an earlier crawl",
      kind: "choice",
      choices: { revalidate: "Ask if changed", reuse: "Reuse as they are", off: "Download again" },
    },
    { name: "extract", label: "Data fields, one a line", kind: "pairs", hint: "price: .price\nphoto: img@src" },
  ],
  Pace: [
    { name: "robots", label: "Obey robots.txt and nofollow", kind: "switch" },
    { name: "concurrency", label: "Requests at once", kind: "number" },
    { name: "delay", label: "Delay between requests, ms", kind: "number" },
    { name: "timeout", label: "Timeout, ms", kind: "number" },
    { name: "retries", label: "Retries", kind: "number" },
    {
      name: "pattern",
      label: "Control-flow pattern",
      kind: "choice",
      choices: {
        queue: "Queue",
        sequential: "Sequential",
        parallel: "Parallel",
        limited: "Limited",
        csp: "CSP",
        actor: "Actor",
      },
    },
  ],
  Access: [
    {
      name: "transport",
      label: "Transport",
      kind: "choice",
      choices: { auto: "Automatic", direct: "Direct (CORS)", relay: "Through the relay" },
    },
    ...loginSettings,
    { name: "skipRisky", label: "When logged in, skip log-out and delete links", kind: "switch" },
  ],
};

const settings = Object.values(groups).flat();

function lines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

function pairs({ label }: Setting, text: string): Record<string, string> {
  return Object.fromEntries(
    lines(text).map((line, index) => {
      const [, name, value] = /^([^:]+?)\s*:\s*(.*)$/.exec(line) ?? [];
      if (name === undefined) throw new Error(`${label}: line ${index + 1} should read “name: value”.`);
      return [name, value ?? ""];
    }),
  );
}

function read(setting: Setting, text: string): unknown {
  if (setting.kind === "number") return Number(text);
  if (setting.kind === "switch") return text === "true";
  if (setting.kind === "lines") return lines(text);
  return setting.kind === "pairs" ? pairs(setting, text) : text;
}

function write(value: unknown): string {
  if (Array.isArray(value)) return value.join("\n");
  if (typeof value !== "object" || !value) return String(value ?? "");
  return write(Object.entries(value).map((pair) => pair.join(": ")));
}

/** The options that the values spell. The engine checks them. */
export function toOptions(values: Values): Options {
  const given = settings.filter(({ name }) => values[name]?.trim());
  return Object.fromEntries(given.map((setting) => [setting.name, read(setting, values[setting.name] ?? "")]));
}

/** The values that differ from the defaults and that a link may carry. */
export function toParams(options: Options, defaults: Settings): Values {
  const shared = settings.filter(
    ({ name, secret }) => !secret && name in options && write(options[name]) !== write(defaults[name]),
  );
  return Object.fromEntries(shared.map(({ name }) => [name, write(options[name])]));
}

export function fromParams(params: URLSearchParams): Values {
  const given = settings.filter(({ name, secret }) => !secret && params.has(name));
  return Object.fromEntries(given.map(({ name }) => [name, params.get(name)]));
}
