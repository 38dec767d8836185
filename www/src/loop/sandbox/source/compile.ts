import { parse, type Program as Tree } from "acorn";
import type { Order } from "../../trace.js";
import { type Instrumented, instrument } from "./instrument.js";

export interface Program extends Instrumented {
  source: string;
  module: boolean;
}

/** What acorn throws. */
export type ParseError = SyntaxError & { pos?: number; loc?: { line: number; column: number } };

function read({ code, model }: Order, module: boolean): Tree {
  const script = model === "node" ? "commonjs" : "script";
  return parse(code, {
    ecmaVersion: "latest",
    sourceType: module ? "module" : script,
    locations: true,
    preserveParens: true,
  });
}

/** Like Node, takes a program for a module if it is valid only as one. */
function detect(order: Order): Tree {
  try {
    return read(order, false);
  } catch (asScript) {
    try {
      return read(order, true);
    } catch (asModule) {
      // The reading that got further has found the real mistake.
      throw ((asModule as ParseError).pos ?? 0) > ((asScript as ParseError).pos ?? 0) ? asModule : asScript;
    }
  }
}

/** Throws a ParseError. */
export function compile(order: Order): Program {
  const tree = order.module === undefined ? detect(order) : read(order, order.module);
  return { ...instrument(order.code, tree), source: order.code, module: tree.sourceType === "module" };
}
