// A stand-in for `net`. Its servers and sockets reach only each other, and call back in the phases that real ones do.
import type { Op } from "../../../gen/loop.js";
import type { Callback, Lab } from "../lab.js";
import { Bytes } from "./buffer.js";
import { coded } from "./errors.js";
import { EventEmitter } from "./events.js";

const released = Symbol("a socket was destroyed");

/** Reads the arguments of `listen` and `connect`. */
function address(args: unknown[]): { port: number; host: string; callback?: Callback } {
  const given =
    typeof args[0] === "object"
      ? args[0]
      : { port: Number(args[0]) || 0, host: args.find((arg, i) => i && typeof arg === "string") };
  const { port = 0, host = "127.0.0.1" } = given as { port?: number; host?: string };
  return { port, host, callback: args.find((arg): arg is Callback => typeof arg === "function") };
}

export function createNet(lab: Lab, nextTick: (callback: Callback) => void): object {
  const servers = new Map<number, Server>();
  const later = (op: Op, label: string, run: () => unknown): number =>
    lab.schedule(op, { label, line: lab.tracer.lastLine, run });
  const tick = (label: string, run: () => unknown): void => nextTick(lab.tracer.named(run, label) as Callback);

  /** Something open, which keeps the loop alive. */
  class Handle extends EventEmitter {
    #id = 0;

    ref(): this {
      lab.request("ref", this.#id);
      return this;
    }

    unref(): this {
      lab.request("unref", this.#id);
      return this;
    }

    protected hold(label: string): void {
      this.#id = later("hold", label, () => {});
    }

    protected release(): void {
      lab.request("cancel", this.#id);
    }
  }

  class Socket extends Handle {
    destroyed = false;
    #peer?: Socket;
    #encoding?: string;
    /** What was done before the connection was made. */
    #early?: (() => void)[];
    #unread: Bytes[] = [];
    #reading = false;
    #flowing = false;
    #ending = false;
    #finished = false;
    #peerEnded = false;
    #ended = false;

    connect(...args: unknown[]): this {
      const { port, host, callback } = address(args);
      if (callback) this.once("connect", callback);
      this.#early = [];
      this.hold("client socket");
      tick("start connecting", () => {
        const server = /^(localhost|127\.0\.0\.1)$/.test(host) ? servers.get(port) : undefined;
        if (!server) {
          const refusal = coded(new Error(`connect ECONNREFUSED ${host}:${port}`), "ECONNREFUSED", {
            syscall: "connect",
            port,
          });
          return later("message", "connection refused", () => this.destroy(refusal));
        }
        const accepted = new Socket();
        [this.#peer, accepted.#peer] = [accepted, this];
        later("message", "connection event", () => {
          accepted.hold("server socket");
          server.accept(accepted);
        });
        later("message", "connect event", () => this.#connected());
      });
      return this;
    }

    #connected(): void {
      const early = this.#early ?? [];
      this.#early = undefined;
      if (this.destroyed) return;
      this.emit("connect");
      for (const act of early) act();
    }

    override on(name: string | symbol, listener: Callback): this {
      if (name === "data") this.resume();
      return super.on(name, listener);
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
      if (this.#unread.length && !this.#reading) tick("resume reading", () => this.#deliver());
      return this;
    }

    pipe(sink: Socket): Socket {
      this.on("data", (chunk) => sink.write(chunk)).on("end", () => sink.end());
      return sink;
    }

    write(data: unknown, callback?: Callback): boolean {
      const bytes = Bytes.create(data);
      this.#whenConnected(() => {
        if (this.#peer) this.#peer.#receive(bytes);
        if (typeof callback === "function") nextTick(callback);
      });
      return true;
    }

    end(data?: unknown, callback?: Callback): this {
      const done = typeof data === "function" ? (data as Callback) : callback;
      if (done) this.once("finish", done);
      if (data !== undefined && data !== done) this.write(data);
      if (this.#ending) return this;
      this.#ending = true;
      const shutdown = (): unknown =>
        later("defer", "socket shutdown", () => {
          if (this.#peer) this.#peer.#receive();
          tick("finish event", () => this.#finish());
        });
      this.#whenConnected(shutdown);
      return this;
    }

    destroy(error?: Error): this {
      if (this.destroyed) return this;
      this.destroyed = true;
      this.release();
      if (this.#peer) this.#peer.#receive();
      if (error) tick("error event", () => this.emit("error", error));
      later("close", "close event", () => this.emit("close", !!error));
      this.emit(released);
      return this;
    }

    #whenConnected(act: () => void): void {
      if (this.#early) this.#early.push(act);
      else if (!this.destroyed) act();
    }

    #finish(): void {
      this.#finished = true;
      this.emit("finish");
      if (this.#ended) this.destroy();
    }

    /** Takes data, or else the end of it. Data that is sent before the poll phase reads it arrives as one chunk. */
    #receive(bytes?: Bytes): void {
      if (this.destroyed || this.#peerEnded) return;
      if (bytes) this.#unread.push(bytes);
      else this.#peerEnded = true;
      if (this.#reading) return;
      this.#reading = true;
      later("message", bytes ? "data event" : "end of data", () => this.#deliver());
    }

    #deliver(): void {
      this.#reading = false;
      if (this.destroyed || this.#ended || (this.#unread.length && !this.#flowing)) return;
      if (this.#unread.length) {
        const chunk = Bytes.concat(this.#unread.splice(0));
        if (this.#peerEnded) later("message", "end of data", () => this.#deliver());
        this.emit("data", this.#encoding ? chunk.toString(this.#encoding) : chunk);
      } else if (this.#peerEnded) {
        this.#ended = true;
        tick("end event", () => {
          this.emit("end");
          if (this.#finished) this.destroy();
          else this.end();
        });
      }
    }
  }

  class Server extends Handle {
    listening = false;
    #port = 0;
    #sockets = 0;

    listen(...args: unknown[]): this {
      const { port, callback } = address(args);
      if (callback) this.once("listening", callback);
      if (servers.has(port)) {
        tick("error event", () =>
          this.emit("error", coded(new Error(`listen EADDRINUSE: address already in use :::${port}`), "EADDRINUSE")),
        );
        return this;
      }
      this.#port = port || 40000 + lab.newID();
      this.listening = true;
      servers.set(this.#port, this);
      this.hold(`server on port ${this.#port}`);
      tick("listening event", () => this.emit("listening"));
      return this;
    }

    address(): object {
      return { address: "127.0.0.1", family: "IPv4", port: this.#port };
    }

    close(callback?: Callback): this {
      if (callback) this.once("close", callback);
      this.listening = false;
      servers.delete(this.#port);
      this.release();
      this.#closeIfIdle();
      return this;
    }

    accept(socket: Socket): void {
      this.#sockets++;
      socket.once(released, () => {
        this.#sockets--;
        this.#closeIfIdle();
      });
      this.emit("connection", socket);
    }

    #closeIfIdle(): void {
      if (!this.listening && !this.#sockets) tick("server close event", () => this.emit("close"));
    }
  }

  const connect = (...args: unknown[]): Socket => new Socket().connect(...args);
  const createServer = (...args: unknown[]): Server => {
    const { callback } = address(args);
    return callback ? new Server().on("connection", callback) : new Server();
  };
  return { Socket, Server, connect, createConnection: connect, createServer };
}
