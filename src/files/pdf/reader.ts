import { memoize } from "es-toolkit";
import { getDocument, type PDFDocumentProxy, PDFWorker, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { raceSignal } from "race-signal";
import { UnreadableFile } from "../xlsx/limits.ts";
import { startThread } from "./thread.ts";

/** For one step: opening the file, or reading or drawing a page. A dense page takes under a second. */
const MOST_SECONDS = 30;
const IDLE_SECONDS = 20;
/** An A3 page at 600 dots an inch has 70 million. */
const MOST_PIXELS = 100e6;

/** Reading leaves images out, since decoding them would take most of its time. */
export type Purpose = "read" | "draw";

interface Session {
  readonly open: (purpose: Purpose) => Promise<PDFDocumentProxy>;
  readonly ended: AbortController;
}

function startSession(bytes: Uint8Array): Session {
  const ended = new AbortController();
  const verbosity = VerbosityLevel.ERRORS;
  const failure = "the PDF reader could not start, or ran out of memory. Try again, or attach fewer pages.";
  const started = startThread(() => ended.abort(new UnreadableFile(failure))).then(({ port, folder, stop }) => {
    ended.signal.addEventListener("abort", stop);
    return { folder, worker: PDFWorker.create({ port: port as Worker, verbosity }) };
  });
  const open = memoize(async (purpose: Purpose) => {
    const { folder, worker } = await started;
    // Nothing here builds the layers in which pdf.js runs a file's scripts or follows its links.
    return getDocument({
      // The library takes the buffer away, and accepts no subclass.
      data: new Uint8Array(bytes),
      worker,
      verbosity,
      maxImageSize: purpose === "read" ? 0 : MOST_PIXELS,
      isEvalSupported: false,
      // Letters are drawn as shapes, so a file's fonts never reach the browser or the system.
      disableFontFace: true,
      useWorkerFetch: false,
      cMapUrl: `${folder}cmaps/`,
      standardFontDataUrl: `${folder}standard_fonts/`,
      wasmUrl: `${folder}wasm/`,
    }).promise;
  });
  return { open, ended };
}

/** A file in pdf.js, on a thread that lives only while it is in use. */
export class Reader {
  #session: Session | undefined;
  #busy = 0;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly bytes: Uint8Array) {}

  async use<Result>(purpose: Purpose, step: (pdf: PDFDocumentProxy) => Promise<Result>): Promise<Result> {
    if (!this.#session || this.#session.ended.signal.aborted) this.#session = startSession(this.bytes);
    const { open, ended } = this.#session;
    const tooSlow = `reading it was stopped after ${MOST_SECONDS} seconds. Print the pages that you need to a new PDF, and attach that.`;
    const deadline = setTimeout(() => ended.abort(new UnreadableFile(tooSlow)), MOST_SECONDS * 1000);
    clearTimeout(this.#idle);
    this.#busy++;
    try {
      return await raceSignal(open(purpose).then(step), ended.signal);
    } finally {
      clearTimeout(deadline);
      if (--this.#busy === 0) {
        this.#idle = setTimeout(() => this.close(), IDLE_SECONDS * 1000);
        // A browser's timer is a number.
        this.#idle.unref?.();
      }
    }
  }

  close(): void {
    this.#session?.ended.abort();
    this.#session = undefined;
  }
}
