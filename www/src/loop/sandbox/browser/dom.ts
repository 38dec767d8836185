// A stand-in page: `<body><div id="outer"><button id="button">`, with enough of the DOM for events and observers.
import { queueRealMicrotask } from "../engine.js";
import { customInspect } from "../inspect.js";
import type { Callback } from "../lab.js";
import { type Surroundings, Target } from "../web/target.js";

interface Change {
  type: "attributes" | "characterData" | "childList";
  target: DOMNode;
  attributeName?: string;
  oldValue?: string | null;
  addedNodes?: DOMNode[];
  removedNodes?: DOMNode[];
}

function wants(options: MutationObserverInit, { type, attributeName = "" }: Change): boolean {
  if (type === "childList") return !!options.childList;
  if (type === "characterData") return options.characterData ?? !!options.characterDataOldValue;
  return options.attributeFilter?.includes(attributeName) ?? options.attributes ?? !!options.attributeOldValue;
}

interface Observer {
  watched: Map<DOMNode, MutationObserverInit>;
  records: Change[];
  notify(records: Change[]): void;
}

export class Page {
  readonly observers: Observer[] = [];
  readonly document: DOMNode;
  readonly button: DOMNode;
  #notifying = false;
  #live = false;

  constructor(
    readonly host: Surroundings,
    readonly window: Target,
  ) {
    const element = (tag: string, parent: DOMNode, attributes: Record<string, string> = {}): DOMNode => {
      const node = parent.appendChild(new DOMNode(this, tag.toUpperCase()));
      for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
      return node;
    };
    this.document = new DOMNode(this, "#document");
    const body = element("body", this.document);
    this.button = element("button", element("div", body, { id: "outer", class: "outer" }), {
      id: "button",
      class: "inner",
    });
    Object.assign(this.document, {
      body,
      createElement: (tag: string) => new DOMNode(this, String(tag).toUpperCase()),
      createTextNode: (text: unknown) => new DOMNode(this, "#text", String(text)),
      getElementById: (id: string) => this.document.querySelector(`#${id}`),
    });
    this.#live = true;
  }

  /** All changes up to the next microtask checkpoint share one microtask, which notifies the observers, oldest first. */
  changed(change: Change): void {
    const { lab } = this.host;
    const path = change.target.lineage();
    if (this.#live && path.at(-1) === this.document) lab.request("paint", lab.newID());
    for (const { watched, records } of this.observers) {
      const asks = path.flatMap((node) => {
        const options = watched.get(node);
        return options && (node === change.target || options.subtree) && wants(options, change) ? [options] : [];
      });
      if (!asks.length) continue;
      const keepsOld = asks.some((ask) =>
        change.type === "attributes" ? ask.attributeOldValue : ask.characterDataOldValue,
      );
      records.push({ addedNodes: [], removedNodes: [], ...change, oldValue: (keepsOld && change.oldValue) || null });
      if (!this.#notifying) queueRealMicrotask(() => this.#notify());
      this.#notifying = true;
    }
  }

  #notify(): void {
    this.#notifying = false;
    for (const observer of this.observers.filter(({ records }) => records.length)) {
      try {
        if (observer.records.length) observer.notify(observer.records.splice(0));
      } catch (error) {
        this.host.uncaught(error);
      }
    }
  }

  observerClass(): unknown {
    const { observers } = this;
    return class MutationObserver {
      readonly #observer: Observer;

      constructor(callback: Callback) {
        this.#observer = { watched: new Map(), records: [], notify: (records) => callback.call(this, records, this) };
        observers.push(this.#observer);
      }

      observe(node: unknown, options: MutationObserverInit = {}): void {
        if (!(node instanceof DOMNode))
          throw new TypeError("MutationObserver.observe needs a node, such as document.body");
        this.#observer.watched.set(node, options);
      }

      takeRecords(): Change[] {
        return this.#observer.records.splice(0);
      }

      disconnect(): void {
        this.#observer.watched.clear();
        this.takeRecords();
      }
    };
  }
}

export function clickEvent(): Event {
  return new Event("click", { bubbles: true, cancelable: true });
}

/** The document, an element or a text node. */
export class DOMNode extends Target {
  parentNode: DOMNode | null = null;
  readonly childNodes: DOMNode[] = [];
  readonly style: Record<string, unknown>;
  readonly dataset: Record<string, unknown>;
  readonly #page: Page;
  readonly #attributes = new Map<string, string>();
  #data: string;
  #clicking = false;

  constructor(
    page: Page,
    readonly nodeName: string,
    data = "",
  ) {
    super(page.host, ["click"]);
    this.#page = page;
    this.#data = data;
    this.style = this.#reflected((all) => [
      "style",
      Object.entries(all)
        .map((pair) => `${pair.join(": ")};`)
        .join(" "),
    ]);
    this.dataset = this.#reflected((all, key) => [`data-${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`, all[key]]);
  }

  /** An object of strings, each change to which sets an attribute. */
  #reflected(attribute: (all: Record<string, string>, key: string) => [string, unknown]): Record<string, string> {
    return new Proxy({} as Record<string, string>, {
      set: (all, key: string, value) => {
        all[key] = String(value);
        this.setAttribute(...attribute(all, key));
        return true;
      },
    });
  }

  protected override get above(): Target | undefined {
    return this === this.#page.document ? this.#page.window : (this.parentNode ?? undefined);
  }

  /** This node and its ancestors. */
  lineage(): DOMNode[] {
    return [this, ...(this.parentNode?.lineage() ?? [])];
  }

  get tagName(): string {
    return this.nodeName;
  }

  get firstChild(): DOMNode | null {
    return this.childNodes[0] ?? null;
  }

  get children(): DOMNode[] {
    return this.childNodes.filter(({ nodeName }) => nodeName !== "#text");
  }

  get id(): string {
    return this.getAttribute("id") ?? "";
  }

  set id(id: string) {
    this.setAttribute("id", id);
  }

  get className(): string {
    return this.getAttribute("class") ?? "";
  }

  set className(names: string) {
    this.setAttribute("class", names);
  }

  get classList(): Record<"add" | "remove" | "toggle" | "contains", (name: string) => unknown> {
    const names = (): Set<string> => new Set(this.className.match(/\S+/g));
    const change =
      (how: "union" | "difference" | "symmetricDifference") =>
      (...given: string[]) =>
        this.setAttribute("class", [...names()[how](new Set(given))].join(" "));
    return {
      add: change("union"),
      remove: change("difference"),
      toggle: change("symmetricDifference"),
      contains: (name) => names().has(name),
    };
  }

  get data(): string {
    return this.#data;
  }

  set data(text: unknown) {
    const oldValue = this.#data;
    this.#data = String(text);
    this.#page.changed({ type: "characterData", target: this, oldValue });
  }

  get textContent(): string {
    return this.#data + this.childNodes.map((child) => child.textContent).join("");
  }

  set textContent(text: unknown) {
    if (this.nodeName === "#text") this.data = text;
    else this.#splice(0, this.childNodes.length, text === "" ? [] : [new DOMNode(this.#page, "#text", String(text))]);
  }

  getAttribute(name: string): string | null {
    return this.#attributes.get(name) ?? null;
  }

  hasAttribute(name: string): boolean {
    return this.#attributes.has(name);
  }

  setAttribute(attributeName: string, value: unknown): void {
    const oldValue = this.getAttribute(attributeName);
    this.#attributes.set(attributeName, String(value));
    this.#page.changed({ type: "attributes", target: this, attributeName, oldValue });
  }

  removeAttribute(attributeName: string): void {
    const oldValue = this.getAttribute(attributeName);
    if (this.#attributes.delete(attributeName))
      this.#page.changed({ type: "attributes", target: this, attributeName, oldValue });
  }

  append(...nodes: unknown[]): void {
    const added = nodes.map((node) =>
      node instanceof DOMNode ? node : new DOMNode(this.#page, "#text", String(node)),
    );
    for (const node of added) node.remove();
    this.#splice(this.childNodes.length, 0, added);
  }

  appendChild(node: DOMNode): DOMNode {
    this.append(node);
    return node;
  }

  remove(): void {
    this.parentNode?.removeChild(this);
  }

  removeChild(node: DOMNode): DOMNode {
    if (node.parentNode !== this) throw new DOMException("The node is not a child of this node.", "NotFoundError");
    this.#splice(this.childNodes.indexOf(node), 1, []);
    return node;
  }

  #splice(at: number, count: number, addedNodes: DOMNode[]): void {
    const removedNodes = this.childNodes.splice(at, count, ...addedNodes);
    for (const node of removedNodes) node.parentNode = null;
    for (const node of addedNodes) node.parentNode = this;
    if (count || addedNodes.length) this.#page.changed({ type: "childList", target: this, addedNodes, removedNodes });
  }

  /** Understands a tag, `#id` and `.class`, alone or joined. */
  matches(selector: string): boolean {
    if (!/^([#.]?[\w-]+)([#.][\w-]+)*$/.test(selector)) {
      throw new DOMException(
        `The lab's page understands only tag, #id and .class selectors, not '${selector}'.`,
        "SyntaxError",
      );
    }
    const own = [this.nodeName.toLowerCase(), `#${this.id}`, ...this.className.split(/\s+/).map((name) => `.${name}`)];
    return selector.split(/(?=[#.])/).every((part) => own.includes(part));
  }

  querySelectorAll(selector: string): DOMNode[] {
    return this.children.flatMap((child) => [
      ...(child.matches(selector) ? [child] : []),
      ...child.querySelectorAll(selector),
    ]);
  }

  querySelector(selector: string): DOMNode | null {
    return this.querySelectorAll(selector)[0] ?? null;
  }

  click(): void {
    if (this.#clicking) return;
    this.#clicking = true;
    this.dispatchEvent(clickEvent());
    this.#clicking = false;
  }

  [customInspect](): string {
    return this.nodeName.startsWith("#")
      ? this.nodeName
      : `<${this.nodeName.toLowerCase()}${this.id && ` id="${this.id}"`}>`;
  }
}
