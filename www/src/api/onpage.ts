// Starts a Go program on the page's own thread.
import { compile } from "./compile.js";
import { distURL } from "./worker.js";

type Globals = Record<string, unknown>;
type Runtime = new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };

const globals = globalThis as Globals;

/** Go's runtime adds a fake `process` and `path`. Left in place, they would make the page's other scripts think it Node. */
async function loadRuntime(): Promise<Globals> {
  const absent = ["Go", "process", "path"].filter((name) => !(name in globals));
  await import(distURL("pattern-runtime.js").href);
  const added = Object.fromEntries(absent.map((name) => [name, globals[name]]));
  for (const name of absent) delete globals[name];
  return added;
}

/** Returns a function that calls `load` once, or again if it has failed. */
function lazily<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => {
    loaded ??= load().catch((error: unknown) => {
      loaded = undefined;
      throw error;
    });
    return loaded;
  };
}

const runtime = lazily(loadRuntime);

/** Returns a function that gives what a program passes to `spinneretExport`. Its first call starts the program. */
export function onPage<Exports>(program: string): () => Promise<Exports> {
  return lazily(async () => {
    const [module, added] = await Promise.all([compile(distURL(`${program}.wasm`)), runtime()]);
    const go = new ((added.Go ?? globals.Go) as Runtime)();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    const { promise, resolve, reject } = Promise.withResolvers<Exports>();
    const lent = { ...added, spinneretExport: resolve };
    Object.assign(globals, lent);
    // Go runs until it first blocks, and has read its globals by then.
    go.run(instance).then(() => reject(new Error(`The ${program} program exited.`)), reject);
    for (const name of Object.keys(lent)) delete globals[name];
    return promise;
  });
}
