import type { Terminal } from "../console.js";
import { queueRealMicrotask } from "../engine.js";
import type { Callback } from "../lab.js";
import { fetchGlobals } from "./fetch.js";
import { messageGlobals } from "./messages.js";
import type { Surroundings } from "./target.js";

/** The globals that a browser and Node have in common. `check` throws the host's error for a bad callback. */
export function webGlobals(
  host: Surroundings,
  terminal: Terminal,
  check: (callback: unknown) => void,
): Record<string, unknown> {
  const { lab } = host;

  const message = lab.order.model === "node" ? "The operation was aborted due to timeout" : "signal timed out";
  AbortSignal.timeout = (delay: number): AbortSignal => {
    const controller = new AbortController();
    const run = (): void => controller.abort(new DOMException(message, "TimeoutError"));
    const id = lab.schedule(
      "timer",
      { label: "AbortSignal.timeout", line: lab.tracer.lastLine, run },
      { delay: Math.max(0, delay | 0) },
    );
    lab.request("unref", id);
    return controller.signal;
  };

  function queueMicrotask(callback: Callback): void {
    check(callback);
    queueRealMicrotask(() => {
      try {
        callback();
      } catch (error) {
        host.uncaught(error);
      }
    });
  }

  return {
    queueMicrotask,
    console: terminal.console(),
    ...lab.clock.globals(),
    ...fetchGlobals(lab),
    ...messageGlobals(host),
  };
}
