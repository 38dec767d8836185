// Boots one Go program in a worker. The first message brings its module; Go then takes over `onmessage`.
import "wasm_exec";
import { compile } from "../api/compile.js";

declare const Go: new () => {
  argv: string[];
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

// Go prints a panic through console.log just before it exits.
let cause = "";
const log = console.log;
console.log = (line: unknown, ...rest: unknown[]): void => {
  if (!cause && /^(panic|fatal error):/.test(String(line))) cause = String(line);
  log(line, ...rest);
};

function crash(error: unknown): void {
  self.postMessage({ event: "crash", error: cause || String(error) });
  self.close();
}

self.addEventListener("error", (event) => {
  event.preventDefault(); // It would otherwise become an error of the worker that started this one.
  crash(event.message);
});

interface Boot {
  /** Compiled, or its URL: taking in megabytes of wasm would make the page's own thread stutter. */
  module: WebAssembly.Module | string;
  args: string[];
}

async function run({ module, args }: Boot): Promise<void> {
  const wasmModule = typeof module === "string" ? await compile(module) : module;
  const go = new Go();
  go.argv = ["spinneret", ...args];
  Object.assign(self, { wasmModule });
  await go.run(await WebAssembly.instantiate(wasmModule, go.importObject));
}

self.onmessage = ({ data }: MessageEvent<Boot>): void => {
  run(data).then(() => crash("the program exited"), crash);
};
