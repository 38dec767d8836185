// The map's canvas: animation, pan, zoom and pointing.
import type { SiteMap, SiteMapNode } from "../spinneret.js";
import { type Dot, Layout } from "./layout.js";
import { type Camera, Painter, project } from "./paint.js";

/** The layout works for this many ms, in a task of its own, and then rests. */
const shift = 3;
const rest = 12;
/** The least ms between two drawings of a moving layout. A crawl may be running on the same cores. */
const frameInterval = 40;
/** A press that moves further than this many px is a drag. */
const slop = 4;

export class Stage {
  readonly #canvas: HTMLCanvasElement;
  readonly #open: (node: SiteMapNode) => void;
  readonly #layout = new Layout();
  readonly #listening = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.#redraw());
  readonly #still = matchMedia("(prefers-reduced-motion: reduce)");
  #camera: Camera = { x: 0, y: 0, scale: 1 };
  /** Whether the camera keeps the whole graph in view, as it does until the user moves it. */
  #fitting = true;
  #press: { x: number; y: number; dragged: boolean } | undefined;
  #pointed: Dot | undefined;
  #frame: number | undefined;
  #nextShift: number | undefined;
  #drawn = 0;

  constructor(canvas: HTMLCanvasElement, open: (node: SiteMapNode) => void) {
    this.#canvas = canvas;
    this.#open = open;
    const options = { signal: this.#listening.signal, passive: false };
    canvas.addEventListener("pointerdown", (event) => this.#onPress(event), options);
    canvas.addEventListener("pointermove", (event) => this.#onMove(event), options);
    canvas.addEventListener("pointerup", (event) => this.#onRelease(event), options);
    canvas.addEventListener("pointerleave", () => this.#point(undefined), options);
    canvas.addEventListener("wheel", (event) => this.#onWheel(event), options);
    canvas.addEventListener("keydown", (event) => this.#onKey(event), options);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw(), options);
    this.#resizes.observe(canvas);
  }

  show(graph: SiteMap): void {
    this.#layout.update(graph);
    this.#pointed = this.#layout.dots.find(({ node }) => node.url === this.#pointed?.node.url);
    this.#arrange();
  }

  fit(): void {
    this.#fitting = true;
    this.#redraw();
  }

  /** Zooms about a point of the canvas, by default its middle. */
  zoom(factor: number, x = this.#canvas.clientWidth / 2, y = this.#canvas.clientHeight / 2): void {
    const { scale } = this.#camera;
    const by = Math.min(Math.max(scale * factor, 0.05), 12) / scale;
    this.#camera.scale *= by;
    this.#pan((this.#camera.x - x) * (by - 1), (this.#camera.y - y) * (by - 1));
  }

  close(): void {
    this.#listening.abort();
    this.#resizes.disconnect();
    cancelAnimationFrame(this.#frame ?? 0);
    clearTimeout(this.#nextShift);
  }

  #pan(x: number, y: number): void {
    this.#camera.x += x;
    this.#camera.y += y;
    this.#fitting = false;
    this.#redraw();
  }

  #dotAt({ offsetX, offsetY }: MouseEvent): Dot | undefined {
    const gap = (dot: Dot): number => {
      const { x, y, radius } = project(dot, this.#camera);
      return Math.hypot(x - offsetX, y - offsetY) - radius;
    };
    return this.#layout.dots.filter((dot) => gap(dot) < 2 * slop).sort((a, b) => gap(a) - gap(b))[0];
  }

  #point(dot: Dot | undefined): void {
    if (dot === this.#pointed) return;
    this.#pointed = dot;
    this.#canvas.style.cursor = dot ? "pointer" : "";
    this.#canvas.title = dot?.node.url ?? "";
    this.#redraw();
  }

  #onPress(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#press = { x: event.clientX, y: event.clientY, dragged: false };
  }

  #onMove(event: PointerEvent): void {
    const press = this.#press;
    if (!event.isPrimary) return;
    if (!press || event.buttons === 0) {
      this.#point(this.#dotAt(event));
    } else if (press.dragged || Math.hypot(event.clientX - press.x, event.clientY - press.y) > slop) {
      this.#pan(event.clientX - press.x, event.clientY - press.y);
      this.#press = { x: event.clientX, y: event.clientY, dragged: true };
    }
  }

  #onRelease(event: PointerEvent): void {
    const dot = this.#press?.dragged === false && this.#dotAt(event);
    this.#press = undefined;
    if (dot) this.#open(dot.node);
  }

  #onWheel(event: WheelEvent): void {
    event.preventDefault();
    this.zoom(Math.exp(-Math.min(Math.max(event.deltaY, -60), 60) / 250), event.offsetX, event.offsetY);
  }

  #onKey(event: KeyboardEvent): void {
    const stride = 60;
    const action = {
      ArrowLeft: () => this.#pan(stride, 0),
      ArrowRight: () => this.#pan(-stride, 0),
      ArrowUp: () => this.#pan(0, stride),
      ArrowDown: () => this.#pan(0, -stride),
      "+": () => this.zoom(1.4),
      "=": () => this.zoom(1.4),
      "-": () => this.zoom(1 / 1.4),
      "0": () => this.fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  #arrange(): void {
    this.#canvas.ariaBusy = "true";
    this.#nextShift ??= setTimeout(() => {
      this.#nextShift = undefined;
      const deadline = performance.now() + shift;
      let moving = this.#layout.step();
      while (moving && performance.now() < deadline) moving = this.#layout.step();
      if (moving) this.#arrange();
      if (!moving || performance.now() - this.#drawn > frameInterval) this.#redraw();
    }, rest);
  }

  #redraw(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      const settled = this.#nextShift === undefined;
      if (settled || !this.#still.matches) this.#draw(settled);
      this.#canvas.ariaBusy = String(!settled);
    });
  }

  #draw(settled: boolean): void {
    this.#drawn = performance.now();
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (this.#fitting) this.#camera = framing(this.#layout.dots, width, height);
    const pen = this.#canvas.getContext("2d");
    if (!pen) return;
    const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (pixels.width !== pen.canvas.width || pixels.height !== pen.canvas.height) Object.assign(pen.canvas, pixels);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    new Painter(pen, this.#camera).paint(this.#layout.dots, this.#pointed, settled);
  }
}

/** The camera that shows every dot. */
function framing(dots: Dot[], width: number, height: number): Camera {
  const margin = 90;
  const span = (all: number[]): [middle: number, size: number] => {
    const [low, high] = [Math.min(...all), Math.max(...all)];
    return [(low + high) / 2, high - low || 1];
  };
  const [x, wide] = span(dots.map((dot) => dot.x));
  const [y, tall] = span(dots.map((dot) => dot.y));
  const scale = Math.min((width - margin) / wide, (height - margin) / tall, 3);
  return { x: width / 2 - x * scale, y: height / 2 - y * scale, scale };
}
