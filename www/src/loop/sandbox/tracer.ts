import type { Host } from "../../gen/loop.js";
import { type Ending, limits, type Step } from "../trace.js";
import type { Clock } from "./clock.js";
import { afterMicrotasksSoFar, realNow } from "./engine.js";
import type { Recorder } from "./recorder.js";
import type { Site } from "./source/sites.js";

/** One call of one function. It leaves the stack at an `await` or `yield`, and comes back. */
export interface Frame {
  site: Site;
  line: number;
  /** Its job in the trace while it is on the stack, else -1. */
  stay: number;
  pausedAt?: "await" | "yield";
}

/** How the host answers `import`. */
export interface Modules {
  /** The values of the named exports; `*` names the namespace. */
  link(specifier: string, names: string[]): unknown[];
  load(specifier: string): Promise<object>;
  meta: object;
}

/** Thrown by every hook once the program has ended, so that no `catch` can keep it going. */
export const halt = Symbol("the program has ended");

/** The stay of a frame that the trace has no room for. */
const unrecorded = 2 ** 30 - 1;

/** Statements between looks at the real clock. */
const fuelTank = 2000;

/** What instrumented code calls. It follows the call stack, finds the microtasks, and keeps the time budget. */
export class Tracer {
  modules?: Modules;
  /** Set once the program has been stopped. */
  ending?: Ending;
  /** The line that ran last. */
  lastLine = 1;
  /** What has run since the loop last had a turn, to say what starved it. */
  jobsInTask = { microtask: 0, tick: 0 };

  readonly #stack: Frame[] = [];
  #fuel = fuelTank;
  #deadline = Number.POSITIVE_INFINITY;
  #turnedAt = 0;
  /** The host is calling into the program. At any other time, only a microtask can. */
  #hosted = false;
  /** The step at which the host last began a job. The first function of that job needs no step of its own. */
  #jobStep = -1;
  #lastLap = { line: 0, step: 0, reads: 0 };
  // The microtask queue cannot be read, but it is first in, first out. Each step queues a marker, so a microtask that
  // runs after the marker of step k, and before the next, was queued during step k.
  #marker = 0;

  constructor(
    readonly sites: Site[],
    private readonly host: Host,
    private readonly recorder: Recorder,
    private readonly clock: Clock,
  ) {}

  enter(index: number): Frame {
    const site = this.sites[index] as Site;
    const frame = { site, line: site.line, stay: -1 };
    this.#touch(frame);
    return frame;
  }

  line(frame: Frame, line: number): void {
    this.#touch(frame, line);
    if (!this.recorder.recording) return;
    this.step(
      "line",
      `Line ${line} runs because “${frame.site.name}” is on top of the stack, and nothing can cut in.`,
      line,
    );
  }

  lap(frame: Frame, line: number): void {
    this.#touch(frame, line);
    const { recorder, clock } = this;
    if (!recorder.recording) return;
    const last = this.#lastLap;
    const waiting = last.line === line && last.step === recorder.step && last.reads < clock.reads;
    if (!waiting) this.step("line", `The loop on line ${line} goes round, and every queue has to wait for it.`, line);
    this.#lastLap = { line, step: recorder.step, reads: clock.reads };
  }

  leave(frame: Frame): void {
    this.#touch(frame);
    this.#pop(frame, "return", "is over, so it leaves the stack");
  }

  await<T>(frame: Frame, value: T): T {
    this.#touch(frame);
    frame.pausedAt = "await";
    this.#pop(frame, "pause", "awaits, so it leaves the stack until the value has settled");
    return value;
  }

  yield<T>(frame: Frame, value: T): T {
    this.#touch(frame);
    frame.pausedAt = "yield";
    this.#pop(frame, "pause", "yields, so it leaves the stack but keeps its place");
    return value;
  }

  resume<T>(frame: Frame, value: T): T {
    this.#touch(frame);
    return value;
  }

  /** Stands in for the iterable of a `for await`, whose awaits are not in the source. It adds no microtask. */
  iterate(frame: Frame, iterable: Record<symbol, unknown> | undefined): unknown {
    const key = iterable?.[Symbol.asyncIterator] == null ? Symbol.iterator : Symbol.asyncIterator;
    const open = iterable?.[key];
    if (typeof open !== "function") throw new TypeError(`${typeof iterable} is not async iterable`);
    const iterator = open.call(iterable);
    const awaited = (method?: () => unknown): unknown => method && (() => this.await(frame, method.call(iterator)));
    return {
      [key]: () => ({
        next: awaited(iterator.next),
        get return() {
          return awaited(iterator.return);
        },
      }),
    };
  }

  /** An import. Its code was moved to the first line, so the stack of its error would point there. */
  link(frame: Frame, line: number, specifier: string, names: string[]): unknown {
    this.line(frame, line);
    try {
      return this.modules?.link(specifier, names);
    } catch (error) {
      throw Object.assign(error as Error, { stack: String(error) });
    }
  }

  named(fn: object, name: string): object {
    return Object.defineProperty(fn, "name", { value: name });
  }

  /** Starts the time budget. */
  start(): void {
    this.#deadline = realNow() + limits.time;
    this.turn();
  }

  step(kind: Step["kind"], why: string, line?: number, more?: Partial<Step>): void {
    if (!this.recorder.recording) return;
    this.recorder.add(kind, why, line, more);
    this.#mark(this.recorder.step);
  }

  /** Runs a callback for the host, as part of the latest step. */
  call(callback: () => void): void {
    const [hosted, depth] = [this.#hosted, this.#stack.length];
    this.#hosted = true;
    this.#jobStep = this.recorder.step;
    try {
      callback();
    } finally {
      this.#hosted = hosted;
      this.#unwind(depth);
    }
  }

  /** For a host function that a promise may call directly, as in `.then(console.log)`. */
  builtin(name: string): void {
    if (this.ending) throw halt;
    if (!this.#stack.length && !this.#hosted) this.#microtask(name, this.#ranBecause(name));
  }

  /** Ends the program at its next hook. */
  stop(ending: Ending): void {
    if (this.ending) return;
    this.ending = ending;
    this.#mark(-1); // What is queued from here on is only the program being torn down.
    this.#fuel = 0;
    this.recorder.stop(ending);
  }

  /** Charges the clock for the statements run, and stops a program that has used up its time. */
  settle(): void {
    if (this.ending) return;
    this.clock.work(fuelTank - this.#fuel);
    this.#fuel = fuelTank;
    if (realNow() < this.#deadline) return;
    const error = `Stopped after ${limits.time / 1000} s: ${this.#diagnosis()}.`;
    this.stop({ end: "budget", error, line: this.lastLine });
  }

  /** Notes that the loop has had a turn. */
  turn(): void {
    this.jobsInTask = { microtask: 0, tick: 0 };
    this.clock.reads = 0;
    this.#turnedAt = realNow();
  }

  #diagnosis(): string {
    const { microtask, tick } = this.jobsInTask;
    if (realNow() - this.#turnedAt < limits.time / 4)
      return "the program keeps giving the loop more to do, and never ends";
    if (tick > 1000) return "process.nextTick callbacks keep queueing more, which starves the loop";
    if (microtask > 1000) return "microtasks keep queueing more, which starves the loop";
    return `the stack never emptied, so the code around line ${this.lastLine} is endless or too slow`;
  }

  #mark(step: number): void {
    afterMicrotasksSoFar(() => {
      if (this.#marker >= 0) this.#marker = step;
      this.#unwind(0);
    });
  }

  /** Makes `frame` the running one. This is the hot path: it is all that a statement costs once the trace is full. */
  #touch(frame: Frame, line = frame.line): void {
    if (--this.#fuel < 0) this.#refuel(frame);
    if (frame.stay < 0) this.#push(frame);
    frame.line = this.lastLine = line;
  }

  #refuel(frame: Frame): void {
    this.settle();
    if (!this.ending) return;
    // The microtasks that the program left behind still run, as far as this, which shows that they were queued.
    if (frame.stay < 0 && !this.#stack.length && this.#marker >= 0 && !this.recorder.truncated) {
      this.recorder.arrive({ place: "microtasks", label: frame.site.name, line: frame.line, from: this.#marker });
    }
    throw halt;
  }

  #push(frame: Frame): void {
    const { recorder } = this;
    const { name } = frame.site;
    const { line, pausedAt } = frame;
    const caller = this.#stack[this.#stack.length - 1];
    if (!caller && !this.#hosted) {
      if (pausedAt)
        this.#microtask(
          `resume ${name}`,
          `What “${name}” waited for has settled, and its turn in the microtask queue has come, so it goes on.`,
          line,
        );
      else this.#microtask(name, this.#ranBecause(name), line);
    } else if (recorder.recording && (caller || recorder.step !== this.#jobStep)) {
      const by = caller ? `“${caller.site.name}”` : "The host";
      this.step("call", `${by} ${pausedAt ? "resumes" : "calls"} “${name}”, which goes on top of the stack.`, line);
    }
    this.#stack.push(frame);
    frame.stay = recorder.recording
      ? recorder.arrive({ place: "stack", label: name, line, from: recorder.step })
      : unrecorded;
  }

  #ranBecause(name: string): string {
    return `The stack is empty and “${name}” is first in the microtask queue, which is emptied before the loop moves on.`;
  }

  #microtask(label: string, why: string, line?: number): void {
    const { recorder } = this;
    this.jobsInTask.microtask++;
    if (this.host === "browser") recorder.phase = "microtasks";
    this.step("microtask", why, line);
    if (recorder.recording)
      recorder.arrive({ place: "microtasks", label, line, from: this.#marker, to: recorder.step });
  }

  #pop(frame: Frame, kind: Step["kind"], what: string): void {
    const depth = this.#stack.lastIndexOf(frame);
    if (this.recorder.recording) {
      const caller = this.#stack[depth - 1];
      const rest = caller ? `“${caller.site.name}” goes on` : "the stack is empty";
      const line = kind === "pause" ? frame.line : caller?.line;
      this.step(kind, `“${frame.site.name}” ${what}, and ${rest}.`, line);
    }
    this.#unwind(depth);
  }

  #unwind(depth: number): void {
    while (this.#stack.length > Math.max(depth, 0)) {
      const frame = this.#stack.pop() as Frame;
      this.recorder.depart(frame.stay);
      frame.stay = -1;
    }
  }
}
