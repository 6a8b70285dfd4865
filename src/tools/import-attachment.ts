import { z } from "zod";
import { requireFile } from "../agent/attachment.ts";
import { proposeTool } from "../agent/tool.ts";
import { isHiddenLine } from "../analysis/invisible.ts";
import { oneLine, quote } from "../analysis/reading/notation.ts";
import { counted } from "../base/wording.ts";
import { type Area, columnName, formatArea } from "../formula/address.ts";
import { gridOf, sizeOf } from "../formula/rect.ts";
import { cellAt, cellsIn, entriesBetween } from "../workbook/cells.ts";
import { DAYS_FROM_1900_TO_1904, showsCalendarDate } from "../workbook/display.ts";
import type { Content } from "../workbook/edit.ts";
import { rowsAt } from "../workbook/edits/cells.ts";
import { requireWritableSize } from "../workbook/edits/limits.ts";
import { refuse } from "../workbook/errors.ts";
import { requireSheet, resolveArea } from "../workbook/resolve.ts";
import type { Cell, Sheet } from "../workbook/snapshot.ts";
import { type AttachedRange, attachedRange, dialectArguments } from "./attached-range.ts";
import { importFormats } from "./import-formats.ts";
import { importedPage, pageFormats } from "./import-page.ts";
import { tieImport } from "./ties/imported.ts";

function contentFrom(cell: Cell | undefined, dateShift: number): Content {
  const value = cell?.value ?? null;
  const isDate = dateShift !== 0 && typeof value === "number" && showsCalendarDate(cell?.style?.numberFormat ?? "");
  return { value: isDate ? value + dateShift : value };
}

/** In words, since an address would read as one of the workbook's. */
function origin(name: string, { source: { sheets }, area, page }: AttachedRange): string {
  const { sheet, top, left, bottom, right } = area;
  const span = (noun: string, first: string | number, last: string | number) =>
    first === last ? `${noun} ${first}` : `${noun}s ${first} to ${last}`;
  const ofSheet = sheets.length > 1 ? `the sheet ${quote(sheet)} (one of ${sheets.length}), ` : "";
  return `From ${page ? `page ${page.number} of ` : ""}${oneLine(name)}: ${ofSheet}${span("row", top + 1, bottom + 1)}, ${span("column", columnName(left), columnName(right))}.`;
}

/** What comes in otherwise than someone who opened the file would see it. */
function surprises(from: Sheet, area: Area): string[] {
  const hidden = (lines: Sheet["rowLines"], first: number, last: number, noun: string) => {
    const { length } = [...entriesBetween(lines, first, last)].filter(([, line]) => isHiddenLine(line));
    return length > 0 ? [`It includes ${counted(length, noun)} that the file hides.`] : [];
  };
  const notes = [
    ...hidden(from.rowLines, area.top, area.bottom, "row"),
    ...hidden(from.columnLines, area.left, area.right, "column"),
  ];
  for (const { cell } of cellsIn(from, area))
    if (cell.formula !== undefined) return ["Its formulas come in as their results.", ...notes];
  return notes;
}

export const importAttachment = proposeTool({
  name: "import_attachment",
  description:
    "Copies an attached table's values into the workbook, tied to their source. Use it rather than retype them.",
  input: z.object({
    name: z.string(),
    range: z.string().optional().describe("In the attachment, as in 'Page 7'!A5:D40"),
    to: z.string().describe("The top-left cell"),
    ...dialectArguments,
  }),
  label: ({ name, to }) => `Import ${name} to ${to}`,
  async propose(input, context) {
    const { workbook, signal } = context;
    const attached = await attachedRange(input, context);
    const { source, area, notes, page } = attached;
    requireWritableSize(sizeOf(area), `${formatArea(area)} of ${input.name}`);
    const before = await workbook.read({ signal });
    if (page?.isScan && page.sheet.rows.size === 0)
      refuse(
        `Page ${page.number} is a scan, with no text to import. With vision, look at it with read_attachment, and type its figures with write_range and source_page.`,
      );
    const printed = page && importedPage(page, area);
    const from = printed?.sheet ?? requireSheet(source, area.sheet);
    const dateShift = (Number(source.date1904) - Number(before.date1904)) * DAYS_FROM_1900_TO_1904;
    const rows = gridOf(area, (row, column) => contentFrom(cellAt(from, row, column), dateShift));
    const values = rowsAt(resolveArea(before, input.to), rows);
    // One row's formats bring the columns' widths. Number formats are read everywhere.
    const snapshot = await workbook.read({
      formats: [page ? values.area : { ...values.area, bottom: values.area.top }],
      signal,
    });
    const looks = page
      ? pageFormats(page, from, area, snapshot, values.area)
      : importFormats(from, area, snapshot, values.area);
    const edits = [values, ...looks.edits];
    const ties = await tieImport(requireFile(context.attachments, input.name), attached, snapshot, values, edits);
    return {
      edits: [...edits, ...ties],
      notes: [
        origin(input.name, attached),
        ...(printed?.notes ?? []),
        ...(page?.isScan ? ["NOT TIED: the page is a picture, so code cannot check these numbers."] : []),
        ...surprises(from, area),
        ...notes,
        ...looks.notes,
      ],
    };
  },
});
