import type { Callback, Lab, Named } from "../lab.js";

interface Registration {
  type: string;
  listener: Callback | { handleEvent: Callback };
  capture: boolean;
  once: boolean;
}

type Options = boolean | { capture?: boolean; once?: boolean; signal?: AbortSignal };

const captures = (options?: Options): boolean => (typeof options === "object" ? !!options?.capture : !!options);

/** What every Target needs of its host. */
export interface Surroundings {
  lab: Lab;
  uncaught(error: unknown): void;
}

/**
 * An EventTarget whose dispatch can be taken one listener at a time. That is how the loop dispatches an event, and why
 * microtasks run between the listeners of a real click but not of `click()`.
 */
export class Target {
  readonly #host: Surroundings;
  readonly #registrations = new Set<Registration>();
  readonly #handlers = new Map<string, Registration>();

  /** `handled` names the events that have an `on…` property. */
  constructor(host: Surroundings, handled: string[] = []) {
    this.#host = host;
    for (const type of handled) {
      Object.defineProperty(this, `on${type}`, {
        get: () => this.#handlers.get(type)?.listener ?? null,
        set: (listener) => this.#setHandler(type, listener),
      });
    }
  }

  /** Where events bubble to. */
  protected get above(): Target | undefined {
    return undefined;
  }

  /** What listeners see as the target. */
  protected get face(): object {
    return this;
  }

  /** Called when a listener is added. */
  protected listened(_type: string, _byProperty: boolean): void {}

  /** Calls an `on…` property's function. */
  protected callHandler(handler: Callback, event: Event): void {
    if (handler.call(this.face, event) === false) event.preventDefault();
  }

  addEventListener(type: string, listener: Registration["listener"] | null, options?: Options): void {
    const { once = false, signal } = (typeof options === "object" && options) || {};
    if (!listener || signal?.aborted || this.#find(type, listener, options)) return;
    const registration = { type, listener, capture: captures(options), once };
    this.#registrations.add(registration);
    signal?.addEventListener("abort", () => this.#registrations.delete(registration));
    this.listened(type, false);
  }

  removeEventListener(type: string, listener: unknown, options?: Options): void {
    const registration = this.#find(type, listener, options);
    if (registration) this.#registrations.delete(registration);
  }

  dispatchEvent(event: Event): boolean {
    for (const { run } of this.dispatch(event)) this.#host.lab.attempt(run, (error) => this.#host.uncaught(error));
    return !event.defaultPrevented;
  }

  /** Yields each listener when its turn comes: capturing ones on the way down, then the others on the way up. */
  *dispatch(event: Event): Generator<Named & { run(): void }> {
    const path: Target[] = [];
    for (let target: Target | undefined = this; target; target = target.above) path.push(target);
    const stops = [
      ...path.toReversed().map((target) => ({ target, capture: true })),
      ...(event.bubbles ? path : [this]).map((target) => ({ target, capture: false })),
    ];
    const set = (name: string, value: unknown): unknown =>
      Object.defineProperty(event, name, { value, configurable: true });
    let silenced = false;
    set("target", this.face);
    set("stopImmediatePropagation", () => {
      silenced = true;
    });
    for (const { target, capture } of stops) {
      if (event.cancelBubble) break;
      set("currentTarget", target.face);
      set("eventPhase", target === this ? 2 : capture ? 1 : 3);
      for (const each of [...target.#registrations].filter((r) => r.type === event.type && r.capture === capture)) {
        if (silenced || !target.#registrations.has(each)) continue;
        if (each.once) target.#registrations.delete(each);
        const { listener } = each;
        const fn = typeof listener === "function" ? listener : listener.handleEvent;
        const run = (): unknown =>
          target.#handlers.get(event.type) === each
            ? target.callHandler(fn, event)
            : fn.call(fn === listener ? target.face : listener, event);
        yield { ...this.#host.lab.nameOf(fn), run };
      }
    }
    set("currentTarget", null);
    set("eventPhase", 0);
  }

  #find(type: string, listener: unknown, options?: Options): Registration | undefined {
    return this.#registrations
      .values()
      .find((r) => r.type === type && r.listener === listener && r.capture === captures(options));
  }

  #setHandler(type: string, listener: Callback | null): void {
    const registration = this.#handlers.get(type) ?? { type, listener: () => {}, capture: false, once: false };
    if (typeof listener !== "function") {
      this.#registrations.delete(registration);
      this.#handlers.delete(type);
      return;
    }
    this.#handlers.set(type, Object.assign(registration, { listener }));
    this.#registrations.add(registration);
    this.listened(type, true);
  }
}
