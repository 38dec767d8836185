// How the map looks.
import type { Verdict } from "../spinneret.js";
import { count, verdictTones } from "../ui/format.js";
import type { Dot } from "./layout.js";

/** Maps the layout to the canvas: a point is drawn at `point * scale + offset`, in CSS px. */
export interface Camera {
  x: number;
  y: number;
  scale: number;
}

/** Each verdict has a shape as well as a colour: its corners (a circle has none), its turn, and the sign for the legend. */
export const shapes: Record<Verdict, { sign: string; corners: number; turn: number; hollow?: boolean }> = {
  ok: { sign: "●", corners: 0, turn: 0 },
  redirect: { sign: "▶", corners: 3, turn: 0 },
  broken: { sign: "■", corners: 4, turn: 1 / 8 },
  refused: { sign: "▲", corners: 3, turn: 3 / 4 },
  unchecked: { sign: "◆", corners: 4, turn: 0 },
  skipped: { sign: "○", corners: 0, turn: 0, hollow: true },
};

interface Box {
  x: number;
  y: number;
  right: number;
  bottom: number;
}

const box = (x: number, y: number, width: number, height: number): Box => ({
  x,
  y,
  right: x + width,
  bottom: y + height,
});

const mostLabels = 80;
const fullTurn = 2 * Math.PI;

export function labelOf({ kind, label, pages, verdicts }: Dot["node"]): string {
  if (kind === "page") return label;
  const broken = verdicts.broken ? `, ${count(verdicts.broken)} broken` : "";
  return `${kind === "rest" ? `${count(pages)} more` : `${label} (${count(pages)})`}${broken}`;
}

export function project({ x, y, radius }: Dot, camera: Camera): { x: number; y: number; radius: number } {
  const grown = Math.min(Math.max(camera.scale, 0.6), 1.25);
  return { x: x * camera.scale + camera.x, y: y * camera.scale + camera.y, radius: radius * grown };
}

/** One frame's drawing. */
export class Painter {
  readonly #pen: CanvasRenderingContext2D;
  readonly #camera: Camera;
  readonly #colours: Record<string, string> = {};

  constructor(pen: CanvasRenderingContext2D, camera: Camera) {
    this.#pen = pen;
    this.#camera = camera;
  }

  /** Labels cost more than all the rest, and cannot be read while they move. */
  paint(dots: Dot[], pointed: Dot | undefined, labelled: boolean): void {
    const pen = this.#pen;
    pen.lineWidth = 1;
    pen.strokeStyle = this.#colour("edge");
    pen.globalAlpha = 0.45;
    pen.beginPath();
    for (const dot of dots) {
      if (!dot.parent) continue;
      const [from, to] = [project(dot.parent, this.#camera), project(dot, this.#camera)];
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
    pen.globalAlpha = 1;
    for (const dot of dots) dot.node.kind === "page" ? this.#page(dot, dot === pointed) : this.#group(dot);
    if (labelled) this.#labels(dots, pointed);
  }

  #colour(name: string): string {
    this.#colours[name] ??= getComputedStyle(this.#pen.canvas).getPropertyValue(`--${name}`);
    return this.#colours[name];
  }

  #page(dot: Dot, pointed: boolean): void {
    const pen = this.#pen;
    const verdict = Object.keys(dot.node.verdicts)[0] as Verdict;
    const { corners, turn, hollow } = shapes[verdict];
    const { x, y, radius } = project(dot, this.#camera);
    const reach = radius * (corners ? 1.45 : 1) * (pointed ? 1.4 : 1);
    pen.beginPath();
    if (corners === 0) pen.arc(x, y, reach, 0, fullTurn);
    for (let i = 0; i < corners; i++) {
      const angle = (turn + i / corners) * fullTurn;
      pen.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
    }
    pen.closePath();
    pen.strokeStyle = this.#colour(verdictTones[verdict]);
    pen.fillStyle = hollow ? this.#colour("surface") : pen.strokeStyle;
    pen.fill();
    pen.lineWidth = 1.5;
    if (hollow) pen.stroke();
  }

  /** A ring, divided by verdict. One broken page in thousands still gets a slice that can be seen. */
  #group(dot: Dot): void {
    const pen = this.#pen;
    const { x, y, radius } = project(dot, this.#camera);
    const shares = Object.entries(dot.node.verdicts).map(([verdict, n]) => ({
      tone: verdictTones[verdict as Verdict],
      share: Math.max(n / dot.node.pages, 0.06),
    }));
    const whole = shares.reduce((sum, { share }) => sum + share, 0);
    pen.beginPath();
    pen.arc(x, y, radius, 0, fullTurn);
    pen.fillStyle = this.#colour("surface");
    pen.fill();
    pen.lineWidth = radius / 2;
    let angle = -fullTurn / 4;
    for (const { tone, share } of shares) {
      const end = angle + (share / whole) * fullTurn;
      pen.beginPath();
      pen.arc(x, y, radius * 0.75, angle, end);
      pen.strokeStyle = this.#colour(tone);
      pen.stroke();
      angle = end;
    }
  }

  /** Names the nodes that matter most, and then any others whose names cover nothing. */
  #labels(dots: Dot[], pointed: Dot | undefined): void {
    const pen = this.#pen;
    const weight = (dot: Dot): number =>
      dot === pointed ? 1e9 : dot.node.pages - 1 + dot.children + (dot.node.verdicts.broken ? 4 : 0);
    const marks = dots.map((dot) => project(dot, this.#camera)).map((p) => box(p.x - 3, p.y - 3, 6, 6));
    const written: Box[] = [];
    const { clientWidth: right, clientHeight: bottom } = pen.canvas;
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "top";
    for (const dot of dots.toSorted((a, b) => weight(b) - weight(a))) {
      if (written.length === mostLabels) break;
      const full = labelOf(dot.node);
      const text = full.length > 40 ? `${full.slice(0, 39)}…` : full;
      const { x, y, radius } = project(dot, this.#camera);
      if (x < 0 || y < 0 || x > right || y > bottom) continue;
      const { width } = pen.measureText(text);
      const at = box(x - width / 2, y + radius + 3, width, 13);
      const covers = (b: Box): boolean => at.x < b.right && b.x < at.right && at.y < b.bottom && b.y < at.bottom;
      if (written.some(covers) || (weight(dot) < 4 && marks.some(covers))) continue;
      written.push(at);
      pen.fillStyle = this.#colour("surface");
      pen.globalAlpha = 0.8;
      pen.fillRect(at.x - 1, at.y - 1, width + 2, 14);
      pen.globalAlpha = 1;
      pen.fillStyle = this.#colour(weight(dot) < 4 ? "muted" : "text");
      pen.fillText(text, at.x, at.y);
    }
  }
}
