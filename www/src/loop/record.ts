// The page's side of a run: it hands a program to the sandbox, and puts the trace together as it arrives.
import { Frame } from "./frame.js";
import { type Batch, type Ending, type LoopOptions, limits, type Order, type Trace } from "./trace.js";

const frame = new Frame();
// Runs take turns, so that one cannot spend another's time budget.
let lastRun: Promise<unknown> = Promise.resolve();

/** How long a worker that is past its time must be silent before it counts as stuck. */
const silence = 150;
const parsePatience = 10_000;

function validate(code: unknown, options: Partial<LoopOptions> | undefined): void {
  if (typeof code !== "string") throw new TypeError("code must be a string of JavaScript");
  if (options?.model !== "browser" && options?.model !== "node") {
    throw new TypeError(`model must be "browser" or "node", not ${JSON.stringify(options?.model)}`);
  }
  if (typeof (options.module ?? false) !== "boolean") throw new TypeError("module must be true or false");
  for (const name of ["clicks", "flips"] as const) {
    const list = options[name] ?? [];
    const valid = (n: number): boolean => n >= 0 && n < 2 ** 31 && (name === "clicks" ? n === +n : Number.isInteger(n));
    if (!Array.isArray(list) || !list.every(valid)) throw new TypeError(`${name} must be a list of numbers from 0 up`);
  }
}

function absorb(trace: Trace, batch: Batch): void {
  for (const step of batch.steps) trace.steps.push(step);
  for (const job of batch.jobs) trace.jobs.push(job);
  for (const [index, line] of batch.lines) trace.console[index] = line;
  for (let i = 0; i < batch.departures.length; i += 2) {
    const job = trace.jobs[batch.departures[i] ?? -1];
    if (job) job.to = batch.departures[i + 1];
  }
  trace.truncated ||= !!batch.truncated;
  Object.assign(trace, batch.stopped);
}

/** Ends the trace of a program that hung where it could not be asked to stop. */
function cutOff(trace: Trace): void {
  const { time = 0, phase = "script", line } = trace.steps.at(-1) ?? {};
  const stuck = `Stopped after ${limits.hardTime / 1000} s, stuck in built-in code such as a regular expression.`;
  if (!trace.error) Object.assign(trace, { end: "budget", error: stuck, line });
  trace.steps.push({ kind: "end", why: trace.error ?? stuck, time, phase, line });
}

function listen(port: MessagePort, trace: Trace, signal?: AbortSignal): Promise<Ending | undefined> {
  const { promise, resolve } = Promise.withResolvers<Ending | undefined>();
  const giveUp = (): void => resolve(undefined);
  let deadline = 0;
  let watchdog = setTimeout(giveUp, parsePatience);
  port.onmessage = ({ data }: MessageEvent<Batch>): void => {
    deadline ||= performance.now() + limits.hardTime; // The program's time starts with its first step.
    absorb(trace, data);
    if (data.ending) resolve(data.ending);
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, Math.max(silence, deadline - performance.now()));
  };
  signal?.addEventListener("abort", giveUp);
  return promise.finally(() => {
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", giveUp);
    port.onmessage = null;
    port.close();
  });
}

async function run(order: Order, signal?: AbortSignal): Promise<Trace> {
  signal?.throwIfAborted();
  const trace: Trace = { output: [], steps: [], jobs: [], console: [], truncated: false, end: "done" };
  if (order.code.length > limits.sourceLength) {
    const error = `The program has ${order.code.length} characters, and the lab takes at most ${limits.sourceLength}.`;
    return { ...trace, end: "error", error };
  }
  const port = await frame.take();
  port.postMessage(order);
  const ending = await listen(port, trace, signal);
  if (ending) frame.recycle();
  else frame.destroy();
  signal?.throwIfAborted();
  trace.output = trace.console.filter(({ level }) => level !== "uncaught").map(({ text }) => text);
  if (!ending) cutOff(trace);
  return Object.assign(trace, ending);
}

export function record(code: string, options: LoopOptions): Promise<Trace> {
  validate(code, options);
  const { model, module, clicks, flips, signal } = options;
  const trace = lastRun.then(() => run({ code, model, module, clicks, flips }, signal));
  lastRun = trace.then(
    () => {},
    () => {},
  );
  return trace;
}
