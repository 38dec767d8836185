// Boots one Go program in a worker. The first message brings the compiled module; Go then takes over `onmessage`.
import "wasm_exec";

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
self.onmessage = ({ data }: MessageEvent<{ module: WebAssembly.Module; args: string[] }>): void => {
  const go = new Go();
  go.argv = ["spinneret", ...data.args];
  Object.assign(self, { wasmModule: data.module });
  WebAssembly.instantiate(data.module, go.importObject)
    .then((instance) => go.run(instance))
    .then(() => crash("the program exited"), crash);
};
