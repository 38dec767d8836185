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
  /** False once the trace is full or the program has ended. */
  recording = true;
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

  /** Whether the trace still followed the program at that step. */
  hasRoom(step = this.step): boolean {
    return step < limits.steps - 1;
  }

  add(kind: Step["kind"], why: string, line?: number, more?: Partial<Step>): void {
    if (!this.recording) return;
    if (this.step + 1 >= limits.steps) {
      this.recording = false;
      this.#batch.truncated = true;
    } else {
      this.#push(kind, why, line, more);
    }
    const mayHang = kind !== "loop" && this.step < eager.steps;
if (mayHang || this.#batch.steps.length >= batchSize || !this.recording) this.#flush();
  }

  /** Returns the index for `depart`. */
  arrive(job: Job): number {
    this.#batch.jobs.push(job);
    return this.#jobs++;
  }

  /** Without a step it is the latest, and so does nothing once recording is over. */
  depart(index: number, step?: number): void {
    if (index >= 0 && (this.recording || step !== undefined)) this.#batch.departures.push(index, step ?? this.step);
  }

  /** Returns a function that changes the line's text. */
  print(text: string, level: ConsoleLine["level"]): (text: string) => void {
    const index = this.#lines++;
    const step = this.recording ? this.step : this.step + 1;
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
