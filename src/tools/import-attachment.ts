import { z } from "zod";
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
import { requireSheet, resolveArea } from "../workbook/resolve.ts";
import type { Cell, Sheet, Snapshot } from "../workbook/snapshot.ts";
import { attachedRange, dialectArguments } from "./attached-range.ts";
import { importFormats } from "./import-formats.ts";

function contentFrom(cell: Cell | undefined, dateShift: number): Content {
  const value = cell?.value ?? null;
  const isDate = dateShift !== 0 && typeof value === "number" && showsCalendarDate(cell?.style?.numberFormat ?? "");
  return { value: isDate ? value + dateShift : value };
}

/** In words, since an address would read as one of the workbook's. */
function origin(name: string, { sheets }: Snapshot, { sheet, top, left, bottom, right }: Area): string {
  const span = (noun: string, first: string | number, last: string | number) =>
    first === last ? `${noun} ${first}` : `${noun}s ${first} to ${last}`;
  const ofSheet = sheets.length > 1 ? `the sheet ${quote(sheet)} (one of ${sheets.length}), ` : "";
  return `From ${oneLine(name)}: ${ofSheet}${span("row", top + 1, bottom + 1)}, ${span("column", columnName(left), columnName(right))}.`;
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
  description: "Copies an attached table's values into the workbook. Use it rather than retype them.",
  input: z.object({
    name: z.string(),
    range: z.string().optional().describe("In the attachment"),
    to: z.string().describe("The top-left cell"),
    ...dialectArguments,
  }),
  label: ({ name, to }) => `Import ${name} to ${to}`,
  async propose(input, context) {
    const { workbook, signal } = context;
    const { source, area, notes } = await attachedRange(input, context);
    requireWritableSize(sizeOf(area), `${formatArea(area)} of ${input.name}`);
    const before = await workbook.read({ signal });
    const from = requireSheet(source, area.sheet);
    const dateShift = (Number(source.date1904) - Number(before.date1904)) * DAYS_FROM_1900_TO_1904;
    const rows = gridOf(area, (row, column) => contentFrom(cellAt(from, row, column), dateShift));
    const values = rowsAt(resolveArea(before, input.to), rows);
    // One row's formats bring the columns' widths. Number formats are read everywhere.
    const snapshot = await workbook.read({ formats: [{ ...values.area, bottom: values.area.top }], signal });
    const looks = importFormats(from, area, snapshot, values.area);
    return {
      edits: [values, ...looks.edits],
      notes: [origin(input.name, source, area), ...surprises(from, area), ...notes, ...looks.notes],
    };
  },
});
