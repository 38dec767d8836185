import type { Callback } from "../lab.js";
import type { Bytes } from "./buffer.js";
import type { FileName } from "./disk.js";
import { EventEmitter, on } from "./events.js";

export type ReadOptions = string | { encoding?: string; highWaterMark?: number };

/** What `fs.createReadStream` returns: the events of a file that is opened, read in chunks and closed. */
export class ReadStream extends EventEmitter {
  readonly #fs: Record<string, Callback>;
  readonly #nextTick: Callback;
  readonly #chunkSize: number;
  #encoding?: string;
  #descriptor?: number;
  #position = 0;
  #flowing = false;
  /** A call to the thread pool is under way, as the opening is from the start. */
  #busy = true;
  #closing = false;
  #error?: unknown;

  constructor(fs: Record<string, Callback>, nextTick: Callback, name: FileName, options: ReadOptions = {}) {
    super();
    const { encoding, highWaterMark = 65536 } = typeof options === "string" ? { encoding: options } : options;
    [this.#fs, this.#nextTick, this.#encoding, this.#chunkSize] = [fs, nextTick, encoding, highWaterMark];
    fs.open?.(name, (error: unknown, descriptor: number) => {
      this.#busy = false;
      if (error) return this.destroy(error);
      this.#descriptor = descriptor;
      this.emit("open", descriptor);
      this.emit("ready");
      return this.#advance();
    });
  }

  override on(name: string | symbol, listener: Callback): this {
    super.on(name, listener);
    return name === "data" ? this.resume() : this;
  }

  setEncoding(encoding: string): this {
    this.#encoding = encoding;
    return this;
  }

  pause(): this {
    this.#flowing = false;
    return this;
  }

  resume(): this {
    this.#flowing = true;
    return this.#advance();
  }

  destroy(error?: unknown): this {
    this.#closing = true;
    this.#error ??= error;
    return this.#advance();
  }

  close(): this {
    return this.destroy();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<unknown> {
    const chunks = on(this, "data");
    this.once("close", () => chunks.return?.());
    try {
      for await (const [chunk] of chunks) yield chunk;
    } finally {
      this.destroy();
    }
  }

  #advance(): this {
    if (this.#busy || !(this.#closing || this.#flowing)) return this;
    this.#busy = true;
    const closed = (): void => {
      if (this.#error) this.emit("error", this.#error);
      this.emit("close");
    };
    if (!this.#closing) this.#fs.readFile?.(this.#descriptor, (error: unknown, all: Bytes) => this.#read(error, all));
    else if (this.#descriptor) this.#fs.close?.(this.#descriptor, () => this.#nextTick(closed));
    else this.#nextTick(closed);
    return this;
  }

  #read(error: unknown, all: Bytes): void {
    this.#busy = false;
    const chunk = all?.subarray(this.#position, this.#position + this.#chunkSize) as Bytes;
    if (error || this.#closing) {
      this.destroy(error ?? undefined);
    } else if (!chunk.length) {
      this.#nextTick(() => {
        this.emit("end");
        this.destroy();
      });
    } else if (this.#flowing) {
      this.#position += chunk.length;
      this.emit("data", this.#encoding ? chunk.toString(this.#encoding) : chunk);
      this.#advance();
    }
  }
}
