import type { JSX } from "preact";

const terms: Record<string, string> = {
  "Task and microtask":
    "A task is one callback that the loop picks: a timer, a click, finished I/O. A microtask is a promise reaction or a queueMicrotask callback. All microtasks run as soon as the stack empties, before the next task.",
  "Threads and events are duals":
    "A thread waits by blocking, and keeps its place on its stack. An event handler waits by returning, and keeps its place in a closure. Either program can be rewritten as the other: a lock becomes a message loop, and a call becomes a message and its reply. await lets you write the first form and run the second.",
  "Concurrency and parallelism":
    "Concurrent jobs are under way during the same period; parallel ones execute at the same instant. One event loop gives concurrency alone. Parallelism takes more threads, such as Node’s pool or Web Workers.",
  "Promise and future":
    "Both stand for a result that is not here yet. Where a language has both words, the future is the side that you read and the promise is the side that you fulfil. JavaScript calls the reading side a Promise, and hands out the other as resolve and reject.",
  "Higher-order function":
    "A function that takes or returns a function. setTimeout, then and promisify all are, which is how the rest of a computation can be put in a queue.",
  "Go’s scheduler":
    "Goroutines are written as blocking code. The runtime spreads them over one thread for each core, parks those that wait on its network poller, and preempts any that run too long. In WebAssembly, as in Spinneret, they share one thread and are not preempted.",
  "Python’s asyncio":
    "One loop on one thread, with coroutines that give way at await. It has one ready queue and no microtasks, and calling a coroutine function runs nothing until the result is awaited or made a task.",
  "Netty’s event-loop groups":
    "A group is several event loops, each on a thread of its own. A connection stays with one loop for life, so its handlers need no locks while the server uses every core. A handler that blocks stalls all the connections of its loop.",
};

export function Glossary(): JSX.Element {
  return (
    <details class="card">
      <summary>Glossary</summary>
      <dl class="grid loop-glossary">
        {Object.entries(terms).map(([term, meaning]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
