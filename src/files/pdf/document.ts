import { OPS, type PDFDocumentProxy, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { raceSignal } from "race-signal";
import { oneLine } from "../../analysis/reading/notation.ts";
import { counted, messageOf } from "../../base/wording.ts";
import { createSurface } from "../../render/surface.ts";
import { refuse } from "../../workbook/errors.ts";
import { LIMITS, UnreadableFile } from "../xlsx/limits.ts";
import type { Matrix } from "./geometry.ts";
import { inkOf } from "./ink.ts";
import { layOut } from "./layout.ts";
import type { PdfPage } from "./page.ts";
import { type Purpose, Reader } from "./reader.ts";

export interface PageImage {
  /** In base64. */
  readonly png: string;
  readonly width: number;
  readonly height: number;
}

/** In pixels: small print is legible, and providers would shrink a larger picture. */
const LONGEST_SIDE = 1568;
/** Of a font's widths, in its size. */
const USUAL_UNIT = 0.001;
/** A mail program may put some before the file's own start. */
const HEADER_BYTES = 1024;
/** Each may have taken as long as a page is allowed. */
const MOST_UNREAD = 3;

function causeOf(error: unknown): string {
  if (error instanceof UnreadableFile) return error.message;
  if (error instanceof Error && error.name === "PasswordException")
    return "it needs a password. Open it with the password, print it to a new PDF, and attach that.";
  return "it is damaged. Download or save it again.";
}

async function read(page: PDFPageProxy, pdf: PDFDocumentProxy): Promise<PdfPage> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const operations = await page.getOperatorList();
  const needed = operations.argsArray.filter((_, index) => operations.fnArray[index] === OPS.setFont);
  const units = new Map<string, number>();
  for (const name of new Set<string>(needed.map(([name]) => name))) {
    const font = await new Promise<{ fontMatrix?: number[] }>((resolve) => page.commonObjs.get(name, resolve));
    units.set(name, font.fontMatrix?.[0] ?? USUAL_UNIT);
  }
  const whole = { left: 0, top: 0, right: width, bottom: height };
  const layers = await pdf.getOptionalContentConfig();
  const ink = inkOf(operations, whole, transform as unknown as Matrix, {
    unitOf: (font) => units.get(font) ?? USUAL_UNIT,
    isShown: (layer) => layers.isVisible(layer),
  });
  return layOut({ number: page.pageNumber, width, height }, ink);
}

async function draw(page: PDFPageProxy, longestSide: number): Promise<PageImage> {
  const natural = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: longestSide / Math.max(natural.width, natural.height) });
  const [width, height] = [Math.ceil(viewport.width), Math.ceil(viewport.height)];
  const surface = await createSurface(width, height);
  // Drawing for display waits for animation frames, which a hidden pane does not get.
  await page.render({ canvas: surface.canvas, viewport, intent: "print" }).promise;
  return { png: await surface.png(), width, height };
}

/** Pages are counted from 1, and each is read when it is first asked for. */
export class PdfDocument {
  readonly #pages = new Map<number, PdfPage>();

  constructor(
    readonly name: string,
    readonly pageCount: number,
    private readonly reader: Reader,
  ) {}

  async page(number: number, signal?: AbortSignal): Promise<PdfPage> {
    const page = this.#pages.get(number) ?? (await this.#with("read", number, read, signal));
    this.#pages.set(number, page);
    return page;
  }

  /** Every page, in order. One that cannot be read is given as the reason why, so that it hides no others. */
  async all(signal?: AbortSignal): Promise<{ pages: PdfPage[]; unread: string[] }> {
    const pages: PdfPage[] = [];
    const unread: string[] = [];
    for (let number = 1; number <= this.pageCount; number++) {
      if (unread.length === MOST_UNREAD) {
        unread.push(`Pages ${number} to ${this.pageCount} were not tried.`);
        break;
      }
      await this.page(number, signal).then(
        (page) => pages.push(page),
        (error) => unread.push(messageOf(error)),
      );
      signal?.throwIfAborted();
    }
    return { pages, unread };
  }

  /** Judged by its first, middle and last pages, since a filing takes seconds to read. */
  async isScan(): Promise<boolean> {
    for (const number of [1, Math.ceil(this.pageCount / 2), this.pageCount])
      if (!(await this.page(number).catch(() => undefined))?.isScan) return false;
    return true;
  }

  draw(number: number, longestSide = LONGEST_SIDE, signal?: AbortSignal): Promise<PageImage> {
    return this.#with("draw", number, (page) => draw(page, longestSide), signal);
  }

  #with<Result>(
    purpose: Purpose,
    number: number,
    step: (page: PDFPageProxy, pdf: PDFDocumentProxy) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const name = oneLine(this.name);
    if (!Number.isInteger(number) || number < 1 || number > this.pageCount)
      refuse(`There is no page ${number}: ${name} has ${counted(this.pageCount, "page")}.`);
    const result = this.reader
      .use(purpose, async (pdf) => {
        const page = await pdf.getPage(number);
        return step(page, pdf).finally(() => page.cleanup());
      })
      .catch((error) => refuse(`Page ${number} of ${name} cannot be read: ${causeOf(error)}`));
    return raceSignal(result, signal);
  }
}

export async function openPdf(bytes: Uint8Array, name: string): Promise<PdfDocument> {
  const reader = new Reader(bytes);
  try {
    if (!new TextDecoder().decode(bytes.subarray(0, HEADER_BYTES)).includes("%PDF"))
      throw new UnreadableFile(
        `it is ${bytes.length > 0 ? "not a PDF, whatever its name says" : "empty"}. Download or save it again.`,
      );
    const pageCount = await reader.use("read", async ({ numPages }) => numPages);
    if (pageCount > LIMITS.pages)
      throw new UnreadableFile(
        `it has ${counted(pageCount, "page")}, and the limit is ${LIMITS.pages.toLocaleString("en-US")}. Print the pages that you need to a new PDF, and attach that.`,
      );
    return new PdfDocument(name, pageCount, reader);
  } catch (error) {
    reader.close();
    refuse(`${oneLine(name)} cannot be read: ${causeOf(error)}`);
  }
}
