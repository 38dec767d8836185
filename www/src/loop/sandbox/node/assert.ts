import { inspect } from "../inspect.js";
import type { Callback } from "../lab.js";
import { isDeepStrictEqual } from "./util.js";

class AssertionError extends Error {
  override name = "AssertionError";
  code = "ERR_ASSERTION";
}

type Message = string | Error | undefined;

function fail(message: Message = "Failed", details?: object): never {
  throw message instanceof Error ? message : Object.assign(new AssertionError(message), details);
}

function ok(value: unknown, message: Message = "The expression evaluated to a falsy value"): void {
  if (!value) fail(message, { actual: value, expected: true });
}

function comparison(relation: string, sign: string, holds: (a: unknown, b: unknown) => boolean): Callback {
  return (actual, expected, message?: Message) => {
    if (holds(actual, expected)) return;
    fail(message ?? `Expected values to be ${relation}:\n\n${inspect(actual)} ${sign} ${inspect(expected)}\n`, {
      actual,
      expected,
    });
  };
}

function fits(error: unknown, expected: unknown): boolean {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    return expected === Error || expected.prototype instanceof Error
      ? error instanceof expected
      : expected(error) === true;
  }
  return Object.entries(typeof expected === "object" ? (expected ?? {}) : {}).every(([key, value]) =>
    value instanceof RegExp ? value.test(Object(error)[key]) : isDeepStrictEqual(Object(error)[key], value),
  );
}

function expect(error: unknown, expected: unknown): void {
  ok(fits(error, expected), `${error} does not fit ${inspect(expected)}`);
}

const shared = {
  ok,
  fail,
  AssertionError,
  strictEqual: comparison("strictly equal", "!==", Object.is),
  notStrictEqual: comparison("strictly unequal", "===", (a, b) => !Object.is(a, b)),
  deepStrictEqual: comparison("strictly deep-equal", "differs from", isDeepStrictEqual),
  notDeepStrictEqual: comparison("strictly deep-unequal", "equals", (a, b) => !isDeepStrictEqual(a, b)),
  match: comparison("a match", "does not match", (text, pattern) => (pattern as RegExp).test(text as string)),
  ifError: (value: unknown): void => ok(value == null, `ifError got unwanted exception: ${value}`),
  throws(act: Callback, expected?: unknown): void {
    try {
      act();
    } catch (error) {
      expect(error, expected);
      return;
    }
    fail("Missing expected exception.");
  },
  async rejects(act: Callback | Promise<unknown>, expected?: unknown): Promise<void> {
    const outcome = async (): Promise<unknown[]> => {
      try {
        await (typeof act === "function" ? act() : act);
        return [];
      } catch (error) {
        return [error];
      }
    };
    const errors = await outcome();
    if (errors.length) expect(errors[0], expected);
    else fail("Missing expected rejection.");
  },
};

export const strictAssert = Object.assign(ok.bind(null), shared, {
  equal: shared.strictEqual,
  notEqual: shared.notStrictEqual,
  deepEqual: shared.deepStrictEqual,
});

// biome-ignore lint/suspicious/noDoubleEquals: this is the loose assertion.
const loose = (a: unknown, b: unknown): boolean => a == b;

function looselyDeep(a: unknown, b: unknown): boolean {
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return loose(a, b);
  if (!Object.keys(a).length)
    return !Object.keys(b).length && (isDeepStrictEqual(a, b) || String(a) === "[object Object]");
  return (
    Object.keys(a).length === Object.keys(b).length &&
    Object.entries(a).every(([key, value]) => looselyDeep(value, Reflect.get(b, key)))
  );
}

export const assert = Object.assign(ok.bind(null), shared, {
  strict: strictAssert,
  equal: comparison("loosely equal", "!=", loose),
  notEqual: comparison("loosely unequal", "==", (a, b) => !loose(a, b)),
  deepEqual: comparison("loosely deep-equal", "differs from", looselyDeep),
});
