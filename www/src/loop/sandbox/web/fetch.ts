// `fetch`, on the simulated network of core/loop. No request leaves the worker.
import type { Lab } from "../lab.js";

export const siteOrigin = "https://site.test";

/** Hosts that name the learner's own machine or network, where a made-up answer would mislead. */
const local = /^(localhost|.+\.localhost|[\d.]+|\[.+\])$/;

interface Init {
  status?: number;
  headers?: HeadersInit;
  url?: string;
}

export function fetchGlobals(lab: Lab): Record<string, unknown> {
  const inNode = lab.order.model === "node";

  class Response {
    readonly status: number;
    readonly ok: boolean;
    readonly statusText: string;
    readonly url: string;
    readonly headers: Headers;
    bodyUsed = false;
    readonly #body: string;

    constructor(body: unknown = "", { status = 200, headers, url = "" }: Init = {}) {
      this.#body = String(body ?? "");
      this.status = status;
      this.ok = status >= 200 && status < 300;
      this.statusText = (url && { 200: "OK", 404: "Not Found" }[status]) || "";
      this.url = url;
      this.headers = new Headers(headers);
    }

    text(): Promise<string> {
      return this.#read(String);
    }

    json(): Promise<unknown> {
      return this.#read(JSON.parse);
    }

    arrayBuffer(): Promise<ArrayBuffer> {
      return this.#read((text) => new TextEncoder().encode(text).buffer);
    }

    clone(): Response {
      return new Response(this.#body, this);
    }

    #read<T>(convert: (text: string) => T): Promise<T> {
      if (this.bodyUsed) return Promise.reject(new TypeError("The body has already been read"));
      this.bodyUsed = true;
      return new Promise((resolve, reject) => {
        const run = (): void => void lab.attempt(() => resolve(convert(this.#body)), reject);
        lab.schedule("message", {
          label: `body of ${this.url.replace(siteOrigin, "") || "a response"}`,
          line: lab.tracer.lastLine,
          run,
        });
      });
    }
  }

  function fetch(input: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<Response> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const url = new URL(String(input), siteOrigin);
      const named = { label: `fetch ${url.href.replace(siteOrigin, "")}`, line: lab.tracer.lastLine };
      if (local.test(url.hostname) || !/^https?:$/.test(url.protocol)) {
        const failure = new TypeError(inNode ? "fetch failed" : "Failed to fetch", {
          cause: "The lab has no real network.",
        });
        lab.schedule("message", { ...named, run: () => reject(failure) });
        return;
      }
      const id = lab.schedule(
        "fetch",
        {
          ...named,
          run: (page) =>
            resolve(
              new Response(page?.body, {
                status: page?.status,
                headers: { "content-type": page?.type ?? "" },
                url: url.href,
              }),
            ),
        },
        { path: url.pathname + url.search },
      );
      signal?.addEventListener("abort", () => {
        lab.request("cancel", id);
        reject(signal.reason);
      });
    });
  }

  return { fetch, Response };
}
