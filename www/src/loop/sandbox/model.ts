import wasmExec from "wasm_exec" with { type: "text" };
import type { Report, Setup, Turn } from "../../gen/loop.js";

/** The Go model of the event loop, in core/loop. */
export interface Model {
  start(setup: Setup): void;
  next(report: Report): Turn;
}

interface GoGlobals {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
}

/** What wasm/cmd/loop exports. */
type Exports = Record<"reserve" | "start" | "next", (size: number) => number> & { mem: WebAssembly.Memory };

/** The form that loop.ParseReport reads. */
function writeReport({ now, quiet, requests }: Report): string {
  let text = `${now}\t${quiet ? 1 : 0}\n`;
  for (const { op, id, step, at, delay = 0, label = "", path = "" } of requests) {
    text += `${op}\t${id}\t${step}\t${at}\t${delay}\t${label.replace(/[\t\n]/g, " ")}\t${path}\n`;
  }
  return text;
}

export async function loadModel(module: WebAssembly.Module): Promise<Model> {
  // The program is about to take over the real globals, clock and timers included, so Go gets a set of its own.
  const borrowed = {
    ...{ Object, Array, Uint8Array, Error, Date, Reflect, TextEncoder, TextDecoder, console, crypto, performance },
    setTimeout: setTimeout.bind(self),
    clearTimeout: clearTimeout.bind(self),
  };
  const globals = { ...borrowed } as unknown as GoGlobals;
  const names = Object.keys(borrowed);
  new Function("globalThis", ...names, wasmExec)(globals, ...Object.values(borrowed));
  const go = new globals.Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  void go.run(instance);

  const exports = instance.exports as Exports;
  const [encoder, decoder, { parse }] = [new TextEncoder(), new TextDecoder(), JSON];
  const buffer = (size: number): Uint8Array => {
    const address = exports.reserve(size); // First, for it may grow the memory.
    return new borrowed.Uint8Array(exports.mem.buffer, address, size);
  };
  const call = (method: "start" | "next", text: string): string => {
    const size = exports[method](encoder.encodeInto(text, buffer(text.length * 3)).written);
    const answer = decoder.decode(buffer(Math.abs(size)));
    if (size < 0) throw new Error(answer);
    return answer;
  };
  return {
    start: ({ host, module, flips }) => call("start", [host, module, ...flips].join(" ")),
    next: (report) => parse(call("next", writeReport(report))),
  };
}
