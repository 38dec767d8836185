import { fileName, type Lab } from "../lab.js";
import type { Modules } from "../tracer.js";
import { assert, strictAssert } from "./assert.js";
import { Bytes } from "./buffer.js";
import { Disk } from "./disk.js";
import { coded } from "./errors.js";
import { EventEmitter } from "./events.js";
import { createFS } from "./fs.js";
import { createNet } from "./net.js";
import { home, path } from "./path.js";
import type { Process } from "./process.js";
import type { Timers } from "./timers.js";
import { createUtil } from "./util.js";

export const mainPath = `${home}/${fileName}`;

/** How many microtasks Node 20's loader takes to import a built-in module. */
const loaderMicrotasks = 15;

/** Node's built-in modules, for `require` and `import`. */
export class Library implements Modules {
  readonly meta = { url: `file://${mainPath}`, filename: mainPath, dirname: home };
  readonly #modules: Map<string, unknown>;

  constructor(lab: Lab, process: Process, timers: Timers, globals: Record<string, unknown>) {
    const disk = new Disk();
    disk.writeFile(mainPath, lab.program.source);
    const fs = createFS(lab, disk, process.nextTick);
    const modules = {
      assert,
      "assert/strict": strictAssert,
      buffer: { Buffer: Bytes },
      console: globals.console,
      events: EventEmitter,
      fs,
      "fs/promises": fs.promises,
      module: { createRequire: () => this.require },
      net: createNet(lab, process.nextTick),
      os: { EOL: "\n", tmpdir: () => "/tmp" },
      path,
      perf_hooks: { performance: globals.performance },
      process,
      timers: { ...timers.callbacks, promises: timers.promises },
      "timers/promises": timers.promises,
      url: { URL, URLSearchParams, fileURLToPath: (url: string) => new URL(url).pathname },
      util: createUtil(lab, process.nextTick),
    };
    this.#modules = new Map(Object.entries(modules));
  }

  readonly require = (specifier: string): unknown => this.#find(specifier, "MODULE_NOT_FOUND");

  link(specifier: string, names: string[]): unknown[] {
    const namespace = this.#namespace(specifier);
    const missing = names.find((name) => name !== "*" && !(name in namespace));
    if (missing) {
      throw new SyntaxError(
        `The lab's module '${specifier}' does not provide an export named '${missing}'. It has: ${Object.keys(namespace).join(", ")}.`,
      );
    }
    return names.map((name) => (name === "*" ? namespace : namespace[name]));
  }

  async load(specifier: string): Promise<object> {
    for (let i = 0; i < loaderMicrotasks; i++) await undefined;
    return this.#namespace(specifier);
  }

  #namespace(specifier: string): Record<string, unknown> {
    const exports = this.#find(specifier, "ERR_MODULE_NOT_FOUND") as object;
    return { ...exports, default: exports };
  }

  #find(specifier: string, code: string): unknown {
    const found = this.#modules.get(String(specifier).replace(/^node:/, ""));
    if (found) return found;
    throw coded(
      new Error(`Cannot find module '${specifier}'. Available in the lab: ${[...this.#modules.keys()].join(", ")}.`),
      code,
    );
  }
}
