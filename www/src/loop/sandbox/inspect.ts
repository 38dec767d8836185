// Prints values as Node 20's util.inspect does, without colours.
import type { Outcome } from "./engine.js";
import { arrange } from "./layout.js";

export interface InspectOptions {
  depth?: number | null;
  breakLength?: number;
  compact?: number | boolean;
  maxArrayLength?: number | null;
  showHidden?: boolean;
  sorted?: boolean;
  /** Returns the text for a promise. `draw` makes it from the promise's state. */
  promise?(promise: Promise<unknown>, draw: (outcome: Outcome) => string): string;
}

/** An object, taken apart for printing. */
interface Shape {
  /** Text that stands for the object by itself, such as `[Function: f]`. */
  base?: string;
  open?: string;
  close?: string;
  items?(): string[];
  /** Its indexed keys are among the items. */
  indexed?: boolean;
}

export const customInspect = Symbol.for("nodejs.util.inspect.custom");

const escapes: Record<string, string> = { "\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\\": "\\", "'": "'" };
const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isEnumerable = (value: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(value, key);
const isIndex = (key: PropertyKey): boolean => typeof key === "string" && /^(0|[1-9]\d*)$/.test(key);

function quote(text: string): string {
  const mark = ["'", '"', "`"].find((each) => !text.includes(each) && !(each === "`" && text.includes("${"))) ?? "'";
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\']/gu, (char) => {
    if (char === "'" && mark !== "'") return char;
    const code = char.charCodeAt(0);
    return `\\${escapes[char] ?? (code > 255 ? "u" : "x") + code.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return mark + escaped + mark;
}

function primitive(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return `${value}n`;
  return Object.is(value, -0) ? "-0" : String(value);
}

function constructorName(value: object): string | null {
  // Reading a promise's constructor would count as handling it.
  for (let link = value; link; link = Object.getPrototypeOf(link)) {
    const made = link === Promise.prototype ? Promise : Object.getOwnPropertyDescriptor(link, "constructor")?.value;
    if (typeof made === "function" && made.name && made.prototype && value instanceof made) return String(made.name);
  }
  return null;
}

function functionBase(fn: object & { name: string }, maker: string | null): string {
  if (/^class\b/.test(Function.prototype.toString.call(fn))) {
    const parent = Object.getPrototypeOf(fn)?.name;
    return `[class ${fn.name || "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
  }
  return `[${maker ?? "Function"}${fn.name ? `: ${fn.name}` : " (anonymous)"}]`;
}

function errorBase(error: Error, maker: string | null, indent: number): string {
  let text = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
  const name = String(error.name);
  if (maker?.endsWith("Error") && name.endsWith("Error") && text.startsWith(name) && !name.includes(maker)) {
    text = text.replace(name, maker.includes(name) ? maker : `${maker} [${name}]`);
  }
  if (!text.includes("\n    at")) text = `[${text}]`;
  return text.replaceAll("\n", `\n${" ".repeat(indent)}`);
}

class Inspector {
  readonly #path: object[] = [];
  readonly #cycles: object[] = [];
  readonly #maxDepth: number;
  #indent = 0;
  /** The depth of the object that was opened last. */
  #deepest = 0;

  constructor(private readonly options: InspectOptions) {
    this.#maxDepth = options.depth === null ? Number.POSITIVE_INFINITY : (options.depth ?? 2);
  }

  value(value: unknown, depth: number): string {
    if (typeof value === "string" && value.length > 16 && value.length > this.#width - this.#indent - 4) {
      return value
        .split(/(?<=\n)/)
        .map(quote)
        .join(` +\n${" ".repeat(this.#indent + 2)}`);
    }
    if (Object(value) !== value) return primitive(value);
    const object = value as Record<PropertyKey, unknown>;
    const custom = object[customInspect];
    if (typeof custom === "function" && !Object.hasOwn(object, "constructor")) {
      const left = this.#maxDepth - depth;
      const shown = custom.call(object, left, { ...this.options, depth: left, stylize: String }, inspect);
      if (typeof shown === "string") return shown.replaceAll("\n", `\n${" ".repeat(this.#indent)}`);
      if (shown !== object) return this.value(shown, depth);
    }
    if (this.#path.includes(object)) {
      if (!this.#cycles.includes(object)) this.#cycles.push(object);
      return `[Circular *${this.#cycles.indexOf(object) + 1}]`;
    }
    if (!(object instanceof Promise)) return this.#object(object, depth);
    const indent = this.#indent;
    const draw = (outcome: Outcome): string => this.#at(indent, () => this.#object(object, depth, outcome));
    return this.options.promise?.(object, draw) ?? draw({ state: "pending" });
  }

  get #width(): number {
    return this.options.breakLength ?? 80;
  }

  #at(indent: number, draw: () => string): string {
    const outer = this.#indent;
    this.#indent = indent;
    const text = draw();
    this.#indent = outer;
    return text;
  }

  #child(value: unknown, depth: number): string {
    return this.#at(this.#indent + 2, () => this.value(value, depth + 1));
  }

  #object(value: object, depth: number, outcome?: Outcome): string {
    const maker = constructorName(value);
    const { base = "", open = "{", close = "}", items, indexed } = this.#shape(value, maker, depth, outcome);
    const keys = this.#keys(value, base).filter((key) => !(indexed && isIndex(key)));
    if (!keys.length && !items) return base || open + close;
    if (depth > this.#maxDepth)
      return maker ? `[${this.#prefix(value, maker).trim()}]` : this.#prefix(value, maker).trim();

    this.#path.push(value);
    this.#deepest = depth;
    const entries = items?.() ?? [];
    const properties = keys.map((key) => this.#property(value, key, depth));
    this.#path.pop();
    const cycle = this.#cycles.indexOf(value) + 1;
    const { compact = 3, sorted } = this.options;
    return arrange({
      entries: [...entries, ...(sorted ? properties.sort() : properties)],
      base: [cycle && `<ref *${cycle}>`, base].filter(Boolean).join(" "),
      open,
      close,
      indent: this.#indent,
      width: this.#width,
      flat: compact === true || this.#deepest - depth < Number(compact),
      list: indexed && !base && compact !== true && compact ? (value as unknown[]) : undefined,
    });
  }

  #keys(value: object, base: string): PropertyKey[] {
    if (ArrayBuffer.isView(value)) return [];
    const keys = Reflect.ownKeys(value).filter((key) => this.options.showHidden || isEnumerable(value, key));
    if (!(value instanceof Error)) return keys;
    const said = (key: PropertyKey): boolean =>
      (key === "name" || key === "message" || key === "stack") && (key === "stack" || base.includes(value[key]));
    const hidden = ["cause", "errors"].filter((key) => Object.hasOwn(value, key) && !keys.includes(key));
    return [...keys.filter((key) => !said(key)), ...hidden];
  }

  #prefix(value: object, maker: string | null, size = ""): string {
    const tag = !isEnumerable(value, Symbol.toStringTag) && Reflect.get(value, Symbol.toStringTag);
    const name = maker ?? `[${Array.isArray(value) ? "Array" : "Object"}${size}: null prototype]`;
    return `${name}${maker ? size : ""} ${typeof tag === "string" && tag && tag !== maker ? `[${tag}] ` : ""}`;
  }

  #shape(value: object, maker: string | null, depth: number, outcome?: Outcome): Shape {
    const prefix = (size?: number): string => this.#prefix(value, maker, size === undefined ? "" : `(${size})`);
    const child = (item: unknown): string => this.#child(item, depth);
    if (Object.prototype.toString.call(value) === "[object Arguments]") return { open: "[Arguments] {" };
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
      const list = value as unknown[];
      const name = maker === "Array" ? "" : prefix(list.length);
      return {
        open: `${name}[`,
        close: "]",
        indexed: true,
        items: list.length ? () => this.#elements(list, depth) : undefined,
      };
    }
    if (value instanceof Map || value instanceof Set) {
      const show = ([key, item]: unknown[]): string =>
        value instanceof Map ? `${child(key)} => ${child(item)}` : child(key);
      const items = (): string[] => this.#limited([...value.entries()].slice(0, this.#maxItems).map(show), value.size);
      return { open: `${prefix(value.size)}{`, items: value.size ? items : undefined };
    }
    if (typeof value === "function") return { base: functionBase(value, maker) };
    if (value instanceof Error) return { base: errorBase(value, maker, this.#indent) };
    if (value instanceof RegExp) return { base: String(value) };
    if (value instanceof Date) return { base: value.toJSON() ?? "Invalid Date" };
    if ([Number, String, Boolean, BigInt, Symbol].some((box) => value instanceof box)) {
      return { base: `[${maker}: ${primitive(value.valueOf())}]`, indexed: value instanceof String };
    }
    const open = prefix() === "Object " ? "{" : `${prefix()}{`;
    if (value instanceof WeakMap || value instanceof WeakSet) return { open, items: () => ["<items unknown>"] };
    if (value instanceof WeakRef) return { open, items: () => [child(value.deref())] };
    if (outcome?.state === "pending") return { open, items: () => ["<pending>"] };
    if (outcome)
      return { open, items: () => [(outcome.state === "rejected" ? "<rejected> " : "") + child(outcome.value)] };
    return { open };
  }

  get #maxItems(): number {
    const { maxArrayLength = 100 } = this.options;
    return maxArrayLength ?? Number.POSITIVE_INFINITY;
  }

  #limited(shown: string[], total: number, covered = shown.length): string[] {
    return covered < total ? [...shown, `... ${plural(total - covered, "more item")}`] : shown;
  }

  #elements(list: unknown[], depth: number): string[] {
    const shown: string[] = [];
    let index = 0;
    while (index < list.length && shown.length < this.#maxItems) {
      if (Object.hasOwn(list, index)) {
        shown.push(this.#child(list[index++], depth));
        continue;
      }
      const next = Number(Object.keys(list).find((key) => isIndex(key) && Number(key) > index) ?? list.length);
      shown.push(`<${plural(next - index, "empty item")}>`);
      index = next;
    }
    return this.#limited(shown, list.length, index);
  }

  #property(owner: object, key: PropertyKey, depth: number): string {
    const { get, set, value, enumerable } = Object.getOwnPropertyDescriptor(owner, key) ?? {};
    const accessor = [get && "Getter", set && "Setter"].filter(Boolean).join("/");
    const text = accessor ? `[${accessor}]` : this.#child(value, depth);
    if (typeof key !== "string" || !enumerable) return `[${String(key)}]: ${text}`;
    if (key === "__proto__") return `['__proto__']: ${text}`;
    return `${/^[a-zA-Z_]\w*$/.test(key) ? key : quote(key)}: ${text}`;
  }
}

export function inspect(value: unknown, options: InspectOptions = {}): string {
  return new Inspector(options).value(value, 0);
}

function hasOwnToString(value: object): boolean {
  if (typeof Reflect.get(value, Symbol.toPrimitive) === "function" && !(value instanceof Date)) return true;
  const method = Reflect.get(value, "toString");
  return typeof method === "function" && !String(method).includes("[native code]");
}

function substitute(directive: string, value: unknown, options: InspectOptions): string {
  const numeric = (convert: (text: string) => number): string =>
    primitive(
      typeof value === "bigint" && directive !== "%f"
        ? value
        : typeof value === "symbol"
          ? Number.NaN
          : convert(value as string),
    );
  switch (directive) {
    case "%s":
      if (typeof value === "number" || typeof value === "bigint") return primitive(value);
      return typeof value === "object" && value && !hasOwnToString(value)
        ? inspect(value, { ...options, depth: 0 })
        : String(value);
    case "%d":
      return numeric(Number);
    case "%i":
      return numeric(Number.parseInt);
    case "%f":
      return numeric(Number.parseFloat);
    case "%j":
      try {
        return String(JSON.stringify(value));
      } catch (error) {
        if (/circular|cyclic/.test(String(error))) return "[Circular]";
        throw error;
      }
    case "%o":
      return inspect(value, { ...options, showHidden: true, depth: 4 });
    case "%O":
      return inspect(value, options);
    default:
      return ""; // %c takes a style.
  }
}

/** Joins the arguments of a call to the console. */
export function format(args: unknown[], options: InspectOptions = {}): string {
  let used = 0;
  const parts: string[] = [];
  if (typeof args[0] === "string" && args.length > 1) {
    used = 1;
    parts.push(
      args[0].replace(/%[sdifjoOc%]/g, (directive) => {
        if (directive === "%%") return "%";
        return used < args.length ? substitute(directive, args[used++], options) : directive;
      }),
    );
  }
  for (const arg of args.slice(used)) parts.push(typeof arg === "string" ? arg : inspect(arg, options));
  return parts.join(" ");
}
