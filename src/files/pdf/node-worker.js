// Plain JavaScript, since Node starts it as it lies, from source and from the build.
import { workerData } from "node:worker_threads";
// @ts-expect-error The worker has no types.
import { WorkerMessageHandler } from "pdfjs-dist/legacy/build/pdf.worker.mjs";

WorkerMessageHandler.initializeFromPort(workerData);
