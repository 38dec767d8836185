import type { Terminal } from "../console.js";
import type { Callback, Lab } from "../lab.js";
import { Bytes } from "./buffer.js";
import { EventEmitter } from "./events.js";
import { home } from "./path.js";

export interface Process extends EventEmitter {
  exitCode?: number;
  nextTick(callback: Callback, ...args: unknown[]): void;
}

export function createProcess(
  lab: Lab,
  terminal: Terminal,
  own: Pick<Process, "nextTick"> & { exit(code?: number): void },
): Process {
  const nanoseconds = (): bigint => BigInt(Math.round(lab.clock.read() * 1e6));
  const hrtime = ([seconds = 0, nanos = 0]: number[] = []): number[] => {
    const elapsed = Number(nanoseconds()) - seconds * 1e9 - nanos;
    return [Math.floor(elapsed / 1e9), elapsed % 1e9];
  };
  const stream = (level: "log" | "error"): object =>
    Object.assign(new EventEmitter(), {
      write(data: unknown, ...rest: unknown[]): boolean {
        terminal.write(Bytes.create(data).toString(), level);
        const callback = rest.at(-1);
        if (typeof callback === "function") own.nextTick(callback as Callback);
        return true;
      },
    });
  const process = new EventEmitter();
  return Object.assign(process, own, {
    stdout: stream("log"),
    stderr: stream("error"),
    hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
    uptime: () => lab.clock.read() / 1000,
    cwd: () => home,
    emitWarning: (warning: string | Error, name = "Warning") =>
      own.nextTick(() =>
        process.emit("warning", typeof warning === "string" ? Object.assign(new Error(warning), { name }) : warning),
      ),
    argv: ["node", `${home}/main.js`],
    env: {},
    pid: 1,
    platform: "linux",
    version: "v20.0.0",
    versions: { node: "20.0.0" },
  });
}
