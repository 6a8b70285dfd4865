import { range, uniq } from "es-toolkit";
import type { Attachment } from "../../agent/attachment.ts";
import { sha256Of } from "../../agent/attachment-hash.ts";
import { textOf } from "../../analysis/structure/headings.ts";
import type { Origin } from "../../analysis/ties/record.ts";
import { Page } from "../../checks/ties/page.ts";
import { type PdfPage, tableAt } from "../../files/pdf/page.ts";
import { cellAt } from "../../workbook/cells.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { AttachedRange } from "../attached-range.ts";

/** The reader knows which rows of a table are its headings, however many they are. */
function headingOn(page: PdfPage, row: number, column: number): string | undefined {
  const table = tableAt(page, row);
  if (!table?.headerRows) return undefined;
  const rows = range(table.rect.top, table.rect.top + table.headerRows);
  return rows.flatMap((at) => textOf(cellAt(page.sheet, at, column)) ?? []).join(" ");
}

/** Undefined for a scan, in which code can find nothing. */
export function pageOf({ source, area, page }: AttachedRange): Page | undefined {
  if (page?.isScan) return undefined;
  const headingAt = page && ((row: number, column: number) => headingOn(page, row, column));
  return new Page(requireSheet(source, area.sheet), area, source.date1904, headingAt);
}

/** What the tables in these rows say that their figures are stated in, if they agree. */
export function unitOf(page: PdfPage, rows: readonly number[]): string | undefined {
  const [unit, other] = uniq(rows.flatMap((row) => tableAt(page, row)?.scale?.text ?? []));
  return other === undefined ? unit : undefined;
}

/** `from` is absent for an image, and `page` for any picture. `rows` are those that figures were taken from. */
export async function originOf(
  file: Attachment,
  from: AttachedRange | undefined,
  page: Page | undefined,
  { how, scale, rows }: Pick<Origin, "how" | "scale"> & { readonly rows: readonly number[] },
): Promise<Origin> {
  return {
    file: file.name,
    sha256: await sha256Of(file),
    page: from?.page?.number,
    sheet: from && from.source.sheets.length > 1 ? from.area.sheet : undefined,
    dialect: from?.dialect,
    how: page ? how : "scan",
    scale,
    unit: from?.page && unitOf(from.page, rows),
    headings: page?.headingsOver(rows) ?? [],
  };
}
