import { type ConsoleLine, limits } from "../trace.js";
import { format, type InspectOptions, inspect } from "./inspect.js";
import type { Callback, Lab } from "./lab.js";
import { table } from "./layout.js";
import { halt } from "./tracer.js";

type Level = ConsoleLine["level"];

/** The program's console and standard output. */
export class Terminal {
  #margin = "";
  /** A line that `write` has begun and not ended. */
  #open?: { text: string; rewrite(text: string): void };

  constructor(private readonly lab: Lab) {}

  /** Writes raw text, in which only line breaks end lines. */
  write(text: string, level: Level): void {
    this.lab.tracer.builtin("write");
    for (const piece of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const line = (this.#open?.text ?? "") + piece.replace("\n", "");
      const rewrite = this.#emit(line, level);
      this.#open = piece.endsWith("\n") ? undefined : { text: line, rewrite };
    }
  }

  #emit(text: string, level: Level): (text: string) => void {
    const { recorder, tracer } = this.lab;
    if (recorder.outputFull) {
      const error = `Stopped: the program printed more than ${limits.outputLines} lines or ${limits.outputLength} characters.`;
      tracer.stop({ end: "budget", error, line: tracer.lastLine });
      throw halt;
    }
    const open = this.#open;
    this.#open = undefined;
    open?.rewrite(text);
    return open?.rewrite ?? recorder.print(text, level);
  }

  /** Prints a line. A promise in it is drawn as pending, and corrected as soon as the engine reveals its state. */
  #print(level: Level, draw: (options: InspectOptions) => string): void {
    const { engine, tracer } = this.lab;
    const [start, margin] = [this.#open?.text ?? "", this.#margin];
    const promises = new Map<string, string>();
    const finished = (): string => {
      let text = template;
      for (const [token, shown] of promises) text = text.replace(token, () => shown);
      return start + margin + (margin ? text.replaceAll("\n", `\n${margin}`) : text);
    };
    let template = "";
    let rewrite: (text: string) => void = () => {};
    template = draw({
      promise(promise, show) {
        const known = engine.known(promise);
        if (known) return show(known);
        const pending = show({ state: "pending" });
        const token = `\uE000${promises.size}\uE000`.padEnd(pending.length, "\uE001");
        promises.set(token, pending);
        engine.peek(promise, (outcome) => {
          if (outcome.state === "pending") return;
          tracer.call(() => promises.set(token, show(outcome)));
          rewrite(finished());
        });
        return token;
      },
    });
    rewrite = this.#emit(finished(), level);
  }

  console(): Record<string, Callback> {
    const { clock, tracer, order } = this.lab;
    const counts = new Map<string, number>();
    const starts = new Map<string, number>();
    const at =
      (level: Level) =>
      (...args: unknown[]): void =>
        this.#print(level, (options) => format(args, options));
    const [log, warn, error] = [at("log"), at("warn"), at("error")];
    const timeLog = (label = "default", ...rest: unknown[]): void => {
      const start = starts.get(label);
      if (start === undefined) return;
      const ms = clock.read() - start;
      const took =
        order.model === "browser"
          ? `${ms} ms`
          : ms < 1000
            ? `${Number(ms.toFixed(3))}ms`
            : `${(ms / 1000).toFixed(3)}s`;
      log("%s: %s", label, took, ...rest);
    };
    const group = (...args: unknown[]): void => {
      if (args.length) log(...args);
      this.#margin += "  ";
    };
    const methods: Record<string, Callback> = {
      ...{ log, info: log, debug: log, warn, error, timeLog, group, groupCollapsed: group },
      groupEnd: () => {
        this.#margin = this.#margin.slice(2);
      },
      dir: (value, options) => this.#print("log", (own) => inspect(value, { ...options, ...own })),
      table: (data, only) => log(Object(data) === data ? table(tabulate(data, only)) : data),
      trace: (...args) => error(String(new Error(format(args)).stack).replace("Error", "Trace")),
      assert: (holds, ...args) =>
        void (holds || error(args.length ? `Assertion failed: ${format(args)}` : "Assertion failed")),
      count: (label = "default") => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
      countReset: (label = "default") => void counts.delete(label),
      time: (label = "default") => void starts.set(label, clock.read()),
      timeEnd: (label = "default") => {
        timeLog(label);
        starts.delete(label);
      },
      clear: () => {},
    };
    const traced = Object.entries(methods).map(([name, method]) => {
      const call: Callback = (...args) => {
        tracer.builtin(`console.${name}`);
        tracer.call(() => method(...args));
      };
      return [name, tracer.named(call, name)];
    });
    return Object.fromEntries(traced);
  }
}

function tabulate(data: object, only?: string[]): string[][] {
  const cell = (value: unknown): string => {
    const crowded = Object(value) === value && !Array.isArray(value) && Object.keys(value as object).length > 2;
    return inspect(value, { depth: crowded ? -1 : 0, maxArrayLength: 3, breakLength: Number.POSITIVE_INFINITY });
  };
  if (data instanceof Map)
    return [["(iteration index)", "Key", "Values"], ...[...data].map((pair, i) => [String(i), ...pair.map(cell)])];
  if (data instanceof Set)
    return [["(iteration index)", "Values"], ...[...data].map((item, i) => [String(i), cell(item)])];
  const rows = Object.entries(data);
  const isRecord = (row: unknown): row is Record<string, unknown> => Object(row) === row;
  const keys = only ?? Object.keys(Object.assign({}, ...rows.map(([, row]) => row).filter(isRecord)));
  const hasValues = rows.some(([, row]) => !isRecord(row));
  return [
    ["(index)", ...keys, ...(hasValues ? ["Values"] : [])],
    ...rows.map(([index, row]) => [
      index,
      ...keys.map((key) => (isRecord(row) && Object.hasOwn(row, key) ? cell(row[key]) : "")),
      isRecord(row) ? "" : cell(row),
    ]),
  ];
}
