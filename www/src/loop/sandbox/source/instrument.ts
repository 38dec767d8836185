// Adds calls to the Tracer to a program. It only inserts text and adds no line break, so line numbers hold, and it
// leaves async functions and generators as they are, so their order is the engine's own.
import type * as ES from "acorn";
import { base, type RecursiveVisitors, recursive } from "acorn-walk";
import MagicString from "magic-string";
import { lineOf, type Site, Sites } from "./sites.js";

/** The names, in the instrumented code, of the Tracer and of the running function's Frame. */
export const TRACER = "$tracer$";
export const FRAME = "$frame$";

/** Ends the text of an instrumented function or class, and holds the index of its Site. */
export const siteMark = /\/\*@(\d+)\*\/\}$/;

export interface Instrumented {
  code: string;
  sites: Site[];
}

type Loop = ES.WhileStatement | ES.DoWhileStatement | ES.ForStatement | ES.ForInStatement | ES.ForOfStatement;
type Walk = (node: ES.Node, inside: ES.Function | null) => void;

const unstepped = new Set(["FunctionDeclaration", "EmptyStatement", "BlockStatement", "ImportDeclaration"]);
const walkChildren = base as unknown as Record<string, (node: ES.Node, inside: unknown, walk: Walk) => void>;

/** The function declarations in a body that could not stand in a block, because another declaration has their name. */
function redeclared(body: ES.BlockStatement): ES.FunctionDeclaration[] {
  const names: string[] = [];
  recursive(body, null, {
    Function: (node: ES.Function) => node.type === "FunctionDeclaration" && names.push(node.id?.name ?? ""),
    VariablePattern: (node: ES.Identifier) => names.push(node.name),
  } as RecursiveVisitors<null>);
  return body.body
    .filter((node) => node.type === "FunctionDeclaration")
    .filter(({ id }) => names.indexOf(id.name) !== names.lastIndexOf(id.name));
}

function importLine(node: ES.ImportDeclaration): string {
  const bindings = node.specifiers.map((each): [unknown, string] => {
    if (each.type !== "ImportSpecifier")
      return [each.type === "ImportDefaultSpecifier" ? "default" : "*", each.local.name];
    return [each.imported.type === "Identifier" ? each.imported.name : each.imported.value, each.local.name];
  });
  const link = JSON.stringify([node.source.value, bindings.map(([name]) => name)]);
  return `const [${bindings.map(([, local]) => local)}]=${TRACER}.link(${FRAME},${lineOf(node)},...${link});`;
}

export function instrument(source: string, program: ES.Program): Instrumented {
  const text = new MagicString(source);
  const sites = new Sites(source, program, program.sourceType === "module" ? "main module" : "main script");
  // Nodes are visited in source order, so insertions at one place come out in the order that they were made.
  const insert = (at: number, code: string): unknown => text.appendLeft(at, code);
  const replace = (start: number, end: number, code: string): unknown =>
    text.update(start, end, code + source.slice(start, end).replace(/[^\n]/g, ""));
  const hook = (name: string, ...args: unknown[]): string => `${TRACER}.${name}(${[FRAME, ...args]})`;

  function wrap(node: ES.Node, name: string, visit: () => void): void {
    const list = node.type === "SequenceExpression"; // Its commas would part arguments.
    insert(node.start, ` ${TRACER}.${name}(${FRAME},${list ? "(" : ""}`);
    visit();
    insert(node.end, list ? "))" : ")");
  }

  function statements(list: ES.AnyNode[], inside: ES.Function | null, walk: Walk): void {
    for (const node of list) {
      if ("directive" in node && node.directive !== undefined) continue;
      const inner = ("declaration" in node && node.declaration) || node;
      if (!unstepped.has(inner.type)) insert(node.start, `;${hook("line", lineOf(node))};`);
      walk(node, inside);
    }
  }

  function branch(node: ES.Statement, inside: ES.Function | null, walk: Walk, first = ""): void {
    insert(node.start, `{${first}`);
    statements([node], inside, walk);
    insert(node.end, "}");
  }

  function loop(node: Loop, inside: ES.Function | null, walk: Walk): void {
    const { init, test, update, left, right } = node as unknown as Record<string, ES.Node | undefined>;
    const awaits = node.type === "ForOfStatement" && node.await;
    for (const part of [init, test, update, left]) if (part) walk(part, inside);
    if (right && awaits) wrap(right, "iterate", () => walk(right, inside));
    else if (right) walk(right, inside);
    branch(node.body, inside, walk, `${hook("lap", lineOf(node))};`);
  }

  function pause(node: ES.AwaitExpression | ES.YieldExpression, inside: ES.Function | null, walk: Walk): void {
    const name = node.type === "AwaitExpression" ? "await" : "yield";
    const { argument } = node;
    wrap(node, "resume", () => {
      if (argument) wrap(argument, name, () => walk(argument, inside));
      else insert(node.end, ` ${hook(name)}`);
    });
    if (!argument && /^\s*[([`+\-/]/.test(source.slice(node.end))) insert(node.end, ";"); // As the parser read it.
  }

  function fn(node: ES.Function, _: unknown, walk: Walk): void {
    const site = sites.add(node);
    const { body } = node;
    const open = `const ${FRAME}=${TRACER}.enter(${site});try{`;
    const close = `}finally{${hook("leave")}}/*@${site}*/`;
    for (const parameter of node.params) walk(parameter, node);
    if (body.type !== "BlockStatement") {
      insert(body.start, `{${open}${FRAME}.line=${lineOf(body)};return `);
      walk(body, node);
      insert(body.end, `${close}}`);
      return;
    }
    const prologue = body.body.findLast((each) => "directive" in each && each.directive !== undefined);
    insert(prologue?.end ?? body.start + 1, `;${open}`);
    for (const { id } of redeclared(body)) {
      const alias = `$function${id.start}$`;
      replace(id.start, id.end, alias);
      insert(prologue?.end ?? body.start + 1, `var ${id.name}=${TRACER}.named(${alias},"${id.name}");`);
    }
    statements(body.body, node, walk);
    insert(body.end - 1, close);
  }

  function block(node: ES.BlockStatement | ES.Program, inside: ES.Function | null, walk: Walk): void {
    statements(node.body, inside, walk);
  }

  function exported(node: ES.ExportNamedDeclaration | ES.ExportDefaultDeclaration, inside: null, walk: Walk): void {
    const declaration = "declaration" in node && node.declaration;
    if (!declaration) return void replace(node.start, node.end, ";");
    const named = node.type === "ExportNamedDeclaration" || ("id" in declaration && declaration.id);
    replace(node.start, declaration.start, named ? "" : ";const $default$=");
    walk(declaration, inside);
    if (!named) insert(node.end, ";");
  }

  if (source.startsWith("#!")) text.update(0, 2, "//");
  recursive(program, null, {
    Function: fn,
    Program: block,
    BlockStatement: block,
    StaticBlock: block,
    WhileStatement: loop,
    DoWhileStatement: loop,
    ForStatement: loop,
    ForInStatement: loop,
    ForOfStatement: loop,
    AwaitExpression: pause,
    YieldExpression: pause,
    ExportNamedDeclaration: exported,
    ExportDefaultDeclaration: exported,
    ExportAllDeclaration: exported,
    ImportDeclaration: (node: ES.Node) => replace(node.start, node.end, ";"),
    ImportExpression(node: ES.ImportExpression, inside: null, walk: Walk) {
      replace(node.start, node.start + "import".length, `${TRACER}.modules.load`);
      walkChildren.ImportExpression?.(node, inside, walk);
    },
    MetaProperty: (node: ES.MetaProperty) =>
      node.meta.name === "import" && replace(node.start, node.end, `${TRACER}.modules.meta`),
    Class(node: ES.Class, inside: null, walk: Walk) {
      walkChildren.Class?.(node, inside, walk);
      insert(node.end - 1, `/*@${sites.add(node)}*/`);
    },
    IfStatement(node: ES.IfStatement, inside: null, walk: Walk) {
      walk(node.test, inside);
      for (const part of [node.consequent, node.alternate]) if (part) branch(part, inside, walk);
    },
    SwitchCase(node: ES.SwitchCase, inside: null, walk: Walk) {
      if (node.test) walk(node.test, inside);
      statements(node.consequent, inside, walk);
    },
    ReturnStatement({ argument }: ES.ReturnStatement, inside: ES.Function | null, walk: Walk) {
      if (!argument) return;
      // An async generator awaits what it returns.
      if (inside?.async && inside.generator) wrap(argument, "await", () => walk(argument, inside));
      else walk(argument, inside);
    },
  } as unknown as RecursiveVisitors<null>);

  const imports = program.body.filter((node) => node.type === "ImportDeclaration").map(importLine);
  return { code: `${imports.join("")}${text}\n;${hook("leave")}`, sites: sites.list };
}
