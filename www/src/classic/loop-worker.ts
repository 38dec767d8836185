// The worker that runs one program, inside the sandboxed frame. Its first message brings the compiled model and a
// port to the page.
import { loadModel } from "../loop/sandbox/model.js";
import { run } from "../loop/sandbox/run.js";
import type { Order } from "../loop/trace.js";

self.onmessage = async ({ data, ports: [port] }: MessageEvent<WebAssembly.Module>): Promise<void> => {
  if (!port) return;
  self.onmessage = null;
  try {
    const model = await loadModel(data);
    const send = port.postMessage.bind(port);
    port.onmessage = ({ data: order }: MessageEvent<Order>): void => run(order, model, send);
    send("ready");
  } catch (error) {
    port.postMessage(String(error));
  }
};
