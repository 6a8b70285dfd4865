import { upperFirst } from "es-toolkit";
import { z } from "zod";
import { type Proposal, proposeTool, type ToolContext } from "../agent/tool.ts";
import { isFiltered, shownBlocks } from "../analysis/filtered-rows.ts";
import { someOf } from "../base/wording.ts";
import { type Area, formatArea } from "../formula/address.ts";
import { covers, heightOf, LAST_COLUMN, LAST_ROW, WHOLE_SHEET, widthOf } from "../formula/rect.ts";
import { type LineAxis, lastLine, stretchOf } from "../formula/shift.ts";
import type { Edit } from "../workbook/edit.ts";
import type { SetSheet } from "../workbook/edits/sheets.ts";
import { refuse } from "../workbook/errors.ts";
import type { Lines } from "../workbook/lines.ts";
import { isShift } from "../workbook/moves.ts";
import { areaOrSheet, requireSheet } from "../workbook/resolve.ts";
import type { Sheet } from "../workbook/snapshot.ts";
import { needed } from "./arguments.ts";
import { proposeShift } from "./lowering/shift.ts";
import { withDeletedForgotten } from "./ties/superseding.ts";

const input = z.object({
  action: z.enum([
    ...["insert_rows", "delete_rows", "insert_columns", "delete_columns"],
    ...["hide", "unhide", "group", "ungroup", "row_height", "merge", "unmerge", "freeze"],
    ...["rename_sheet", "move_sheet", "delete_sheet", "hide_gridlines", "show_gridlines"],
  ] as const),
  range: z
    .string()
    .describe("Model!8:9, Model!C:D, cells, or a sheet's name. freeze: the first cell that scrolls; A1 unfreezes"),
  name: z.string().optional(),
  number: z.number().positive().optional().describe("Height in points, or position from 1"),
  extend: z.boolean().optional(),
});
type Input = z.infer<typeof input>;

function linesIn(area: Area, wanted?: LineAxis): Lines {
  const axis = wanted ?? (widthOf(area) > LAST_COLUMN ? "rows" : heightOf(area) > LAST_ROW ? "columns" : undefined);
  if (!axis) refuse(`${formatArea(area)} could mean its rows or its columns. Name whole ones, as in 8:9 or C:D.`);
  const [first, last] = stretchOf(area, axis);
  if (first === 0 && last === lastLine(axis))
    refuse(
      `That is all the ${axis} of the sheet. Name some, as in ${axis === "rows" ? "8:9" : "C:D"}, with the sheet.`,
    );
  return { sheet: area.sheet, axis, first, last };
}

function editOf({ action, name, number }: Input, area: Area): Edit {
  const { sheet } = area;
  const setSheet = (change: SetSheet["change"]): Edit => ({ kind: "set_sheet", sheet, change });
  switch (action) {
    case "insert_rows":
    case "insert_columns":
      return { kind: "insert_lines", ...linesIn(area, action === "insert_rows" ? "rows" : "columns") };
    case "delete_rows":
    case "delete_columns":
      return { kind: "delete_lines", ...linesIn(area, action === "delete_rows" ? "rows" : "columns") };
    case "hide":
    case "unhide":
      if (covers(area, WHOLE_SHEET)) return setSheet({ visibility: action === "hide" ? "hidden" : "visible" });
      return { kind: "set_lines", ...linesIn(area), change: { hidden: action === "hide" } };
    case "group":
    case "ungroup":
      return { kind: "group_lines", ...linesIn(area), by: action === "group" ? 1 : -1 };
    case "row_height":
      return { kind: "set_lines", ...linesIn(area, "rows"), change: { height: number ?? null } };
    case "merge":
    case "unmerge":
      return { kind: "set_merge", area, merged: action === "merge" };
    case "freeze": {
      // Whole rows or columns are those to freeze, as people say it.
      const rows = widthOf(area) > LAST_COLUMN && heightOf(area) <= LAST_ROW ? area.bottom + 1 : area.top;
      const columns = heightOf(area) > LAST_ROW && widthOf(area) <= LAST_COLUMN ? area.right + 1 : area.left;
      return setSheet({ frozen: rows + columns > 0 ? { rows, columns } : null });
    }
    case "rename_sheet":
      return { kind: "rename_sheet", sheet, name: needed(name, "name", action) };
    case "move_sheet":
      return setSheet({ position: Math.round(needed(number, "number", action)) - 1 });
    case "delete_sheet":
      if (!covers(area, WHOLE_SHEET))
        refuse(`${formatArea(area)} is a range. To delete its sheet, give only the sheet's name.`);
      return { kind: "remove_sheet", sheet };
    case "hide_gridlines":
    case "show_gridlines":
      return setSheet({ gridlines: action === "show_gridlines" });
  }
}

/** Excel would delete only the rows in view, which would leave later calls with addresses that they do not expect. */
function requireUnfiltered(sheet: Sheet, rows: Area): void {
  const shown = shownBlocks(sheet, rows).map(({ top, bottom }) => `${top + 1}:${bottom + 1}`);
  if (shown.length > 0 && isFiltered(sheet, rows))
    refuse(
      `A filter hides some of these rows. To delete those in view, name each block, the lowest first: ${someOf(shown.reverse(), 20)}. To delete all, unfilter first.`,
    );
}

async function propose(given: Input, { workbook, signal }: ToolContext): Promise<Proposal> {
  const outline = await workbook.read({ signal });
  const edit = editOf(given, areaOrSheet(outline, given.range));
  if (edit.kind === "remove_sheet") return { edits: withDeletedForgotten(outline, [edit]) };
  if (!isShift(edit)) return { edits: [edit] };
  // Any formula that this rewrites becomes a target, which the gate reads afresh.
  const snapshot = await workbook.read({ fresh: [], details: true, signal });
  const { filter, tables } = requireSheet(snapshot, edit.sheet);
  if (given.action === "delete_rows" && edit.last > edit.first && (filter || tables.some(({ filters }) => filters))) {
    const rows = { sheet: edit.sheet, top: edit.first, bottom: edit.last, left: 0, right: 0 };
    requireUnfiltered(requireSheet(await workbook.read({ formats: [rows], signal }), edit.sheet), rows);
  }
  const shift = proposeShift(snapshot, edit, given.extend ?? true);
  if (!given.action.startsWith("delete")) return shift;
  return { ...shift, edits: withDeletedForgotten(snapshot, shift.edits) };
}

export const editStructure = proposeTool({
  name: "edit_structure",
  description:
    "Changes rows, columns and sheets; references follow. Inserted lines appear at range, formatted like the line before. Just above a total or after the last period, totals, names and charts extend over them unless extend is false. Later calls use the new addresses.",
  input,
  label: ({ action, range }) => `${upperFirst(action.replace("_", " "))} ${range}`,
  propose,
});
