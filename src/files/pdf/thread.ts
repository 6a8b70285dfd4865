/** Where pdf.js parses a file, so that a heavy one stalls nothing and can be ended. */
export interface Thread {
  readonly port: unknown;
  /** The library's fonts, character maps and image decoders: a path or address that ends in a slash. */
  readonly folder: string;
  stop(): void;
}

/** `vite.config.ts` copies the folder into each build, and says where. */
const LIBRARY_FOLDER: string = import.meta.env?.PDFJS_FOLDER ?? "../../../node_modules/pdfjs-dist/";

export async function startThread(onFailure: () => void): Promise<Thread> {
  // Vite's site build makes this condition false, and so leaves out Node's modules.
  if (import.meta.env?.SSR ?? true) return (await import("./node-thread.ts")).nodeThread(LIBRARY_FOLDER, onFailure);
  const worker = new Worker(new URL("./pdf.worker.ts", import.meta.url), { type: "module" });
  worker.addEventListener("error", onFailure);
  return { port: worker, folder: new URL(LIBRARY_FOLDER, import.meta.url).href, stop: () => worker.terminate() };
}
