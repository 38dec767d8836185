import type { Turn } from "../../../gen/loop.js";
import type { Ending } from "../../trace.js";
import { Terminal } from "../console.js";
import { afterMicrotasksSoFar, type Paced } from "../engine.js";
import { type Callback, type Host, type Lab, type Named, summarize, type Task } from "../lab.js";
import { halt } from "../tracer.js";
import { webGlobals } from "../web/globals.js";
import { Bytes } from "./buffer.js";
import { checkCallback, coded } from "./errors.js";
import { Library, mainPath } from "./modules.js";
import { home } from "./path.js";
import { createProcess, type Process } from "./process.js";
import { createTimers } from "./timers.js";

interface Tick extends Named {
  run(): void;
  stay: number;
}

/** How many microtasks an error in a module's body takes to get through Node 20's loader; one more after an await. */
const loaderMicrotasks = 3;

export class NodeHost implements Host {
  readonly globals: Record<string, unknown>;
  readonly modules: Library;
  readonly #process: Process;
  readonly #ticks = new Set<Tick>();
  #awaiting = false;
  /** No job has run since `beforeExit`. */
  #leaving = false;
  #exiting = false;

  constructor(readonly lab: Lab) {
    const terminal = new Terminal(lab);
    const timers = createTimers(lab);
    this.#process = createProcess(lab, terminal, {
      nextTick: (callback, ...args) => this.#nextTick(callback, args),
      exit: (code = this.#process.exitCode) => {
        this.#process.exitCode = code;
        this.#emitExit();
        lab.tracer.stop(this.#ending());
        throw halt;
      },
    });
    this.globals = {
      ...webGlobals(this, terminal, checkCallback),
      ...timers.callbacks,
      process: this.#process,
      global: globalThis,
      Buffer: Bytes,
    };
    this.modules = new Library(lab, this.#process, timers, this.globals);
  }

  *main(): Paced {
    const { lab } = this;
    if (lab.program.module) {
      // A module's body already runs inside a microtask, so the other microtasks go before the first tick.
      this.#attempt(() => this.#startModule());
      yield;
    } else {
      const { require } = this.modules;
      const module = { exports: {}, filename: mainPath };
      Object.assign(require, { main: module });
      this.#attempt(() => {
        const wrapper = lab.evaluate("(function (exports, require, module, __filename, __dirname) {", "})") as Callback;
        wrapper.call(module.exports, module.exports, require, module, mainPath, home);
      });
    }
    yield* this.#checkpoint();
  }

  *run(task: Task, turn: Turn): Paced {
    this.#leaving = false;
    for (const callback of this.lab.callbacks(task, turn)) {
      // After an error, Node goes straight on to the next timer or immediate.
      if (this.#attempt(callback) || !turn.more) yield* this.#checkpoint();
    }
  }

  idle(): Ending | Paced {
    if (this.#leaving || !this.#process.listenerCount("beforeExit")) return this.#exit();
    this.#leaving = true;
    this.lab.tracer.step(
      "task",
      "The loop has nothing left, so Node emits “beforeExit”, whose listeners may give it more.",
    );
    this.#attempt(() => this.#process.emit("beforeExit", this.#process.exitCode ?? 0));
    return this.#checkpoint();
  }

  uncaught(error: unknown, origin = "uncaughtException"): void {
    const { lab } = this;
    if (lab.tracer.ending) return;
    if (!this.#process.listenerCount("uncaughtException")) {
      this.#crash(error, origin);
      return;
    }
    lab.tracer.step(
      "error",
      "Nothing caught the error, so Node gives it to the “uncaughtException” listeners and carries on.",
    );
    const handle = (): unknown => this.#process.emit("uncaughtException", error, origin);
    if (lab.attempt(handle, (second) => this.#crash(second, "uncaughtException")) && !lab.tracer.ending) {
      lab.schedule("immediate", { label: "Node’s own, to run ticks left by the error", run() {} });
    }
  }

  #attempt(callback: () => void): boolean {
    return this.lab.attempt(callback, (error) => this.uncaught(error));
  }

  #startModule(): void {
    const fail = (error: unknown, left: number): void =>
      left > 1 ? afterMicrotasksSoFar(() => fail(error, left - 1)) : this.uncaught(error, "unhandledRejection");
    const settled = (): void => {
      this.#awaiting = false;
    };
    let paused = false;
    this.#awaiting = true;
    this.lab.evaluateModule().then(settled, (error) => {
      settled();
      fail(error, loaderMicrotasks + Number(paused));
    });
    afterMicrotasksSoFar(() => {
      paused = true;
    });
  }

  #nextTick(callback: Callback, args: unknown[]): void {
    checkCallback(callback);
    const { recorder } = this.lab;
    if (this.#exiting) return;
    const named = recorder.recording ? this.lab.nameOf(callback) : { label: "" };
    const stay = recorder.recording ? recorder.arrive({ place: "ticks", ...named, from: recorder.step }) : -1;
    this.#ticks.add({ ...named, stay, run: () => callback(...args) });
  }

  /** What Node does after each callback: all ticks, then all microtasks, until both are empty; then rejections. */
  *#checkpoint(): Paced {
    const { tracer, recorder } = this.lab;
    do {
      for (const tick of this.#ticks) {
        if (tracer.ending) return;
        this.#ticks.delete(tick);
        tracer.jobsInTask.tick++;
        tracer.step(
          "tick",
          `The stack is empty, so Node empties the nextTick queue before anything else, and “${tick.label}” is first.`,
          tick.line,
        );
        recorder.depart(tick.stay);
        if (!this.#attempt(tick.run)) return; // The rest wait until after the next callback.
      }
      yield;
      if (!this.#ticks.size) yield;
      tracer.settle();
    } while (!tracer.ending && (this.#ticks.size || this.#reportRejections()));
  }

  /** Returns whether there were any. */
  #reportRejections(): boolean {
    const { engine, tracer } = this.lab;
    const [late, unhandled] = [engine.handledLate.splice(0), [...engine.unhandled]];
    engine.unhandled.clear();
    for (const promise of late) this.#attempt(() => this.#process.emit("rejectionHandled", promise));
    for (const [promise, reason] of unhandled) {
      if (this.#process.listenerCount("unhandledRejection")) {
        tracer.step(
          "error",
          "Both queues are empty and a rejected promise still has no handler, so Node emits “unhandledRejection”.",
        );
        this.#attempt(() => this.#process.emit("unhandledRejection", reason, promise));
      } else {
        const message = `A promise was rejected with the reason "${summarize(reason)}", and nothing handled it.`;
        const wrapped = coded(new Error(message), "ERR_UNHANDLED_REJECTION", { name: "UnhandledPromiseRejection" });
        this.uncaught(Object.hasOwn(Object(reason), "stack") ? reason : wrapped, "unhandledRejection");
      }
    }
    return late.length + unhandled.length > 0;
  }

  #crash(error: unknown, origin: string): void {
    const what = origin === "unhandledRejection" ? "A rejected promise has no handler" : "Nothing caught the error";
    const ending = this.lab.reportUncaught(
      error,
      "Uncaught",
      `${what}, so Node ends the process, and whatever is queued never runs.`,
    );
    this.#process.exitCode = 1;
    this.#emitExit();
    this.lab.tracer.stop(ending);
  }

  *#exit(): Paced {
    this.#emitExit();
    if (this.#awaiting) this.#process.exitCode ??= 13;
    yield;
    this.lab.tracer.stop(this.#ending());
  }

  #emitExit(): void {
    if (this.#exiting) return;
    this.#exiting = true;
    this.lab.recorder.phase = "exit";
    if (!this.#process.listenerCount("exit")) return;
    this.lab.tracer.step("task", "The process is ending, so Node emits “exit”; the loop will not turn again.");
    this.#attempt(() => this.#process.emit("exit", this.#process.exitCode ?? 0));
  }

  #ending(): Ending {
    const code = this.#process.exitCode;
    if (!code) return { end: "done" };
    const cause = this.#awaiting && code === 13 ? ", because its top-level await never settled" : "";
    return { end: "error", error: `The process exited with code ${code}${cause}.` };
  }
}
