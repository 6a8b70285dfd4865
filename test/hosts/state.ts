import { formatPosition } from "../../src/formula/address.ts";
import { positionsIn, WHOLE_SHEET } from "../../src/formula/rect.ts";
import { cellAt, styleAt } from "../../src/workbook/cells.ts";
import { commit, readTargets } from "../../src/workbook/commit.ts";
import { invertAll } from "../../src/workbook/invert.ts";
import { changeStyle } from "../../src/workbook/style.ts";
import { edgeAt, SIDES } from "../simulated-excel/styling.ts";
import { area } from "../support/workbooks.ts";

/** The part of each sheet in which these tests work. */
export const WINDOW = { ...WHOLE_SHEET, bottom: 9, right: 7 };

function shownAt(sheet, { row, column }) {
  const { value = null, formula, span, spilled } = cellAt(sheet, row, column) ?? {};
  const edges = Object.entries(SIDES).map(([side, { key }]) => [key, edgeAt(sheet, row, column, side)]);
  const style = changeStyle(styleAt(sheet, row, column), Object.fromEntries(edges));
  const isEmpty = value === null && !formula && !style;
  return isEmpty ? [] : [[formatPosition({ row, column }), { value, formula, span, spilled, style }]];
}

/** What a user could tell apart. Which of two neighbours holds a border is not. */
export function stateOf({ sheets, parts, calculation }) {
  return {
    parts,
    calculation,
    sheets: sheets.map((sheet) => ({
      name: sheet.name,
      cells: Object.fromEntries([...positionsIn(WINDOW)].flatMap((position) => shownAt(sheet, position))),
      widths: Object.fromEntries(
        [...sheet.columnLines].flatMap(([column, { size }]) => (size ? [[column, size]] : [])),
      ),
    })),
  };
}

export async function readState(workbook) {
  const { sheets } = await workbook.read();
  return stateOf(await workbook.read({ formats: sheets.map(({ name }) => ({ ...WINDOW, sheet: name })) }));
}

/** Commits edits as the gate does, and gives the edits that undo them. */
export async function change(workbook, ...edits) {
  const before = await readTargets(workbook, edits);
  await commit(workbook, before, edits);
  return invertAll(before, edits);
}

export const format = (address, styleChange) => ({ kind: "format", area: area(address), change: styleChange });

export function eventsOf(workbook) {
  const events = [];
  workbook.subscribe((event) => events.push(event));
  return events;
}

/** The snapshot with these fields of its first sheet replaced. */
export function withFirstSheet(snapshot, fields) {
  const [first, ...others] = snapshot.sheets;
  return { ...snapshot, sheets: [{ ...first, ...fields }, ...others] };
}
