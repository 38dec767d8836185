import type { Callback } from "../lab.js";
import { type Surroundings, Target } from "./target.js";

export function messageGlobals(host: Surroundings): Record<string, unknown> {
  const { lab } = host;
  const inNode = lab.order.model === "node";

  class MessagePort extends Target {
    #peer?: MessagePort;
    /** Messages that came before the port was started. */
    #backlog: unknown[] | undefined = [];
    /** Messages on their way. A browser queues a task for each only when the one before it is done. */
    readonly #inbox: unknown[] = [];
    #closed = false;
    /** In Node, a started port keeps the process alive. */
    readonly #handle = lab.newID();

    constructor(peer?: MessagePort) {
      super(host, ["message"]);
      this.#peer = peer;
      if (peer) peer.#peer = this;
    }

    postMessage(message: unknown): void {
      if (this.#peer) this.#peer.#receive(structuredClone(message));
    }

    start(): void {
      const backlog = this.#backlog;
      if (!backlog) return;
      this.#backlog = undefined;
      if (inNode && this.#peer) lab.schedule("hold", { label: "message port", run() {} }, { id: this.#handle });
      for (const data of backlog) this.#receive(data);
    }

    close(): void {
      this.#closed = true;
      for (const port of [this.#peer, this]) {
        if (!port) continue;
        port.#peer = undefined;
        lab.request("cancel", port.#handle);
      }
    }

    on(type: string, listener: Callback): this {
      this.addEventListener(type, (event) => listener(event.data));
      return this;
    }

    ref(): void {
      lab.request("ref", this.#handle);
    }

    unref(): void {
      lab.request("unref", this.#handle);
    }

    protected override listened(type: string, byProperty: boolean): void {
      if (type === "message" && (byProperty || inNode)) this.start();
    }

    #receive(data: unknown): void {
      if (this.#backlog) return void this.#backlog.push(data);
      if (this.#inbox.push(data) === 1 || inNode) this.#schedule();
    }

    #schedule(): void {
      lab.schedule("message", { label: "message event", line: lab.tracer.lastLine, listeners: () => this.#deliver() });
    }

    *#deliver(): ReturnType<Target["dispatch"]> {
      if (!this.#closed) yield* this.dispatch(new MessageEvent("message", { data: this.#inbox[0] }));
      this.#inbox.shift();
      if (this.#inbox.length && !inNode) this.#schedule();
    }
  }

  class MessageChannel {
    readonly port1 = new MessagePort();
    readonly port2 = new MessagePort(this.port1);
  }

  return { MessageChannel, MessagePort };
}
