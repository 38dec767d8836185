import wasmExec from "wasm_exec" with { type: "text" };
import type { Report, Setup, Turn } from "../../gen/loop.js";

/** The Go model of the event loop, in core/loop. */
export interface Model {
  start(setup: Setup): void;
  next(report: Report): Turn;
}

interface GoGlobals {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  start(json: string): string | Error;
  next(json: string): string | Error;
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
  void go.run(await WebAssembly.instantiate(module, go.importObject));

  const { parse, stringify } = JSON;
  const call = <T>(method: "start" | "next", argument: Setup | Report): T => {
    const answer = globals[method](stringify(argument));
    if (typeof answer !== "string") throw answer;
    return parse(answer);
  };
  return { start: (setup) => call("start", setup), next: (report) => call("next", report) };
}
