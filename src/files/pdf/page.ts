import type { Rect } from "../../formula/rect.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

/** In points from the top left corner of the page as it is drawn. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** A cell as the page shows it. */
export interface Printed {
  readonly text: string;
  readonly box: Box;
  /** Each word of a text, for finding a figure in a sentence. */
  readonly words: readonly { readonly text: string; readonly box: Box }[];
  /** The footnote marks that were set apart from it. */
  readonly marks?: readonly string[];
}

/** What amounts are stated in. Cells hold the figures as printed, so it is never applied to them. */
export interface Scale {
  readonly factor: number;
  /** The page's own words, with their exceptions, as in "(in millions, except per share amounts)". */
  readonly text: string;
}

export interface PageTable {
  /** With its headings. */
  readonly rect: Rect;
  /** How many of its first rows are headings. */
  readonly headerRows: number;
  readonly title?: string;
  readonly scale?: Scale;
}

export interface PdfPage {
  /** Counted from 1 in the file, whatever is printed on it. */
  readonly number: number;
  readonly width: number;
  readonly height: number;
  readonly sheet: Sheet;
  /** By row, then column, for each cell of the sheet. */
  readonly printed: ReadonlyMap<number, ReadonlyMap<number, Printed>>;
  readonly tables: readonly PageTable[];
  /** Of its sections, the largest first. */
  readonly titles: readonly string[];
  /** It is a picture, so code cannot tell what figures it shows. */
  readonly isScan: boolean;
  /** What a reader should know of how it was read, a sentence each. */
  readonly notes: readonly string[];
}

export const pageName = (number: number): string => `Page ${number}`;

export function pageNumber(name: string): number | undefined {
  const digits = /^\s*(?:page|p\.?)?\s*(\d+)\s*$/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export const printedAt = (page: PdfPage, row: number, column: number): Printed | undefined =>
  page.printed.get(row)?.get(column);

export const tableAt = ({ tables }: PdfPage, row: number): PageTable | undefined =>
  tables.find(({ rect }) => rect.top <= row && row <= rect.bottom);

export const around = (boxes: readonly Box[]): Box =>
  boxes.reduce((all, box) => ({
    left: Math.min(all.left, box.left),
    top: Math.min(all.top, box.top),
    right: Math.max(all.right, box.right),
    bottom: Math.max(all.bottom, box.bottom),
  }));
