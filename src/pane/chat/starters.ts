import { cornerOf, formatArea, parseArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { cellsIn, findCell, isFilled } from "../../workbook/cells.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";

/** Enough of a sheet to tell a schedule from a list. */
const SAMPLE = 2000;
/** A sheet with this many rows, nearly all as full as its widest, is a list of records. */
const LIST_ROWS = 20;
const LIST_DENSITY = 0.8;

const FOR_A_BLANK_WORKBOOK = [
  "Build a three-statement model. Ask me for the assumptions first.",
  "Build a loan schedule from the amount, rate and term.",
  "Set up a monthly budget with actuals and variances.",
];

function sample(sheet: Sheet) {
  const counts = { sheet, filled: 0, formulas: 0 };
  for (const { cell } of cellsIn(sheet)) {
    if (cell.formula) counts.formulas++;
    if (isFilled(cell) && ++counts.filled === SAMPLE) break;
  }
  return counts;
}

function isList({ rows }: Sheet): boolean {
  const widths: number[] = [];
  for (const row of rows.values()) {
    if (widths.push([...row.values()].filter(isFilled).length) === LIST_ROWS) break;
  }
  const cells = widths.reduce((sum, width) => sum + width, 0);
  return widths.length === LIST_ROWS && cells >= LIST_DENSITY * widths.length * Math.max(...widths);
}

/** A calculated number that someone thought worth naming. Results come late in a model, so the last is taken. */
function namedResult(snapshot: Snapshot): string | undefined {
  const results = snapshot.names.flatMap(({ name, formula, hidden }) => {
    const area = hidden ? undefined : parseArea(formula.slice(1));
    const cell = area && sizeOf(area) === 1 ? findCell(snapshot, cornerOf(area)) : undefined;
    if (!area || !cell?.formula || typeof cell.value !== "number") return [];
    return { name, area, order: snapshot.sheets.findIndex((sheet) => sheet.name === area.sheet) };
  });
  const last = results.toSorted((a, b) => a.order - b.order || a.area.top - b.area.top).at(-1);
  return last && `${last.name} (${formatArea(last.area)})`;
}

/** Requests that suit this workbook. */
export function startersFor(snapshot: Snapshot): string[] {
  const sheets = snapshot.sheets
    .filter(({ visibility }) => visibility === "visible")
    .map(sample)
    .filter(({ filled }) => filled > 0);
  if (sheets.length === 0) return FOR_A_BLANK_WORKBOOK;
  const schedule = sheets.filter(({ formulas }) => formulas > 0).toSorted((a, b) => b.formulas - a.formulas)[0]?.sheet;
  const list = sheets.find(({ sheet, formulas }) => formulas === 0 && isList(sheet))?.sheet;
  const result = namedResult(snapshot);
  return [
    sheets.length > 1 ? `Explain how these ${sheets.length} sheets fit together.` : "Explain what this sheet does.",
    result && `Trace what drives ${result}.`,
    schedule && `Have a reviewer check the ${schedule.name} sheet.`,
    list && `Look through the ${list.name} sheet for duplicates, gaps and numbers stored as text.`,
  ].filter((starter) => starter !== undefined);
}
