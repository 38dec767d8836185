import type { Callback, Lab } from "../lab.js";
import { abortError, checkCallback } from "./errors.js";
import { customPromisify } from "./util.js";

const longestDelay = 2 ** 31 - 1;

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

/** What `timers` and `timers/promises` export. */
export interface Timers {
  callbacks: Record<string, Callback> & { setImmediate: Callback };
  promises: object;
}

export function createTimers(lab: Lab): Timers {
  const byNumber = new Map<number, Handle>();

  class Handle {
    readonly #id = lab.newID();
    #ref = true;
    #cancelled = false;

    ref(): this {
      this.#ref = true;
      lab.request("ref", this.#id);
      return this;
    }

    unref(): this {
      this.#ref = false;
      lab.request("unref", this.#id);
      return this;
    }

    hasRef(): boolean {
      return this.#ref;
    }

    close(): this {
      this.#cancelled = true;
      lab.request("cancel", this.#id);
      return this;
    }

    [Symbol.toPrimitive](): number {
      byNumber.set(this.#id, this);
      return this.#id;
    }

    protected start(
      op: "timer" | "immediate",
      callback: Callback,
      run: () => void,
      delay?: number,
      at = lab.clock.now,
    ): void {
      if (this.#cancelled) return;
      lab.schedule(op, { ...lab.nameOf(callback), run }, { id: this.#id, delay, at });
      if (!this.#ref) this.unref();
    }
  }

  class Timeout extends Handle {
    readonly #restart: (at?: number) => void;

    constructor(callback: Callback, after: number, args: unknown[], repeats: boolean) {
      super();
      checkCallback(callback);
      const delay = after >= 1 && after <= longestDelay ? Number(after) : 1;
      const run = (): void => {
        const started = lab.clock.now;
        try {
          callback.apply(this, args);
        } finally {
          if (repeats) this.#restart(started);
        }
      };
      this.#restart = (at): void => this.start("timer", callback, run, delay, at);
      this.#restart();
    }

    refresh(): this {
      this.#restart();
      return this;
    }
  }

  class Immediate extends Handle {
    constructor(callback: Callback, args: unknown[]) {
      super();
      checkCallback(callback);
      this.start("immediate", callback, () => callback.apply(this, args));
    }
  }

  lab.tracer.named(Timeout, "Timeout");
  lab.tracer.named(Immediate, "Immediate");

  function promised(start: (resolve: Callback) => Handle, { signal, ref = true }: Options): Promise<unknown> {
    if (signal?.aborted) return Promise.reject(abortError(signal));
    const { promise, resolve, reject } = Promise.withResolvers();
    const handle = start(resolve);
    if (!ref) handle.unref();
    if (!signal) return promise;
    const abort = (): void => {
      handle.close();
      reject(abortError(signal));
    };
    signal.addEventListener("abort", abort);
    // Node wraps the promise twice to remove its listener, and a program can count the microtasks that this takes.
    const unlisten = (): void => signal.removeEventListener("abort", abort);
    return new Promise((a, b) => new Promise((c, d) => promise.then(c, d)).finally(unlisten).then(a, b));
  }

  const sleep = (delay: number, value?: unknown, options: Options = {}): Promise<unknown> =>
    promised((resolve) => new Timeout(resolve, delay, [value], false), options);
  const immediate = (value?: unknown, options: Options = {}): Promise<unknown> =>
    promised((resolve) => new Immediate(resolve, [value]), options);

  async function* beats(delay: number, value?: unknown, { signal, ref = true }: Options = {}): AsyncGenerator<unknown> {
    let owed = 0;
    let wake: (outcome?: unknown) => void = () => {};
    const interval = new Timeout(() => wake(void owed++), delay, [], true);
    if (!ref) interval.unref();
    signal?.addEventListener("abort", () => wake(void interval.close()));
    try {
      while (!signal?.aborted) {
        if (!owed) {
          await new Promise((resolve) => {
            wake = resolve;
          });
        }
        for (; owed > 0; owed--) yield value;
      }
      throw abortError(signal);
    } finally {
      interval.close();
    }
  }

  const clear =
    (kind: typeof Timeout | typeof Immediate): Callback =>
    (given) => {
      const handle = typeof given === "object" ? given : byNumber.get(Number(given));
      if (handle instanceof kind) handle.close();
    };
  const callbacks: Timers["callbacks"] = {
    setTimeout: (callback, delay, ...args) => new Timeout(callback, delay, args, false),
    setInterval: (callback, delay, ...args) => new Timeout(callback, delay, args, true),
    setImmediate: (callback, ...args) => new Immediate(callback, args),
    clearTimeout: clear(Timeout),
    clearInterval: clear(Timeout),
    clearImmediate: clear(Immediate),
  };
  Object.defineProperty(callbacks.setTimeout, customPromisify, { value: sleep });
  Object.defineProperty(callbacks.setImmediate, customPromisify, { value: immediate });
  const scheduler = {
    wait: (delay: number, options?: Options) => sleep(delay, undefined, options),
    yield: () => immediate(),
  };
  return { callbacks, promises: { setTimeout: sleep, setImmediate: immediate, setInterval: beats, scheduler } };
}
