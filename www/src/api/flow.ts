// Go's flow helpers and TaskQueue, for JavaScript tasks. docs/patterns.md describes them.
// wasm/cmd/flow is the other end. Values and errors cross it in a box, so they come back as the same objects.
import { onPage } from "./onpage.js";

/** Called as in Node: with an error, or with none and a value. */
export type Callback<T> = (error?: unknown, value?: T) => void;

/** A task's last argument. Its `signal` is aborted when the task's result is no longer wanted. */
export type TaskCallback<T> = Callback<T> & { signal: AbortSignal };

/** A task returns a promise, or calls its callback. If it declares no callback, it may also return a plain value. */
export type Task<T> = ((callback: TaskCallback<T>) => PromiseLike<T> | T) | ((callback: TaskCallback<T>) => void);
export type Iteratee<Item> = (item: Item, callback: TaskCallback<unknown>) => unknown;

export interface FlowOptions {
  /** Aborting it starts no more tasks, and fails the whole with its reason. */
  signal?: AbortSignal;
}

/** Options, a final callback, or both. */
type Ending<T> = [options?: FlowOptions, done?: Callback<T>] | [done: Callback<T>];

interface Outcome {
  ok: boolean;
  value: unknown;
}

type Step = (signal: AbortSignal, before: Outcome) => Promise<Outcome>;

interface GoQueue {
  push(step: Step): void;
  pause(): void;
  resume(): void;
  cancel(): void;
  setLimit(limit: number): void;
  wait(drained: () => void): void;
  release(): void;
}

type Helper = "series" | "eachSeries" | "each" | "eachLimit" | "chain" | "all";

const go = onPage<
  Record<Helper, (signal: AbortSignal, ...args: unknown[]) => Promise<Outcome>> & { queue(limit: number): GoQueue }
>("flow");

/** Go's int has no infinity. */
const noLimit = 2 ** 31 - 1;

function checkLimit(limit: number): number {
  if (limit >= 1 && Math.floor(limit) === limit) return Math.min(limit, noLimit);
  throw new RangeError(`The limit must be a whole number of at least 1, not ${limit}.`);
}

function checkTask<F>(task: F): F {
  if (typeof task === "function") return task;
  throw new TypeError(
    `A task must be a function that starts the work, not ${task instanceof Promise ? "a promise" : typeof task}.`,
  );
}

function outcomeOf(result: PromiseLike<unknown>): Promise<Outcome> {
  return Promise.resolve(result).then(
    (value) => ({ ok: true, value }),
    (value: unknown) => ({ ok: false, value }),
  );
}

function unbox<T>({ ok, value }: Outcome): T {
  if (ok) return value as T;
  throw value;
}

/** Calls a task in either style. Only the first way in which it finishes counts. */
function perform<Args extends unknown[]>(
  task: (...args: [...Args, TaskCallback<unknown>]) => unknown,
  args: Args,
  signal: AbortSignal,
): Promise<Outcome> {
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  const callback: Callback<unknown> = (error, value) => (error ? reject(error) : resolve(value));
  const call = (): void => {
    signal.throwIfAborted();
    const returned = task(...args, Object.assign(callback, { signal })) as Partial<PromiseLike<unknown>> | undefined;
    if (typeof returned?.then === "function") returned.then(resolve, reject);
    else if (task.length <= args.length) resolve(returned);
  };
  // In a microtask, so that the user's code never runs on top of Go's stack.
  Promise.resolve().then(call).catch(reject);
  return outcomeOf(promise);
}

async function ask<T>(helper: Helper, { signal }: FlowOptions = {}, ...args: unknown[]): Promise<T[]> {
  const outcome = await (await go())[helper](signal ?? new AbortController().signal, ...args);
  return unbox<Outcome[]>(outcome).map((each) => unbox<T>(each));
}

/** Tells `done`, if there is one, of a result. If `done` itself throws, it is not called again. */
function report<T>(result: Promise<T>, done?: Callback<T>): Promise<T> {
  if (done) result.then((value) => done(null, value), done);
  return result;
}

function finish<T>([first, done]: Ending<T>, start: (options?: FlowOptions) => Promise<T>): Promise<T> {
  return typeof first === "function" ? report(start(), first) : report(start(first), done);
}

function iterate<Item>(
  helper: Helper,
  items: Iterable<Item>,
  limit: number,
  iteratee: Iteratee<Item>,
  ending: Ending<void>,
): Promise<void> {
  return finish(ending, async (options) => {
    checkTask(iteratee);
    const steps = [...items].map<Step>((item) => (signal) => perform<[Item]>(iteratee, [item], signal));
    await ask(helper, options, steps, checkLimit(limit));
  });
}

/** Runs tasks one after another, and gives their results. It stops at the first error. */
export function series<T>(tasks: Iterable<Task<T>>, ...ending: Ending<T[]>): Promise<T[]> {
  return finish(ending, async (options) => {
    const steps = [...tasks].map(checkTask).map<Step>((task) => (signal) => perform(task, [], signal));
    return ask<T>("series", options, steps);
  });
}

/** Calls `iteratee` for one item after another. It stops at the first error. */
export function eachSeries<Item>(
  items: Iterable<Item>,
  iteratee: Iteratee<Item>,
  ...ending: Ending<void>
): Promise<void> {
  return iterate("eachSeries", items, 1, iteratee, ending);
}

/** Calls `iteratee` for every item at once. The first error aborts the others' signals. */
export function each<Item>(items: Iterable<Item>, iteratee: Iteratee<Item>, ...ending: Ending<void>): Promise<void> {
  return iterate("each", items, noLimit, iteratee, ending);
}

/** Calls `iteratee` for every item, at most `limit` at once. The first error starts no more. */
export function eachLimit<Item>(
  items: Iterable<Item>,
  limit: number,
  iteratee: Iteratee<Item>,
  ...ending: Ending<void>
): Promise<void> {
  return iterate("eachLimit", items, limit, iteratee, ending);
}

/** The result of a task. It can be awaited like a promise, and a signal cancels a whole chain of them. */
export class Future<T> implements PromiseLike<T> {
  readonly #result: Promise<T>;
  readonly #options: FlowOptions | undefined;

  /** Starts a task, or adopts a promise. */
  constructor(task: Task<T> | Promise<T>, options?: FlowOptions) {
    this.#options = options;
    if (task instanceof Promise) this.#result = task;
    else this.#result = series<T>([checkTask(task)], options).then(([value]) => value as T);
  }

  /** The future of all the values, in order. It fails as soon as any of them does. */
  static all<T>(futures: Iterable<PromiseLike<T> | T>, options?: FlowOptions): Future<T[]> {
    const outcomes = [...futures].map((future) => outcomeOf(Promise.resolve(future)));
    return new Future(ask<T>("all", options, outcomes), options);
  }

  // biome-ignore lint/suspicious/noThenProperty: a future is meant to be awaited.
  then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Future<A | B> {
    let called = false;
    const next: Step = (signal, before) => {
      called = true;
      return outcomeOf(Promise.resolve(unbox<T>(before)).then(signal.aborted ? null : onValue));
    };
    const result = ask<A>("chain", this.#options, outcomeOf(this.#result), next).then(
      ([value]) => value as A,
      (error: unknown) => (onError && !called ? onError(error) : Promise.reject(error)),
    );
    // A handler may recover from the cancellation itself, so what follows one is no longer cancelled with the chain.
    return new Future<A | B>(result, onError ? undefined : this.#options);
  }
}

interface Pushed {
  task: Task<unknown>;
  settle(outcome: Outcome): void;
}

/** Runs tasks in the order that they were pushed, never more than a limit at once. */
export class TaskQueue {
  static readonly #abandoned = new FinalizationRegistry<GoQueue>((queue) => queue.release());

  readonly #queue: Promise<GoQueue>;
  readonly #waiting = new Set<Pushed>();
  readonly #running = new Set<Pushed>();
  /** Goes on from where it was, where a new iterator would step over every task taken so far. */
  readonly #line = this.#waiting.values();
  #limit: number;
  #stopped: Outcome | undefined;

  constructor(limit: number, { signal }: FlowOptions = {}) {
    const checked = checkLimit(limit);
    this.#limit = limit;
    this.#queue = go().then((exports) => {
      const queue = exports.queue(checked);
      TaskQueue.#abandoned.register(this, queue);
      return queue;
    });
    this.#queue.catch((error: unknown) => this.cancel(error));
    if (signal?.aborted) this.cancel(signal.reason);
    signal?.addEventListener("abort", () => this.cancel(signal.reason));
  }

  /** Lowering it interrupts nothing: no task starts until fewer are running. */
  get limit(): number {
    return this.#limit;
  }

  set limit(limit: number) {
    const checked = checkLimit(limit);
    this.#limit = limit;
    this.#tell((queue) => queue.setLimit(checked));
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  get running(): number {
    return this.#running.size;
  }

  /** Adds a task and gives its result. One that fails frees its slot like any other. */
  push<T>(task: Task<T>, done?: Callback<T>): Promise<T> {
    const { promise, resolve: settle } = Promise.withResolvers<Outcome>();
    checkTask(task);
    if (this.#stopped) settle(this.#stopped);
    else this.#waiting.add({ task, settle });
    this.#tell((queue) => queue.push(this.#runNext));
    return report(promise.then(unbox<T>), done);
  }

  /** Starts no more tasks until `resume`. Running ones carry on. */
  pause(): void {
    this.#tell((queue) => queue.pause());
  }

  resume(): void {
    this.#tell((queue) => queue.resume());
  }

  /** Fails every waiting, running and later task with `reason`, and aborts the running ones' signals. */
  cancel(reason: unknown = new DOMException("The queue was cancelled.", "AbortError")): void {
    this.#stopped ??= { ok: false, value: reason };
    for (const tasks of [this.#running, this.#waiting]) {
      for (const { settle } of tasks) settle(this.#stopped);
      tasks.clear();
    }
    this.#tell((queue) => queue.cancel());
  }

  /** Settles when no task is waiting or running. A task that waits for its own queue waits for ever. */
  async idle(): Promise<void> {
    const queue = await this.#queue;
    do await new Promise<void>((drained) => queue.wait(drained));
    while (this.waiting + this.running > 0); // Whoever awaited the last task may have pushed another.
  }

  /** Commands reach Go in order, once it has loaded. If it cannot load, the constructor cancels the queue. */
  #tell(command: (queue: GoQueue) => void): void {
    this.#queue.then(command, () => {});
  }

  /** Go hands out a slot, and the oldest task takes it: goroutines started together may run in any order. */
  readonly #runNext: Step = async (signal) => {
    if (this.#stopped) return this.#stopped;
    const pushed = this.#line.next().value as Pushed;
    this.#waiting.delete(pushed);
    this.#running.add(pushed);
    const outcome = await perform(pushed.task, [], signal);
    this.#running.delete(pushed);
    pushed.settle(outcome);
    return outcome;
  };
}
