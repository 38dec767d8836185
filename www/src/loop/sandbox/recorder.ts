import type { Phase } from "../../gen/loop.js";
import { type Batch, type ConsoleLine, type Ending, type Job, limits, type Step } from "../trace.js";
import type { Clock } from "./clock.js";

// A program can hang inside a native call at any moment, and what is unsent then is lost. Sending each record at once
// is too slow for a long trace, so only the first ones go one by one.
const eager = { steps: 400, lines: 500 };
const batchSize = 250;

const emptyBatch = (): Batch => ({ steps: [], jobs: [], departures: [], lines: [] });

/** Writes the trace and sends it to the page. Whatever happens belongs to the latest step. */
export class Recorder {
  /** The index of the latest step. */
  step = -1;
  phase: Phase = "script";
  /** Steps are being added. */
  recording = true;
  /** Steps have been left out. */
  truncated = false;
  /** No step will be added again, but for the last. */
  full = false;
  #room = limits.steps;
  #stopped = false;
  #batch = emptyBatch();
  #jobs = 0;
  #lines = 0;
  #printed = 0;
  readonly #clock: Clock;
  readonly #send: (batch: Batch) => void;

  constructor(clock: Clock, send: (batch: Batch) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  get outputFull(): boolean {
    return this.#lines >= limits.outputLines || this.#printed > limits.outputLength;
  }

  /** Takes up recording again, between jobs, if the trace was cut short for the first time. */
  resume(): void {
    if (this.recording || this.full || this.#stopped) return;
    this.#room += limits.laterSteps;
    this.recording = true;
  }

  /** Freezes the stack and the queues as they are. */
  stop(ending: Ending): void {
    this.recording = false;
    this.#stopped = true;
    this.#batch.stopped = ending;
    this.#flush();
  }

  add(kind: Step["kind"], why: string, line?: number, more?: Partial<Step>): void {
    if (!this.recording) return;
    if (this.step + 1 >= this.#room) {
      this.recording = false;
      this.full = this.truncated;
      this.truncated = this.#batch.truncated = true;
    } else {
      this.#push(kind, why, line, more);
    }
    const mayHang = kind !== "loop" && this.step < eager.steps;
    if (mayHang || this.#batch.steps.length >= batchSize || !this.recording) this.#flush();
  }

  /** Returns the index for `depart`. */
  arrive(job: Job): number {
    if (this.#batch.jobs.length >= 2 * batchSize) this.#flush();
    this.#batch.jobs.push(job);
    return this.#jobs++;
  }

  /** Does nothing for an index that `arrive` did not give. */
  depart(index: number, step = this.#stopped ? undefined : this.#current): void {
    if (index >= 0 && index < this.#jobs && step !== undefined) this.#batch.departures.push(index, step);
  }

  /** What happens while steps are left out shows at the next one. */
  get #current(): number {
    return this.recording ? this.step : this.step + 1;
  }

  /** Returns a function that changes the line's text. */
  print(text: string, level: ConsoleLine["level"]): (text: string) => void {
    const index = this.#lines++;
    const step = this.#current;
    let length = 0;
    const write = (text: string): void => {
      this.#printed += text.length - length;
      length = text.length;
      this.#batch.lines.push([index, { text: text.slice(0, limits.outputLength), level, step }]);
      if (index < eager.lines || this.#batch.lines.length >= batchSize) this.#flush();
    };
    write(text);
    return write;
  }

  finish(ending: Ending, why: string): void {
    this.#push("end", why, ending.line);
    this.#batch.ending = ending;
    this.#flush();
  }

  #push(kind: Step["kind"], why: string, line?: number, more?: Partial<Step>): void {
    this.#batch.steps.push({ kind, why, line, time: this.#clock.now, phase: this.phase, ...more });
    this.step++;
  }

  #flush(): void {
    this.#send(this.#batch);
    this.#batch = emptyBatch();
  }
}
