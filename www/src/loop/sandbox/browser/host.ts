import type { Turn } from "../../../gen/loop.js";
import type { Ending } from "../../trace.js";
import { Terminal } from "../console.js";
import type { Paced } from "../engine.js";
import { type Callback, fileName, type Host, type Lab, summarize, type Task } from "../lab.js";
import type { Modules } from "../tracer.js";
import { siteOrigin } from "../web/fetch.js";
import { webGlobals } from "../web/globals.js";
import { Target } from "../web/target.js";
import { clickEvent, Page } from "./dom.js";
import { checkCallback, timerGlobals } from "./timers.js";

const windowEvents = ["error", "unhandledrejection", "rejectionhandled", "message", "click", "load"];

class Window extends Target {
  protected override get face(): object {
    return globalThis;
  }

  protected override callHandler(handler: Callback, event: Event): void {
    if (event.type !== "error") return void super.callHandler(handler, event);
    const { message, error } = event as ErrorEvent;
    if (handler.call(globalThis, message, fileName, 0, 0, error) === true) event.preventDefault();
  }
}

function noModule(specifier: string): never {
  throw new TypeError(
    `Cannot import "${specifier}": no module is available in the browser model. The Node model has some.`,
  );
}

export class BrowserHost implements Host {
  readonly globals: Record<string, unknown>;
  readonly modules: Modules = {
    link: noModule,
    load: (specifier) => Promise.resolve(specifier).then(noModule),
    meta: { url: `${siteOrigin}/${fileName}` },
  };
  readonly #window: Window;
  readonly #page: Page;
  /** Rejections whose event is queued. */
  readonly #announced = new WeakMap<object, unknown>();
  /** A page survives its errors, but the trace reports the first. */
  #firstError?: Ending;
  #reporting = false;

  constructor(readonly lab: Lab) {
    const window = new Window(this, windowEvents);
    this.#window = window;
    this.#page = new Page(this, window);
    this.globals = {
      ...webGlobals(this, new Terminal(lab), checkCallback),
      ...timerGlobals(lab),
      window: globalThis,
      self: globalThis,
      location: new URL(siteOrigin),
      document: this.#page.document,
      button: this.#page.button,
      MutationObserver: this.#page.observerClass(),
      addEventListener: window.addEventListener.bind(window),
      removeEventListener: window.removeEventListener.bind(window),
      dispatchEvent: window.dispatchEvent.bind(window),
      reportError: (error: unknown) => this.uncaught(error),
      postMessage: (message: unknown) =>
        this.#announce(new MessageEvent("message", { data: structuredClone(message) })),
    };
  }

  *main(): Paced {
    const { lab } = this;
    for (const type of windowEvents) {
      Object.defineProperty(globalThis, `on${type}`, { ...Object.getOwnPropertyDescriptor(this.#window, `on${type}`) });
    }
    for (const delay of lab.order.clicks ?? []) {
      lab.schedule(
        "input",
        { label: "click on the button", listeners: () => this.#page.button.dispatch(clickEvent()) },
        { delay },
      );
    }
    const onError = (error: unknown): void => this.uncaught(error);
    yield* this.#callback(() => (lab.program.module ? lab.evaluateModule().catch(onError) : lab.evaluate("", "")));
  }

  *run(task: Task, turn: Turn): Paced {
    const { recorder } = this.lab;
    const { phase } = recorder;
    for (const run of this.lab.callbacks(task, turn)) {
      yield* this.#callback(run);
      recorder.phase = phase;
    }
  }

  idle(): Ending {
    return this.#firstError ?? { end: "done" };
  }

  uncaught(error: unknown): void {
    if (this.lab.tracer.ending) return;
    const event = Object.assign(new Event("error", { cancelable: true }), {
      error,
      message: `Uncaught ${summarize(error)}`,
    });
    if (!this.#reporting) {
      this.#reporting = true;
      this.#window.dispatchEvent(event);
      this.#reporting = false;
    }
    if (!event.defaultPrevented)
      this.#report(error, "Uncaught", "Nothing caught the error, so the browser reports it and carries on.");
  }

  #report(error: unknown, prefix: string, why: string): void {
    const ending = this.lab.reportUncaught(error, prefix, why);
    this.#firstError ??= ending;
  }

  /** One call from the browser into the program, and the microtask checkpoint after it. */
  *#callback(run: () => void): Paced {
    const { engine } = this.lab;
    this.lab.attempt(run, (error) => this.uncaught(error));
    yield;
    yield;
    if (this.lab.tracer.ending) return;
    for (const promise of engine.handledLate.splice(0)) {
      this.#announce(Object.assign(new Event("rejectionhandled"), { promise, reason: this.#announced.get(promise) }));
    }
    const fresh = [...engine.unhandled].filter(([promise]) => !this.#announced.has(promise));
    for (const [promise, reason] of fresh) this.#announced.set(promise, reason);
    if (fresh.length)
      this.lab.schedule("task", { label: "report unhandled rejections", listeners: () => this.#rejections(fresh) });
  }

  #announce(event: Event): void {
    this.lab.schedule("task", { label: `${event.type} event`, listeners: () => this.#window.dispatch(event) });
  }

  *#rejections(rejections: [Promise<unknown>, unknown][]): ReturnType<Target["dispatch"]> {
    for (const [promise, reason] of rejections) {
      if (!this.lab.engine.unhandled.delete(promise)) continue; // It got a handler while this task waited.
      const event = Object.assign(new Event("unhandledrejection", { cancelable: true }), { promise, reason });
      yield* this.#window.dispatch(event);
      if (event.defaultPrevented) continue;
      this.#report(
        reason,
        "Uncaught (in promise)",
        "A rejected promise still has no handler, so the browser reports it and carries on.",
      );
    }
  }
}
