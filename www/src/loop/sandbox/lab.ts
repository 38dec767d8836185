import type { Op, Page, Request, Turn } from "../../gen/loop.js";
import type { Batch, Ending, Order } from "../trace.js";
import { Clock } from "./clock.js";
import { Engine, evaluate, type Paced } from "./engine.js";
import { inspect } from "./inspect.js";
import type { Model } from "./model.js";
import { Recorder } from "./recorder.js";
import type { Program } from "./source/compile.js";
import { FRAME, siteMark, TRACER } from "./source/instrument.js";
import type { Site } from "./source/sites.js";
import { halt, type Modules, Tracer } from "./tracer.js";

// biome-ignore lint/suspicious/noExplicitAny: the program's own functions take anything.
export type Callback = (...args: any[]) => unknown;

export interface Named {
  label: string;
  line?: number;
}

/** A job for the loop. One with `listeners` has several callbacks, and microtasks run after each. */
export type Task = Named & ({ run(page?: Page): void } | { listeners(): Iterable<Named & { run(): void }> });

/** What differs between a browser and Node on the JavaScript side. */
export interface Host {
  globals: Record<string, unknown>;
  modules: Modules;
  main(): Paced;
  run(task: Task, turn: Turn): Paced;
  /** The loop has nothing to do. Returns how the program ends, or else a last callback to run before asking again. */
  idle(): Ending | Paced;
  uncaught(error: unknown): void;
}

/** How many requests of a stopped program are shown. An endless loop can have made millions. */
const lastRequests = 2000;

export const fileName = "main.js";

/** A thrown value in one line. */
export function summarize(error: unknown): string {
  if (error instanceof Error) return `${error.name}: ${error.message}`;
  return typeof error === "string" ? error : inspect(error);
}

/** The parts that one run shares, and its line to the model. */
export class Lab {
  readonly clock = new Clock();
  readonly engine = new Engine();
  readonly recorder: Recorder;
  readonly tracer: Tracer;
  readonly #tasks = new Map<number, Task>();
  /** Where the trace shows each job now. */
  readonly #stays = new Map<number, number>();
  readonly #toString = Function.prototype.toString;
  #requests: Request[] = [];
  #lastID = 0;

  constructor(
    readonly order: Order,
    readonly program: Program,
    private readonly model: Model,
    send: (batch: Batch) => void,
  ) {
    this.recorder = new Recorder(this.clock, send);
    this.tracer = new Tracer(program.sites, order.model, this.recorder, this.clock);
    model.start({ host: order.model, module: program.module, flips: order.flips ?? [] });
  }

  newID(): number {
    return ++this.#lastID;
  }

  /** Asks the loop to run `task` in due course, and returns its ID. */
  schedule(op: Op, task: Task, details: Partial<Request> = {}): number {
    const id = details.id ?? this.newID();
    this.#tasks.set(id, task);
    this.request(op, id, { label: task.label, ...details });
    return id;
  }

  request(op: Op, id: number, details?: Partial<Request>): void {
    this.tracer.settle();
    if (this.tracer.ending) throw halt;
    this.#requests.push({ op, id, step: this.recorder.step, at: this.clock.now, ...details });
  }

  /** Lets the model run up to its next job, and records what it did. */
  nextTurn(): [Turn, Task | undefined] {
    const { recorder, tracer, clock } = this;
    const turn = this.#report();
    recorder.resume();
    const task = this.#tasks.get(turn.run ?? 0);
    const events = turn.events ?? [];
    for (const event of events) {
      const starts = task && event === events.at(-1);
      clock.now = event.time;
      recorder.phase = event.phase;
      tracer.step(
        starts ? "task" : "loop",
        event.why,
        starts ? task.line : undefined,
        event.race ? { race: event.race } : {},
      );
      if (recorder.recording) this.#show(event, recorder.step);
    }
    clock.now = turn.time;
    tracer.turn();
    return [turn, task];
  }

  /** Shows the last requests of a program that has been stopped. */
  flushRequests(): void {
    this.#requests.splice(lastRequests);
    this.#report();
  }

  #report(): Turn {
    const requests = this.#requests;
    this.#requests = [];
    const turn = this.model.next({ now: this.clock.now, requests, quiet: this.recorder.full });
    this.#show(turn);
    return turn;
  }

  #show({ moves = [] }: Pick<Turn, "moves">, at?: number): void {
    for (const { id, to, note, rank, step = 0 } of moves) {
      const from = at ?? step;
      const task = this.#tasks.get(id);
      this.recorder.depart(this.#stays.get(id) ?? -1, from);
      if (to && task)
        this.#stays.set(id, this.recorder.arrive({ place: to, label: task.label, line: task.line, note, rank, from }));
      else this.#stays.delete(id);
    }
  }

  /** The callbacks of a job. Each listener after the first begins a step of its own. */
  *callbacks(task: Task, { page }: Turn): Generator<() => void> {
    if ("run" in task) return yield () => task.run(page);
    let first = true;
    for (const { label, line, run } of task.listeners()) {
      const why = `The stack emptied after the last listener, so microtasks had their turn; now the same event reaches “${label}”.`;
      if (!first) this.tracer.step("call", why, line);
      first = false;
      yield run;
    }
  }

  /** Runs a callback of the program's. Returns false if it threw, after giving the error to `caught`. */
  attempt(callback: () => void, caught: (error: unknown) => void): boolean {
    try {
      if (!this.tracer.ending) this.tracer.call(callback);
      return true;
    } catch (error) {
      if (!this.tracer.ending) caught(error);
      return false;
    }
  }

  /** Runs the program's text between `before` and `after`, and returns the result. */
  evaluate(before: string, after: string): unknown {
    Object.defineProperties(globalThis, { [TRACER]: { value: this.tracer }, [FRAME]: { value: this.tracer.enter(0) } });
    return evaluate(`${before}${this.program.code}${after}\n//# sourceURL=${fileName}`);
  }

  evaluateModule(): Promise<void> {
    return this.evaluate('(async function () {"use strict";', "})()") as Promise<void>;
  }

  /** A function's text as it was written. */
  sourceOf(fn: unknown): string {
    const site = this.#siteOf(fn);
    return site ? this.program.source.slice(site.start, site.end) : this.#toString.call(fn);
  }

  /** How a queue shows a callback. */
  nameOf(fn: Callback): Named {
    const site = this.#siteOf(fn);
    return site
      ? { label: site.name, line: site.line }
      : { label: String(fn.name || "settle a promise"), line: this.tracer.lastLine };
  }

  #siteOf(fn: unknown): Site | undefined {
    return this.program.sites[Number(siteMark.exec(this.#toString.call(fn).slice(-20))?.[1])];
  }

  /** Shows an error that nothing caught, and returns the ending that it stands for. */
  reportUncaught(error: unknown, prefix: string, why: string): Ending {
    const isError = error instanceof Error;
    const line = Number((isError && /main\.js:(\d+)/.exec(String(error.stack))?.[1]) || this.tracer.lastLine);
    const summary = summarize(error);
    this.tracer.step("error", why, line);
    this.recorder.print(`${prefix} ${summary}`, "uncaught");
    if (isError && /^(RangeError: Maximum call stack|InternalError: too much recursion)/.test(summary)) {
      return { end: "budget", error: `${summary}: the recursion on line ${line} used up the stack.`, line };
    }
    return { end: "error", error: `${prefix} ${summary} (line ${line})`, line };
  }
}
