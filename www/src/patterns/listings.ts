// The same spider in JavaScript. Each listing is a module that exports `spider(url, n, done)`, and the tests run them.
import type { Pattern } from "../gen/crawl.js";
import actorAsync from "./listings/actor-async.txt";
import cspAsync from "./listings/csp-async.txt";
import limitedAsync from "./listings/limited-async.txt";
import limitedNamed from "./listings/limited-named.txt";
import limitedNested from "./listings/limited-nested.txt";
import limitedPromises from "./listings/limited-promises.txt";
import parallelAsync from "./listings/parallel-async.txt";
import parallelNamed from "./listings/parallel-named.txt";
import parallelNested from "./listings/parallel-nested.txt";
import parallelPromises from "./listings/parallel-promises.txt";
import queueAsync from "./listings/queue-async.txt";
import queueNamed from "./listings/queue-named.txt";
import queueNested from "./listings/queue-nested.txt";
import queuePromises from "./listings/queue-promises.txt";
import sequentialAsync from "./listings/sequential-async.txt";
import sequentialNamed from "./listings/sequential-named.txt";
import sequentialNested from "./listings/sequential-nested.txt";
import sequentialPromises from "./listings/sequential-promises.txt";

export { default as steps } from "./listings/steps.txt";

export const forms = {
  nested: "Nested callbacks",
  named: "Named callbacks",
  promises: "Promises",
  async: "async/await",
};

export type Form = keyof typeof forms;

export const listings: Record<Pattern, Partial<Record<Form, string>>> = {
  sequential: {
    nested: sequentialNested,
    named: sequentialNamed,
    promises: sequentialPromises,
    async: sequentialAsync,
  },
  parallel: { nested: parallelNested, named: parallelNamed, promises: parallelPromises, async: parallelAsync },
  limited: { nested: limitedNested, named: limitedNamed, promises: limitedPromises, async: limitedAsync },
  queue: { nested: queueNested, named: queueNamed, promises: queuePromises, async: queueAsync },
  csp: { async: cspAsync },
  actor: { async: actorAsync },
};
