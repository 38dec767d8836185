// The page's end of a Go worker. wasm/bridge/serve.go is the other end.

interface Message {
  id?: number;
  event?: string;
  json?: string;
  bytes?: Uint8Array;
  error?: string;
}

interface Pending {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export interface CallOptions {
  /** Sent beside the arguments. Its buffer is transferred. */
  bytes?: Uint8Array;
  signal?: AbortSignal;
}

/** The address of a file in `dist`, under whatever prefix the site is served. */
export function distURL(name: string): URL {
  return new URL(name, import.meta.url);
}

/** One of the programs in `wasm/cmd`. It starts on first use, and again after a crash. */
export class GoWorker {
  readonly #program: string;
  readonly #pending = new Map<number, Pending>();
  readonly #listeners = new Map<string, Set<(payload: never) => void>>();
  #worker: Promise<Worker> | undefined;
  #lastID = 0;

  constructor(program: string) {
    this.#program = program;
  }

  /** Settles once the program answers calls. */
  start(): Promise<Worker> {
    this.#worker ??= this.#boot().catch((error: unknown) => {
      this.#worker = undefined;
      throw error;
    });
    return this.#worker;
  }

  /** Ends the program and frees its memory. Calls under way reject. */
  stop(): void {
    this.#worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) reject(new Error(`The ${this.#program} worker was stopped`));
  }

  /** Listens to an event that Go emits, or to `crash`, whose payload is an Error. Returns a function that stops. */
  on<T>(event: string, listener: (payload: T) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  async call<T>(method: string, args: unknown = null, { bytes, signal }: CallOptions = {}): Promise<T> {
    const json = JSON.stringify(args);
    const worker = await this.start();
    signal?.throwIfAborted();
    const id = ++this.#lastID;
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const abort = (): void => {
      worker.postMessage({ id });
      reject(signal?.reason);
    };
    this.#pending.set(id, { resolve, reject });
    signal?.addEventListener("abort", abort);
    worker.postMessage({ id, method, json, bytes }, bytes ? [bytes.buffer as ArrayBuffer] : []);
    try {
      return (await promise) as T;
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener("abort", abort);
    }
  }

  async #boot(): Promise<Worker> {
    const worker = new Worker(distURL("worker.js"), { name: this.#program });
    const ready = Promise.withResolvers<Worker>();
    const crash = (cause: string): void => {
      const error = new Error(`The ${this.#program} worker crashed: ${cause}`);
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      this.#worker = undefined;
      ready.reject(error);
      for (const { reject } of this.#pending.values()) reject(error);
      this.#emit("crash", error);
    };
    worker.onerror = (event): void => crash(event.message || "its script could not be loaded");
    worker.onmessage = ({ data }: MessageEvent<Message>): void => {
      if (data.event === "ready") ready.resolve(worker);
      else if (data.event === "crash") crash(data.error ?? "");
      else this.#receive(data);
    };
    worker.postMessage({ module: distURL(`${this.#program}.wasm`).href, args: [] });
    return ready.promise;
  }

  #receive({ id = 0, event, json = "null", bytes, error }: Message): void {
    if (error !== undefined) this.#pending.get(id)?.reject(new Error(error));
    else if (event) this.#emit(event, bytes ?? JSON.parse(json));
    else this.#pending.get(id)?.resolve(bytes ?? JSON.parse(json));
  }

  #emit(event: string, payload: unknown): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(payload as never);
  }
}
