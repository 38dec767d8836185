import { inspect } from "../inspect.js";
import type { Callback } from "../lab.js";

export function coded<E extends Error>(error: E, code: string, more?: object): E {
  return Object.assign(error, { code }, more);
}

export function invalidArgument(name: string, expected: string, value: unknown): TypeError {
  const received =
    value == null
      ? value
      : typeof value === "object"
        ? `an instance of ${value.constructor?.name}`
        : `type ${typeof value} (${inspect(value)})`;
  return coded(
    new TypeError(`The "${name}" argument must be ${expected}. Received ${received}`),
    "ERR_INVALID_ARG_TYPE",
  );
}

export function checkCallback(callback: unknown, name = "callback"): asserts callback is Callback {
  if (typeof callback !== "function") throw invalidArgument(name, "of type function", callback);
}

export function abortError(signal: AbortSignal): Error {
  return coded(new Error("The operation was aborted", { cause: signal.reason }), "ABORT_ERR", { name: "AbortError" });
}
