import type { Batch, Ending, Order } from "../trace.js";
import { BrowserHost } from "./browser/host.js";
import type { Paced } from "./engine.js";
import { replaceGlobals } from "./globals.js";
import { type Host, Lab } from "./lab.js";
import type { Model } from "./model.js";
import { NodeHost } from "./node/host.js";
import { compile, type ParseError, type Program } from "./source/compile.js";

function refusal({ name, message, loc }: ParseError): Ending {
  const place = loc ? ` (line ${loc.line}, column ${loc.column + 1})` : "";
  return { end: "error", error: `${name}: ${message.replace(/ \(\d+:\d+\)$/, "")}${place}`, line: loc?.line };
}

function* loop(lab: Lab, host: Host): Paced<Ending> {
  const { tracer } = lab;
  tracer.start();
  tracer.step("task", "The program itself is the first job, and nothing else can run until it leaves the stack.");
  yield* host.main();
  for (tracer.settle(); !tracer.ending; tracer.settle()) {
    const [turn, task] = lab.nextTurn();
    if (turn.stuck)
      return { end: "budget", error: "Stopped: a server, socket or port is still open, so Node would wait for ever." };
    const next = task ? host.run(task, turn) : host.idle();
    if ("end" in next) return tracer.ending ?? next;
    yield* next;
  }
  lab.flushRequests();
  return tracer.ending;
}

function* record(lab: Lab, host: Host): Paced {
  let ending: Ending;
  try {
    ending = yield* loop(lab, host);
  } catch (error) {
    const broken = `The lab could not go on, perhaps because the program changed a built-in that it needs: ${error}`;
    ending = lab.tracer.ending ?? { end: "error", error: broken };
  }
  lab.tracer.stop(ending);
  yield; // Printed promises are filled in by microtasks.
  if (ending.end !== "budget") lab.recorder.phase = "exit";
  const exited = lab.order.model === "node" ? "the process exits" : "the page sits idle";
  lab.recorder.finish(ending, ending.error ?? `Nothing is left to run or to wait for, so ${exited}.`);
}

/** Runs one program, and sends its trace in batches. The worker is of no further use afterwards. */
export function run(order: Order, model: Model, send: (batch: Batch) => void): void {
  let program: Program;
  try {
    program = compile(order);
  } catch (error) {
    send({ steps: [], jobs: [], departures: [], lines: [], ending: refusal(error as ParseError) });
    return;
  }
  const lab = new Lab(order, program, model, send);
  const host = order.model === "node" ? new NodeHost(lab) : new BrowserHost(lab);
  lab.tracer.modules = host.modules;
  lab.engine.onError = (error): void => host.uncaught(error);
  replaceGlobals(lab, host.globals);
  lab.engine.pace(record(lab, host));
}
