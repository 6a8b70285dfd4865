import { range } from "es-toolkit";
import type { ToolContext, ToolResult } from "../agent/tool.ts";
import { quote } from "../analysis/reading/notation.ts";
import { paginate } from "../analysis/reading/pages.ts";
import { counted } from "../base/wording.ts";
import { describePage, KEY, outlineOf } from "../files/pdf/describe.ts";
import type { PdfDocument } from "../files/pdf/document.ts";
import type { PdfPage } from "../files/pdf/page.ts";
import { search } from "../files/pdf/search.ts";
import type { Rect } from "../formula/rect.ts";
import { refuse } from "../workbook/errors.ts";
import { pageRange } from "./attached-range.ts";

interface Request {
  readonly range?: string;
  readonly query?: string;
  readonly image?: boolean;
  readonly page?: number;
}

/** A file this short is given whole, in place of an outline. */
const SHORT = 3;
/** As for a context of this many tokens: the best matches come first, and the rest are seldom wanted. */
const SEARCH_TOKENS = 12_000;
const SCAN = "Figures read from it are not tied to the page. With vision, look at it with image: true.";

const pageLines = (page: PdfPage, rect?: Rect): string[] => [
  `${page.sheet.name}:`,
  ...describePage(page, rect),
  ...(page.isScan ? [SCAN] : []),
];

/** The pages of a range such as "Page 56-58". */
async function runOf(document: PdfDocument, text: string, signal: AbortSignal): Promise<PdfPage[] | undefined> {
  const [, first, last] = /^\W*(?:pages?)?\s*(\d+)\s*(?:[-–]|to)\s*(?:page)?\s*(\d+)\W*$/i.exec(text) ?? [];
  if (!first || !last) return undefined;
  const [from, to] = [Number(first), Number(last)].sort((a, b) => a - b) as [number, number];
  const end = await document.page(to, signal);
  const pages: PdfPage[] = [];
  for (const number of range(from, to)) pages.push(await document.page(number, signal));
  return [...pages, end];
}

async function picture(document: PdfDocument, text: string, signal: AbortSignal): Promise<ToolResult> {
  const { page, area } = await pageRange(document, text, signal);
  const { png } = await document.draw(page.number, undefined, signal);
  const untied = page.isScan ? " It is a scan, so figures read from it are not tied to the page." : "";
  return {
    text: `Picture of page ${page.number} of ${quote(document.name)}.${untied}`,
    pictures: [{ png, area, drawnBy: "crossfoot" }],
  };
}

export async function readDocument(
  document: PdfDocument,
  { range = "", query = "", image, page }: Request,
  { signal, contextTokens = Infinity }: ToolContext,
): Promise<ToolResult> {
  const title = `${quote(document.name)}, ${counted(document.pageCount, "page")}.`;
  const paged = (lines: readonly string[], tokens = contextTokens) => ({ text: paginate(lines, page, tokens) });
  const excerpt = (...given: Parameters<typeof paged>) => ({ ...paged(...given), excerptOf: document.name });
  if (image) return picture(document, range, signal);
  const run = await runOf(document, range, signal);
  const one = range && !run ? await pageRange(document, range, signal) : undefined;
  const chosen = run ?? (one && [one.page]);
  const { pages, unread } = chosen ? { pages: chosen, unread: [] } : await document.all(signal);
  if (query.trim()) {
    const hits = search(pages, query);
    const scans = pages.filter(({ isScan }) => isScan).length;
    const unseen = scans > 0 ? [`${counted(scans, "scanned page")} may hold more.`] : [];
    const found = `${title} ${counted(hits.length, "row")} with ${quote(query)}${hits.length > 1 ? ", closest first" : ""}.`;
    return excerpt([found, ...unread, ...unseen, ...hits], Math.min(contextTokens, SEARCH_TOKENS));
  }
  if (chosen || document.pageCount <= SHORT)
    return excerpt([`${title} ${KEY}`, ...unread, ...pages.flatMap((each) => pageLines(each, one?.area))]);
  const how =
    'Its titles and tables follow. Read a page with range, as in "Page 3" or "Page 3-5", or search with query.';
  try {
    return paged([`${title} ${how}`, ...unread, ...outlineOf(pages)]);
  } catch (error) {
    if (page === undefined) throw error;
    refuse(`Here page turns the pages of a long result. For page ${page} of the PDF, give range: "Page ${page}".`);
  }
}
