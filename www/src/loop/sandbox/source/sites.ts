// Gives each function the name that the stack and the queues show.
import type { AnyNode, Class, Function as FunctionNode, Node } from "acorn";
import { full } from "acorn-walk";

/** A function or class in the source. */
export interface Site {
  name: string;
  line: number;
  start: number;
  end: number;
}

const longestQuote = 44;

export function lineOf(node: Node): number {
  return node.loc?.start.line ?? 1;
}

export class Sites {
  readonly list: Site[];
  readonly #source: string;
  readonly #names = new Map<Node, string>();
  readonly #roles = new Map<Node, string>();
  readonly #starts = new Map<Node, number>();

  constructor(source: string, program: Node, mainName: string) {
    this.#source = source;
    this.list = [{ name: mainName, line: 1, start: 0, end: source.length }];
    full(program, (node) => this.#nameChildren(node));
  }

  /** Returns the site's index. */
  add(node: FunctionNode | Class): number {
    const text = this.#text(node);
    const anonymous = text.length <= longestQuote ? text : (this.#roles.get(node) ?? "anonymous function");
    const name = node.id?.name ?? this.#names.get(node) ?? anonymous;
    return this.list.push({ name, line: lineOf(node), start: this.#starts.get(node) ?? node.start, end: node.end }) - 1;
  }

  #text(node: Node): string {
    return this.#source.slice(node.start, Math.min(node.end, node.start + 200)).replace(/\s+/g, " ");
  }

  #nameChildren(node: AnyNode): void {
    switch (node.type) {
      case "VariableDeclarator":
        if (node.init) this.#names.set(node.init, this.#text(node.id));
        break;
      case "AssignmentExpression":
        this.#names.set(node.right, this.#text(node.left));
        break;
      case "Property":
      case "PropertyDefinition":
      case "MethodDefinition":
        if (!node.value) break;
        this.#names.set(node.value, this.#text(node.key));
        if (this.#source[node.value.start] === "(" && node.value.type === "FunctionExpression") {
          const modifier = "static" in node && node.static ? /^static\s*/.exec(this.#source.slice(node.start)) : null;
          this.#starts.set(node.value, node.start + (modifier?.[0].length ?? 0));
        }
        break;
      case "CallExpression":
      case "NewExpression": {
        const callee = node.callee.type === "MemberExpression" ? node.callee.property : node.callee;
        if (callee.type !== "Identifier") break;
        const role = callee.name === "Promise" ? "promise executor" : `${callee.name} callback`;
        for (const argument of node.arguments) this.#roles.set(argument, role);
      }
    }
  }
}
