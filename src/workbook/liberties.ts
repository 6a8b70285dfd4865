import { isDateFormat } from "numfmt";
import { type Area, areaOf } from "../formula/address.ts";
import { contains, type Position, positionsIn } from "../formula/rect.ts";
import { cellAt, styleAt } from "./cells.ts";
import { contentOf, sameContent, setCellsOf } from "./content.ts";
import { displayText } from "./display.ts";
import type { Edit } from "./edit.ts";
import { boundOver } from "./edits/cell-bound.ts";
import { cellsWritten, traceArea } from "./moves.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";
import { bodyOf } from "./tables.ts";
import type { Transaction } from "./transaction.ts";

/** What puts back the cells that Excel filled by itself, in table columns that were given a formula. */
export function unfilling({ edits, after: expected }: Transaction, after: Snapshot): Edit[] {
  const sheets = expected.sheets.filter(({ tables }) => tables.length > 0);
  const written = sheets.length > 0 ? cellsWritten(edits) : [];
  return sheets.flatMap((sheet) => {
    const now = findSheet(after, sheet.name);
    const own = written.filter((cell) => findSheet(expected, cell.sheet) === sheet);
    const isWritten = new Set(own.map(({ row, column }) => `${row} ${column}`));
    return sheet.tables.map(bodyOf).flatMap((body) => {
      const formulas = own.filter(
        ({ row, column }) => contains(body, row, column) && cellAt(sheet, row, column)?.formula,
      );
      return [...new Set(formulas.map(({ column }) => column))].flatMap((left) => {
        const edit = setCellsOf({ ...body, sheet: sheet.name, left, right: left }, (row) => {
          const [was, is] = [contentOf(cellAt(sheet, row, left)), contentOf(now && cellAt(now, row, left))];
          return "formula" in is && !isWritten.has(`${row} ${left}`) && !sameContent(was, is) ? was : null;
        });
        return edit.cells.some(([content]) => content) ? edit : [];
      });
    });
  });
}

const NUMBERS = [1234.5678, -1234.5678, 0, "text"];
/** Every field has two digits, since Excel for Mac drops the padding of some. */
const MOMENTS = [45_639.52];

/** `[$€-407]` shows as `€`. */
const untagged = (format = "General") => format.replace(/\[\$([^\]-]*)[^\]]*\]/g, '"$1"');

function showsAlike(held: string | undefined, sent: string): boolean {
  const samples = isDateFormat(sent) ? MOMENTS : NUMBERS;
  return samples.every((sample) => displayText(sample, untagged(held)) === displayText(sample, untagged(sent)));
}

/** The edit without a number format that the cells have already, in Excel's own spelling. */
export function withoutRespelt(edit: Edit, after: Snapshot): Edit {
  if (edit.kind !== "format") return edit;
  const [{ numberFormat, ...others }, sheet] = [edit.change, findSheet(after, edit.area.sheet)];
  if (!numberFormat || !sheet) return edit;
  const formatAt = ({ row, column }: Position) => styleAt(sheet, row, column)?.numberFormat;
  const held = new Set([...positionsIn(edit.area)].map(formatAt));
  return [...held].every((format) => showsAlike(format, numberFormat)) ? { ...edit, change: others } : edit;
}

/** What puts back the links that Excel took off cells when they were written. It goes after the rest of an inverse. */
export function relinking({ before, edits, moves, after: expected }: Transaction, after: Snapshot): Edit[] {
  const written = expected.sheets.some(({ links }) => links.length > 0) ? cellsWritten(edits).map(areaOf) : [];
  const linksIn = (snapshot: Snapshot, area: Area) => boundOver(findSheet(snapshot, area.sheet)?.links ?? [], area);
  return written.flatMap((cell): Edit[] => {
    const area = linksIn(expected, cell).length > linksIn(after, cell).length && traceArea(cell, moves);
    return area ? [{ kind: "set_links", area, links: linksIn(before, area) }] : [];
  });
}
