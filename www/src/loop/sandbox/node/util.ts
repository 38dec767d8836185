import { customInspect, format, type InspectOptions, inspect } from "../inspect.js";
import type { Callback, Lab } from "../lab.js";
import { checkCallback, coded } from "./errors.js";

export const customPromisify = Symbol.for("nodejs.util.promisify.custom");

function promisify(original: Callback): Callback {
  checkCallback(original, "original");
  return (
    Reflect.get(original, customPromisify) ??
    function promisified(this: unknown, ...args: unknown[]): Promise<unknown> {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
      });
    }
  );
}

/** Compares two values by their fullest printed form. */
export function isDeepStrictEqual(a: unknown, b: unknown): boolean {
  const whole = (value: unknown): string => inspect(value, { depth: null, maxArrayLength: null, sorted: true });
  if (a instanceof Error && b instanceof Error) return String(a) === String(b) && isDeepStrictEqual({ ...a }, { ...b });
  return Object.is(a, b) || (typeof a === "object" && typeof b === "object" && whole(a) === whole(b));
}

export function createUtil(lab: Lab, nextTick: Callback): object {
  const promise: InspectOptions["promise"] = (value, draw) => draw(lab.engine.known(value) ?? { state: "pending" });
  const inspectValue = (value: unknown, options?: InspectOptions | boolean, depth?: number | null): string =>
    inspect(value, typeof options === "object" ? { ...options, promise } : { showHidden: options, depth, promise });
  const tagged = (tag: RegExp) => (value: unknown) => tag.test(Object.prototype.toString.call(value));

  function callbackify(original: Callback): Callback {
    checkCallback(original, "original");
    return function callbackified(this: unknown, ...args): void {
      const callback = args.pop().bind(this);
      (original.apply(this, args) as Promise<unknown>).then(
        (value) => nextTick(callback, null, value),
        (reason) =>
          nextTick(
            callback,
            reason ||
              coded(new Error("Promise was rejected with falsy value"), "ERR_FALSY_VALUE_REJECTION", { reason }),
          ),
      );
    };
  }

  return {
    promisify: Object.assign(promisify, { custom: customPromisify }),
    callbackify,
    inspect: Object.assign(inspectValue, { custom: customInspect }),
    format: (...args: unknown[]) => format(args, { promise }),
    inherits: (child: Callback, parent: Callback) => void Object.setPrototypeOf(child.prototype, parent.prototype),
    isDeepStrictEqual,
    types: {
      isPromise: (value: unknown) => value instanceof Promise,
      isNativeError: tagged(/ Error]/),
      isDate: tagged(/ Date]/),
      isRegExp: tagged(/ RegExp]/),
      isMap: tagged(/ Map]/),
      isSet: tagged(/ Set]/),
      isAsyncFunction: tagged(/ Async\w*Function]/),
      isGeneratorFunction: tagged(/GeneratorFunction]/),
    },
    TextEncoder,
    TextDecoder,
  };
}
