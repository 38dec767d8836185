import { distURL } from "../api/worker.js";

const loadPatience = 30_000;

/** The worker's code keeps its own bindings of these, because a program may declare, say, a global `Promise` of its own. */
const builtins = `Array, Boolean, Date, Error, Event, Function, JSON, Map, Math, Number, Object, Promise, Proxy, Reflect, RegExp, Set, String, Symbol, TypeError, URL, WeakMap, WeakSet`;

async function download(name: string): Promise<Response> {
  const response = await fetch(distURL(name));
  if (!response.ok) throw new Error(`Cannot load ${response.url}: status ${response.status}. Was the site built?`);
  return response;
}

/** Resolves when the frame's script is listening. A refused frame fires no error, so only time can tell. */
function loaded(frame: HTMLIFrameElement): Promise<void> {
  const signal = AbortSignal.timeout(loadPatience);
  return new Promise((resolve, reject) => {
    addEventListener("message", ({ source }) => source === frame.contentWindow && resolve(), { signal });
    signal.onabort = (): void => reject(new Error(`Cannot load the lab’s sandbox from ${frame.src}.`));
  });
}

/**
 * The hidden frame that programs run in. It has an opaque origin and no network, so the page downloads its code for
 * it. Each program gets a fresh worker, and the next one starts ahead of need.
 */
export class Frame {
  #element?: HTMLIFrameElement;
  #spare?: Promise<MessagePort>;

  /** A port to a worker that is ready for an Order. */
  async take(): Promise<MessagePort> {
    if (!this.#element?.isConnected) this.destroy();
    const port = this.#spare ?? this.#open();
    this.#spare = undefined;
    try {
      return await port;
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** Replaces the worker that was taken. */
  recycle(): void {
    this.#spare = this.#spawn({});
    this.#spare.catch(() => {}); // The next `take` reports it.
  }

  /** Ends the worker, whatever it is doing, and frees all that it allocated. */
  destroy(): void {
    this.#element?.remove();
    this.#element = this.#spare = undefined;
  }

  async #open(): Promise<MessagePort> {
    const frame = document.createElement("iframe");
    frame.sandbox.add("allow-scripts");
    frame.hidden = true;
    frame.title = "Event-loop sandbox";
    frame.src = distURL("loop.html").href;
    this.#element = document.documentElement.appendChild(frame);
    const [script, wasm] = await Promise.all([
      download("loop-worker.js").then((response) => response.text()),
      download("loop.wasm").then((response) => response.arrayBuffer()),
      loaded(frame),
    ]);
    return this.#spawn({ script: `{ const { ${builtins} } = self; ${script}\n}`, wasm });
  }

  #spawn(code: { script?: string; wasm?: ArrayBuffer }): Promise<MessagePort> {
    const [toWorker, failures] = [new MessageChannel(), new MessageChannel()];
    const transfer = [toWorker.port2, failures.port2, ...(code.wasm ? [code.wasm] : [])];
    this.#element?.contentWindow?.postMessage(code, "*", transfer);
    return new Promise<MessagePort>((resolve, reject) => {
      const fail = (cause: string): void => reject(new Error(`The lab’s sandbox failed: ${cause}`));
      AbortSignal.timeout(loadPatience).onabort = (): void => fail("its worker did not answer");
      failures.port1.onmessage = ({ data }): void => fail(data);
      toWorker.port1.onmessage = ({ data }): void => (data === "ready" ? resolve(toWorker.port1) : fail(data));
    }).finally(() => failures.port1.close());
  }
}
