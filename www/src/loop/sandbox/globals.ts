import { fileName, type Lab } from "./lab.js";

// What the program may keep of the worker's globals: the language, and web classes that start no task of their own.
// Anything else would run outside the model. This is for the order's sake; the sandbox is what keeps the network away.
const kept = new Set(
  `globalThis undefined NaN Infinity eval isFinite isNaN parseFloat parseInt escape unescape
  decodeURI decodeURIComponent encodeURI encodeURIComponent Object Function Boolean Symbol Number BigInt Math String
  RegExp Array Map Set WeakMap WeakSet WeakRef FinalizationRegistry ArrayBuffer DataView JSON Promise Reflect Proxy Intl
  Iterator DisposableStack AsyncDisposableStack atob btoa structuredClone URL URLSearchParams TextEncoder TextDecoder
  Event CustomEvent EventTarget MessageEvent AbortController AbortSignal DOMException Headers
  ReadableStream WritableStream TransformStream CountQueuingStrategy ByteLengthQueuingStrategy`.split(/\s+/),
);
const keptFamilies =
  /^(Eval|Range|Reference|Syntax|Type|URI|Aggregate|Suppressed)?Error$|^(Big)?(Ui|I)nt\d+(Clamped)?Array$|^Float\d+Array$/;

interface CallSite {
  getScriptNameOrSourceURL(): string | undefined;
  getFunctionName(): string | null;
  getLineNumber(): number;
}

/** Keeps the lab's own functions out of stack traces. */
function programStack(error: Error, calls: CallSite[]): string {
  const lines = calls
    .filter((call) => call.getScriptNameOrSourceURL() === fileName)
    .map(
      (call) =>
        `\n    at ${call.getFunctionName()?.replace(/^eval$/, "") || "<anonymous>"} (${fileName}:${call.getLineNumber()})`,
    );
  return Error.prototype.toString.call(error) + lines.join("");
}

/** Makes the worker's global object look like the host's. */
export function replaceGlobals(lab: Lab, globals: Record<string, unknown>): void {
  const random = {
    randomUUID: crypto.randomUUID?.bind(crypto),
    getRandomValues: crypto.getRandomValues.bind(crypto),
  };
  for (let scope = globalThis; scope !== EventTarget.prototype; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope)) {
      if (!kept.has(name) && !keptFamilies.test(name)) Reflect.deleteProperty(scope, name);
    }
  }
  for (const [name, value] of Object.entries({ crypto: random, ...globals })) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  Object.assign(Error, { prepareStackTrace: programStack });
  Object.assign(Function.prototype, {
    toString(): string {
      return lab.sourceOf(this);
    },
  });
}
