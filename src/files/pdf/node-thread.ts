import type { Thread } from "./thread.ts";

const { fileURLToPath } = await import("node:url");
const { MessageChannel, Worker } = await import("node:worker_threads");

/** It never keeps the process alive by itself: the deadline of whatever waits for it does. */
export function nodeThread(folder: string, onFailure: () => void): Thread {
  const { port1, port2 } = new MessageChannel();
  const script = new URL(/* @vite-ignore */ "./node-worker.js", import.meta.url);
  const worker = new Worker(script, { workerData: port2, transferList: [port2], execArgv: [] });
  worker.on("error", onFailure).unref();
  // A port's first listener holds the process, so this one comes before the library's.
  port1.on("message", () => {}).unref();
  return {
    port: port1,
    folder: fileURLToPath(new URL(folder, import.meta.url)).replace(/\\$/, "/"),
    stop: () => void worker.terminate(),
  };
}
