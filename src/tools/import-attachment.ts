import { isDateFormat } from "numfmt";
import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { groupBy } from "../base/lists.ts";
import { coalesceCells, formatArea } from "../formula/address.ts";
import { gridOf, sizeOf } from "../formula/rect.ts";
import { cellAt, cellsIn, styleAt } from "../workbook/cells.ts";
import { DAYS_FROM_1900_TO_1904 } from "../workbook/display.ts";
import type { Content, Edit } from "../workbook/edit.ts";
import { rowsAt } from "../workbook/edits/cells.ts";
import { requireWritableSize } from "../workbook/edits/limits.ts";
import { requireSheet, resolveArea } from "../workbook/resolve.ts";
import type { Cell } from "../workbook/snapshot.ts";
import { attachedRange, dialectArguments } from "./attached-range.ts";

function contentFrom(cell: Cell | undefined, dateShift: number): Content {
  const value = cell?.value ?? null;
  const isDate = typeof value === "number" && value >= 1 && isDateFormat(cell?.style?.numberFormat ?? "General");
  return { value: isDate ? value + dateShift : value };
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
    const { source, area, notes } = await attachedRange(input, context);
    requireWritableSize(sizeOf(area), `${formatArea(area)} of ${input.name}`);
    const snapshot = await context.workbook.read({ signal: context.signal });
    const [from, to] = [requireSheet(source, area.sheet), resolveArea(snapshot, input.to)];
    const dateShift = (Number(source.date1904) - Number(snapshot.date1904)) * DAYS_FROM_1900_TO_1904;
    const rows = gridOf(area, (row, column) => contentFrom(cellAt(from, row, column), dateShift));
    const placed = [...cellsIn(from, area)].map(({ row, column, cell }) => ({
      sheet: to.sheet,
      row: row - area.top + to.top,
      column: column - area.left + to.left,
      cell,
    }));
    // The workbook's own formats win. Elsewhere, a date needs its format to read as one.
    const target = requireSheet(snapshot, to.sheet);
    const unformatted = placed.filter(
      ({ row, column, cell }) => typeof cell.value === "number" && !styleAt(target, row, column)?.numberFormat,
    );
    const formats = [...groupBy(unformatted, ({ cell }) => cell.style?.numberFormat)].flatMap(
      ([numberFormat, cells]): Edit[] =>
        numberFormat === undefined
          ? []
          : coalesceCells(cells).map((part) => ({ kind: "format", area: part, change: { numberFormat } })),
    );
    const results = placed.some(({ cell }) => cell.formula !== undefined)
      ? ["Its formulas come in as their results."]
      : [];
    return {
      edits: [rowsAt(to, rows), ...formats],
      notes: [`From ${formatArea(area)} of ${input.name}.`, ...results, ...notes],
    };
  },
});
