import type { ExportStream } from "../api/export.js";

/** How long the browser has to start a download, in ms. After that it holds the file itself. */
const downloadPatience = 60_000;

/**
 * Downloads a stream as a file, and returns its size. The browser builds a response's Blob outside the page, and moves
 * it to disk as it grows, so the page holds one chunk at a time.
 */
export async function save(stream: ExportStream): Promise<number> {
  // A Response hides why its stream failed; the pipe tells.
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const failure = stream.pipeTo(writable).catch((error: unknown) => error);
  const blob = await new Response(readable, { headers: { "content-type": stream.type } }).blob().catch(async () => {
    throw (await failure) ?? new Error("The browser could not hold the file. Free some disk space and try again.");
  });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: stream.name });
  link.click();
  setTimeout(URL.revokeObjectURL, downloadPatience, link.href);
  return blob.size;
}
