import type { Op } from "../../../gen/loop.js";
import { evaluate } from "../engine.js";
import type { Callback, Lab } from "../lab.js";

export function checkCallback(callback: unknown): void {
  if (typeof callback !== "function") throw new TypeError("The callback provided as parameter 1 is not a function.");
}

/** Timers, animation frames and idle callbacks. */
export function timerGlobals(lab: Lab): Record<string, Callback> {
  /** Returns functions that start and cancel jobs, which the program knows by numbers of their own. */
  function series(): [(op: Op, callback: Callback, run: () => unknown, delay?: number) => number, Callback] {
    const ids: number[] = [];
    return [
      (op, callback, run, delay) => ids.push(lab.schedule(op, { ...lab.nameOf(callback), run }, { delay })),
      (handle) => void (ids[handle - 1] && lab.request("cancel", ids[handle - 1] ?? 0)),
    ];
  }
  const [startTimer, clearTimer] = series();
  const [startFrame, cancelAnimationFrame] = series();
  const [startIdle, cancelIdleCallback] = series();

  const timer =
    (op: Op): Callback =>
    (handler: unknown, delay = 0, ...args) => {
      const callback = typeof handler === "function" ? (handler as Callback) : (): unknown => evaluate(String(handler));
      return startTimer(op, callback, () => callback.apply(globalThis, args), Math.max(0, delay | 0));
    };

  return {
    setTimeout: timer("timer"),
    setInterval: timer("interval"),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    cancelAnimationFrame,
    cancelIdleCallback,
    requestAnimationFrame(callback: Callback): number {
      checkCallback(callback);
      // The callbacks of one frame are all given its time.
      return startFrame("frame", callback, () => callback(Math.floor(lab.clock.now * 0.06 + 1e-6) / 0.06));
    },
    requestIdleCallback(callback: Callback): number {
      checkCallback(callback);
      return startIdle("idle", callback, () => {
        const end = lab.clock.now + 50;
        callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - lab.clock.read()) });
      });
    },
  };
}
