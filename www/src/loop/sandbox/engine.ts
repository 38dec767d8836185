// The real engine under the model: its clock, its tasks and its promises. All is captured before the program runs,
// because the program gets other globals under the same names, and may replace the rest.

export const realNow = performance.now.bind(performance);
export const queueRealMicrotask = queueMicrotask.bind(self);
export const evaluate: (code: string) => unknown = Reflect.get(self, "eval");
const listen = addEventListener.bind(self);
const reject = Promise.reject.bind(Promise);
const { then } = Promise.prototype;

const settled = Object.defineProperty(Promise.resolve(), "constructor", { value: undefined });

/** A microtask that the program cannot notice, and cheaper than `queueMicrotask`. */
export function afterMicrotasksSoFar(callback: () => void): void {
  then.call(settled, callback);
}

/** Code that pauses, at each `yield`, until the engine has run all microtasks and begun a new task. */
export type Paced<T = void> = Generator<void, T, void>;

export type Outcome = { state: "pending" } | { state: "fulfilled" | "rejected"; value: unknown };

export class Engine {
  /** Rejected promises without a handler. It is up to date two `yield`s after the program last ran. */
  readonly unhandled = new Map<Promise<unknown>, unknown>();
  /** Promises that got a handler after they were taken from `unhandled`. */
  readonly handledLate: Promise<unknown>[] = [];
  /** Hears what the engine reports by itself, such as an error in a listener of a native EventTarget. */
  onError: (error: unknown) => void = () => {};
  readonly #observed = new WeakSet<object>();
  readonly #outcomes = new WeakMap<object, Outcome>();
  #peeking = false;

  constructor() {
    listen("error", (event) => {
      event.preventDefault();
      this.onError(event.error);
    });
    listen("rejectionhandled", ({ promise }) => this.unhandled.delete(promise) || this.handledLate.push(promise));
    // `then` and `await` both read a promise's constructor, which tells `peek` whether the program handles it.
    Object.defineProperty(Promise.prototype, "constructor", this.#constructorWatch());
  }

  /**
   * Drives `steps`. Each new task is the engine's report of a rejection made for the purpose: these reports come in
   * order, so by the next one, all of the program's own have arrived.
   */
  pace(steps: Paced): void {
    const signal = {};
    const advance = (): unknown => steps.next().done || reject(signal);
    listen("unhandledrejection", (event) => {
      event.preventDefault();
      if (event.reason === signal) advance();
      else this.unhandled.set(event.promise, event.reason);
    });
    advance();
  }

  /** The state of a promise, if an earlier `peek` has found it settled. */
  known(promise: object): Outcome | undefined {
    return this.#outcomes.get(promise);
  }

  /** Finds a promise's present state, which a browser reveals only to a microtask. */
  peek(promise: Promise<unknown>, report: (outcome: Outcome) => void): void {
    this.#peeking = true;
    try {
      then.call(
        promise,
        (value) => void this.#outcomes.set(promise, { state: "fulfilled", value }),
        (value) => {
          // To the engine this handler has dealt with the rejection, but to the program it has not.
          if (!this.#observed.has(promise) && !this.#outcomes.has(promise)) this.unhandled.set(promise, value);
          this.#outcomes.set(promise, { state: "rejected", value });
        },
      );
    } finally {
      this.#peeking = false;
    }
    afterMicrotasksSoFar(() => report(this.known(promise) ?? { state: "pending" }));
  }

  #constructorWatch(): PropertyDescriptor {
    const observe = (promise: Promise<unknown>): void => {
      if (this.#peeking) return;
      this.#observed.add(promise);
      if (this.#outcomes.has(promise)) this.unhandled.delete(promise);
    };
    return {
      get(this: Promise<unknown>) {
        observe(this);
        return Promise;
      },
      set(value: unknown) {
        Object.defineProperty(this, "constructor", { value, writable: true, configurable: true, enumerable: true });
      },
    };
  }
}
