import { formatPosition, formatRect } from "../../src/formula/address.ts";
import { contains, positionsIn, rectAt, WHOLE_SHEET } from "../../src/formula/rect.ts";
import { cellAt, styleAt } from "../../src/workbook/cells.ts";
import { PLAIN_CHART } from "../../src/workbook/charts.ts";
import { commit, readTargets } from "../../src/workbook/commit.ts";
import { reanchored } from "../../src/workbook/shift/rules.ts";
import { changeStyle } from "../../src/workbook/style.ts";
import { invertAll, Transaction } from "../../src/workbook/transaction.ts";
import { edgeAt, SIDES } from "../simulated-excel/styling.ts";
import { area } from "../support/workbooks.ts";

/** The part of each sheet in which these tests work. */
export const WINDOW = { ...WHOLE_SHEET, bottom: 19, right: 14 };

function shownAt(sheet, { row, column }) {
  const { value = null, formula, span, spilled } = cellAt(sheet, row, column) ?? {};
  const edges = Object.entries(SIDES).map(([side, { key }]) => [key, edgeAt(sheet, row, column, side)]);
  const style = changeStyle(styleAt(sheet, row, column), Object.fromEntries(edges));
  const isEmpty = value === null && !formula && !style;
  return isEmpty ? [] : [[formatPosition({ row, column }), { value, formula, span, spilled, style }]];
}

/** Plain data, without what only a host's own inverse needs. */
const bare = (data) =>
  JSON.parse(JSON.stringify(data, (key, value) => (key === "source" || key === "partial" ? undefined : value)));

const byKey = (items, keyOf) => Object.fromEntries(items.map((item) => [keyOf(item), item]));

function ruleAt({ validations }, position) {
  const found = validations.find(({ rect }) => contains(rect, position.row, position.column));
  return found ? [[formatPosition(position), reanchored(found.rule, found.rect, rectAt(position))]] : [];
}

/** A hidden line's size cannot be seen, nor can a level in Excel. */
const linesShown = (lines) =>
  Object.fromEntries(
    [...lines].flatMap(([index, { hidden, size }]) => (hidden || size ? [[index, hidden ? "hidden" : size]] : [])),
  );

const chartShown = ({ rect: _, ...chart }) => ({ ...PLAIN_CHART, ...chart });

function sheetState(sheet) {
  const { name, visibility, gridlines, frozen, filter, conditionalFormats } = sheet;
  const positions = [...positionsIn(WINDOW)];
  return bare({
    ...{ name, visibility, gridlines, frozen, filter, conditionalFormats },
    // Excel names a paper where a file leaves it to the printer.
    page: { paper: 1, ...sheet.page },
    cells: Object.fromEntries(positions.flatMap((position) => shownAt(sheet, position))),
    validations: Object.fromEntries(positions.flatMap((position) => ruleAt(sheet, position))),
    rows: linesShown(sheet.rowLines),
    columns: linesShown(sheet.columnLines),
    merges: sheet.merges.map(formatRect).sort(),
    comments: byKey(sheet.comments, formatPosition),
    tables: byKey(sheet.tables, (table) => table.name),
    objects: byKey(
      sheet.objects.map((object) => (object.kind === "chart" ? chartShown(object) : object)),
      (object) => object.name,
    ),
  });
}

/** What a user could tell apart and both hosts can read. Which of two neighbours holds a border is not. */
export function stateOf({ sheets, names, parts, calculation }) {
  return {
    parts,
    calculation,
    names: byKey(names, ({ name, sheet }) => `${sheet}!${name}`),
    sheets: sheets.map(sheetState),
  };
}

export async function readState(workbook) {
  const { sheets } = await workbook.read();
  const formats = sheets.map(({ name }) => ({ ...WINDOW, sheet: name }));
  return stateOf(await workbook.read({ fresh: [], formats, details: true }));
}

/** Commits edits as the gate does, and gives the edits that undo them. */
export async function change(workbook, ...edits) {
  const before = await readTargets(workbook, edits);
  await commit(workbook, new Transaction(before, edits));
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
