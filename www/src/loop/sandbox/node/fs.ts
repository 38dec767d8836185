import type { Callback, Lab } from "../lab.js";
import { type Disk, type FileName, locate } from "./disk.js";
import { checkCallback } from "./errors.js";
import { path } from "./path.js";
import { type ReadOptions, ReadStream } from "./stream.js";

/** How many trips to the thread pool each function makes: readFile, for one, opens, stats, reads and closes. */
const trips = {
  ...{ readFile: 4, writeFile: 3, appendFile: 3, rm: 3 },
  ...{
    open: 1,
    close: 1,
    stat: 1,
    access: 1,
    readdir: 1,
    mkdir: 1,
    mkdtemp: 1,
    copyFile: 1,
    rename: 1,
    unlink: 1,
    rmdir: 1,
  },
};
const tripTime = 0.5;

/** The `fs` module. Its asynchronous functions take a thread of the pool, and act on the disk when they finish. */
export function createFS(lab: Lab, disk: Disk, nextTick: Callback): Record<string, unknown> & { promises: object } {
  const constants = { F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1 };
  const promises: Record<string, unknown> = { constants };
  const fs: Record<string, unknown> = { constants, existsSync: disk.exists.bind(disk) };

  for (const name of Object.keys(trips) as (keyof typeof trips)[]) {
    const act: Callback = (file, ...rest) =>
      (disk[name] as Callback).call(disk, name === "close" ? file : disk.nameOf(file), ...rest);
    const submit = (args: unknown[], callback: Callback): void => {
      const file = disk.nameOf(args[0] as FileName);
      const label = `${name} ${path.basename(locate(file))}`;
      const count = name === "readFile" && !disk.exists(file) ? 1 : trips[name];
      const run = (): unknown => {
        let result: unknown;
        try {
          result = act(...args);
        } catch (error) {
          return callback(error);
        }
        return result === undefined ? callback(null) : callback(null, result);
      };
      lab.schedule("work", { label, line: lab.tracer.lastLine, run }, { delay: count * tripTime });
    };
    fs[`${name}Sync`] = act;
    fs[name] = (...args: unknown[]): void => {
      const callback = args.pop();
      checkCallback(callback, "cb");
      submit(args, callback);
    };
    promises[name] = (...args: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => submit(args, (error, result) => (error ? reject(error) : resolve(result))));
  }
  delete promises.close;
  delete promises.open; // It would have to give a FileHandle.
  const createReadStream = (name: FileName, options?: ReadOptions): ReadStream =>
    new ReadStream(fs as Record<string, Callback>, nextTick, name, options);
  return { ...fs, promises, createReadStream };
}
