import { z } from "zod";
import { dialectOf, openDocument, openTable, requireFile } from "../agent/attachment.ts";
import type { ToolContext } from "../agent/tool.ts";
import { quote } from "../analysis/reading/notation.ts";
import { someOf } from "../base/wording.ts";
import {
  type CsvDialect,
  type CsvReport,
  columnLabel,
  READINGS,
  type Reading,
  SEPARATOR_NAMES,
} from "../files/csv/dialect.ts";
import type { PdfDocument } from "../files/pdf/document.ts";
import { type PdfPage, pageNumber } from "../files/pdf/page.ts";
import { type Area, quoteSheet, splitSheet } from "../formula/address.ts";
import { usedRect } from "../workbook/cells.ts";
import { refuse } from "../workbook/errors.ts";
import { filledArea, requireSheet } from "../workbook/resolve.ts";
import { emptySnapshot, type Snapshot, withSheet } from "../workbook/snapshot.ts";

const MOST_COLUMNS_NAMED = 60;

/** The arguments that overrule what was worked out about a text file. */
export const dialectArguments = {
  encoding: z.string().optional(),
  separator: z.string().length(1).optional(),
  columns: z.array(z.object({ column: z.string(), as: z.enum(Object.keys(READINGS) as Reading[]) })).optional(),
};

/** How the file was read, and its notes but for those about columns that are not wanted. */
function describeReading({ encoding, separator, columns }: CsvReport, notes: readonly string[], area: Area): string[] {
  const wanted = columns.filter(({ column }) => column >= area.left && column <= area.right);
  const unwanted = new Set(columns.filter((column) => !wanted.includes(column)).flatMap((column) => column.notes));
  const readings = wanted.map((column) => `${columnLabel(column)}: ${column.reading}`);
  return [
    `Read as ${encoding}, separated by ${SEPARATOR_NAMES[separator] ?? quote(separator)}. If it looks wrong, another encoding, separator or reading of a column can be given.`,
    ...(readings.length > 0 ? [`Columns: ${someOf(readings, MOST_COLUMNS_NAMED, " · ")}.`] : []),
    ...notes.filter((note) => !unwanted.has(note)),
  ];
}

/** What someone who opened the file would take for its table. */
function firstSheet({ sheets }: Snapshot): string {
  const visible = sheets.filter(({ visibility }) => visibility === "visible");
  return (visible.find((sheet) => usedRect(sheet)) ?? visible[0] ?? sheets[0])?.name ?? "";
}

export interface AttachedRange {
  /** Of a PDF, the one page. */
  readonly source: Snapshot;
  readonly area: Area;
  readonly notes: readonly string[];
  readonly page?: PdfPage;
  /** Of a text file, with what the user has set. */
  readonly dialect?: CsvDialect;
}

export async function pageRange(
  document: PdfDocument,
  range: string,
  signal: AbortSignal,
): Promise<AttachedRange & { readonly page: PdfPage }> {
  const { sheet, rest } = splitSheet(range);
  const named = pageNumber(sheet ?? rest);
  const number = named ?? (document.pageCount === 1 && sheet === undefined ? 1 : undefined);
  if (number === undefined)
    refuse(`In a PDF each page is a sheet. Give one as range, as in "Page 3" or "'Page 3'!A5:D40".`);
  const page = await document.page(number, signal);
  const source = { ...emptySnapshot(document.name), sheets: [page.sheet] };
  const cells = sheet === undefined && named !== undefined ? "" : rest;
  return { source, area: filledArea(source, `${quoteSheet(page.sheet.name)}!${cells}`), notes: page.notes, page };
}

/** A range of a PDF's page, or of an attached table, by default its first visible sheet, with results for formulas that were saved without. */
export async function attachedRange(
  { name, range, encoding, separator, columns }: { name: string; range?: string } & CsvDialect,
  { attachments, examiner, signal }: ToolContext,
): Promise<AttachedRange> {
  const file = requireFile(attachments, name);
  if (file.kind === "document") return pageRange(await openDocument(file), range ?? "", signal);
  const { snapshot, notes, report } = await openTable(file, { encoding, separator, columns });
  const area = filledArea(snapshot, range || firstSheet(snapshot));
  const dialect = dialectOf(file, { encoding, separator, columns });
  if (report) return { source: snapshot, area, notes: describeReading(report, notes, area), dialect };
  const calculated = await examiner.withMissingValues(snapshot, [area], { signal });
  const { readStoredText } = await import("../files/csv/stored-text.ts");
  const stored = readStoredText(requireSheet(calculated, area.sheet), area, columns);
  return { source: withSheet(calculated, stored.sheet), area, notes: [...notes, ...stored.notes] };
}
