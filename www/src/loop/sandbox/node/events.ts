import { inspect } from "../inspect.js";
import type { Callback } from "../lab.js";
import { abortError, checkCallback, coded } from "./errors.js";

type Name = string | symbol;
type Listener = Callback & { listener?: Callback };

// Kept outside the emitters, so that they work whether or not a subclass calls the constructor.
const tables = new WeakMap<object, Map<Name, Listener[]>>();
const maxima = new WeakMap<object, number>();

function table(emitter: object): Map<Name, Listener[]> {
  if (!tables.has(emitter)) tables.set(emitter, new Map());
  return tables.get(emitter) ?? new Map();
}

function add<E extends Emitter>(emitter: E, name: Name, listener: Listener, first: boolean): E {
  checkCallback(listener, "listener");
  if (table(emitter).has("newListener")) emitter.emit("newListener", name, listener.listener ?? listener);
  const others = table(emitter).get(name) ?? [];
  table(emitter).set(name, first ? [listener, ...others] : [...others, listener]);
  return emitter;
}

function onlyOnce(emitter: Emitter, name: Name, listener: Callback): Listener {
  checkCallback(listener, "listener");
  let fired = false;
  const wrapper = (...args: unknown[]): unknown => {
    if (fired) return;
    fired = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  };
  return Object.assign(wrapper, { listener });
}

class Emitter {
  on(name: Name, listener: Callback): this {
    return add(this, name, listener, false);
  }

  addListener(name: Name, listener: Callback): this {
    return add(this, name, listener, false);
  }

  prependListener(name: Name, listener: Callback): this {
    return add(this, name, listener, true);
  }

  once(name: Name, listener: Callback): this {
    return this.on(name, onlyOnce(this, name, listener));
  }

  prependOnceListener(name: Name, listener: Callback): this {
    return this.prependListener(name, onlyOnce(this, name, listener));
  }

  removeListener(name: Name, listener: Callback): this {
    const all = table(this).get(name) ?? [];
    const index = all.findLastIndex((each) => each === listener || each.listener === listener);
    if (index < 0) return this;
    if (all.length === 1) table(this).delete(name);
    else table(this).set(name, all.toSpliced(index, 1));
    if (table(this).has("removeListener")) this.emit("removeListener", name, all[index]?.listener ?? listener);
    return this;
  }

  off(name: Name, listener: Callback): this {
    return this.removeListener(name, listener);
  }

  removeAllListeners(name?: Name): this {
    for (const each of name === undefined ? this.eventNames() : [name]) {
      for (const listener of this.rawListeners(each).reverse()) this.removeListener(each, listener);
    }
    return this;
  }

  emit(name: Name, ...args: unknown[]): boolean {
    const listeners = table(this).get(name);
    if (!listeners && name === "error") {
      throw args[0] instanceof Error
        ? args[0]
        : coded(new Error(`Unhandled error. (${inspect(args[0])})`), "ERR_UNHANDLED_ERROR");
    }
    for (const listener of listeners ?? []) listener.apply(this, args);
    return !!listeners;
  }

  rawListeners(name: Name): Listener[] {
    return [...(table(this).get(name) ?? [])];
  }

  listeners(name: Name): Callback[] {
    return this.rawListeners(name).map((each) => each.listener ?? each);
  }

  listenerCount(name: Name): number {
    return table(this).get(name)?.length ?? 0;
  }

  eventNames(): Name[] {
    return [...table(this).keys()];
  }

  setMaxListeners(count: number): this {
    maxima.set(this, count);
    return this;
  }

  getMaxListeners(): number {
    return maxima.get(this) ?? 10;
  }
}

type Source = Emitter | EventTarget;
type Abortable = { signal?: AbortSignal };

/** Listens to `name` and to whatever ends the wait for it. Returns a function that stops. */
function watch(source: Source, name: string, { signal }: Abortable, heard: Callback, failed: Callback): () => void {
  if (signal?.aborted) throw abortError(signal);
  const aborted = (): unknown => signal && failed(abortError(signal));
  signal?.addEventListener("abort", aborted);
  if (!("on" in source)) source.addEventListener(name, heard);
  else if (name === "error") source.on(name, heard);
  else source.on(name, heard).on("error", failed);
  return () => {
    signal?.removeEventListener("abort", aborted);
    if ("on" in source) source.removeListener(name, heard).removeListener("error", failed);
    else source.removeEventListener(name, heard);
  };
}

// Async, as Node's is: returning a promise from it costs two more microtasks, and programs can see that.
async function once(source: Source, name: string, options: Abortable = {}): Promise<unknown[]> {
  if (options.signal?.aborted) throw abortError(options.signal);
  return new Promise((resolve, reject) => {
    const finish = <T>(settle: (value: T) => void, value: T): void => {
      stop();
      settle(value);
    };
    const stop = watch(
      source,
      name,
      options,
      (...args) => finish(resolve, args),
      (error) => finish(reject, error),
    );
  });
}

export function on(source: Source, name: string, options: Abortable = {}): AsyncIterableIterator<unknown[]> {
  type Result = IteratorResult<unknown[]>;
  const unread: unknown[][] = [];
  const readers: PromiseWithResolvers<Result>[] = [];
  const errors: unknown[] = [];
  let done = false;
  const close = (): Promise<Result> => {
    done = true;
    stop();
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  };
  const heard = (...value: unknown[]): unknown =>
    readers.length ? readers.shift()?.resolve({ value, done: false }) : unread.push(value);
  const stop = watch(source, name, options, heard, (error) => {
    if (readers.length) readers.shift()?.reject(error);
    else errors.push(error);
    void close();
  });
  return {
    next() {
      const value = unread.shift();
      if (value) return Promise.resolve({ value, done: false });
      if (errors.length) return Promise.reject(errors.pop());
      if (done) return close();
      const reader = Promise.withResolvers<Result>();
      readers.push(reader);
      return reader.promise;
    },
    return: close,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** Node's is a plain function, which older code calls as `EventEmitter.call(this)`. */
export const EventEmitter = new Proxy(Emitter, { apply() {} });
export type EventEmitter = Emitter;

Object.defineProperty(Emitter, "name", { value: "EventEmitter" });
Object.assign(Emitter, { EventEmitter, once, on, defaultMaxListeners: 10 });
