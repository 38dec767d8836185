// Where the map's nodes go.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { SiteMap, SiteMapNode } from "../spinneret.js";

export interface Dot {
  node: SiteMapNode;
  parent?: Dot;
  children: number;
  radius: number;
  x: number;
  y: number;
}

const keyOf = ({ kind, url }: SiteMapNode): string => `${kind} ${url}`;

/** A force layout that keeps its nodes where they are as the graph grows. It moves only when it is stepped. */
export class Layout {
  dots: Dot[] = [];
  readonly #simulation = forceSimulation<Dot>()
    .alphaDecay(0.05)
    .force("repel", forceManyBody().strength(-45).theta(1))
    .force(
      "collide",
      forceCollide<Dot>((dot) => dot.radius + (dot.node.kind === "page" ? 3 : 22)),
    )
    .force("x", forceX().strength(0.02))
    .force("y", forceY().strength(0.06))
    .stop();

  update({ nodes }: SiteMap): void {
    const before = new Map(this.dots.map((dot) => [keyOf(dot.node), dot]));
    const kept = nodes.filter((node) => before.has(keyOf(node))).length;
    this.dots = nodes.map((node) => ({
      x: Number.NaN,
      y: Number.NaN,
      ...before.get(keyOf(node)),
      node,
      children: 0,
      radius: node.kind === "page" ? 5 : 7 + 3 * Math.log10(node.pages),
    }));
    for (const dot of this.dots) {
      dot.parent = this.dots[dot.node.parent];
      if (dot.parent) dot.parent.children++;
    }
    for (const [i, dot] of this.dots.entries()) this.#place(dot, i);
    const links = this.dots.flatMap((target) => (target.parent ? [{ source: target.parent, target }] : []));
    const pull = forceLink<Dot, { source: Dot; target: Dot }>(links).distance(
      ({ source, target }) => source.radius + target.radius + 14 + 4 * Math.sqrt(source.children + 4 * target.children),
    );
    this.#simulation.force("link", null).nodes(this.dots).force("link", pull);
    if (kept < Math.max(nodes.length, before.size)) {
      this.#simulation.alpha(Math.max(this.#simulation.alpha(), 1 - kept / (nodes.length + 1), 0.25));
    }
  }

  /** Moves the nodes a little, and reports whether they have further to go. */
  step(): boolean {
    return this.#simulation.alpha() > 0.01 && this.#simulation.tick().alpha() > 0.01;
  }

  /** Starts a new node beside its parent, so that branches begin untangled. */
  #place(dot: Dot, index: number): void {
    if (!Number.isNaN(dot.x)) return;
    dot.x = dot.y = 0; // Which also ends a circle of parents.
    const { parent } = dot;
    if (parent) this.#place(parent, this.dots.indexOf(parent));
    const goldenAngle = 2.4;
    const outward = parent?.parent && Math.atan2(parent.y - parent.parent.y, parent.x - parent.parent.x);
    const angle = outward === undefined ? index * goldenAngle : outward + Math.sin(index * goldenAngle);
    const reach = parent ? 20 + 12 * Math.sqrt(dot.children) : 8 * Math.sqrt(index);
    dot.x = (parent?.x ?? 0) + reach * Math.cos(angle);
    dot.y = (parent?.y ?? 0) + reach * Math.sin(angle);
  }
}
