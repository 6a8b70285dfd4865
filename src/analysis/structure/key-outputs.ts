import { memoize } from "es-toolkit";
import { type Area, areaOf, type CellAddress, cornerOf, formatCell, parseArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { cellAt, cellsIn, findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { type Cell, findSheet, type Sheet, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import type { Graph } from "../graph/graph.ts";
import { invisibleFormat } from "../invisible.ts";
import { type Role, says } from "../lexicon/lexicon.ts";
import { pinsOf } from "../saved/pins.ts";
import { saysCheck } from "./checks.ts";
import { isDate } from "./headings.ts";
import { borrowsColumn, columnLabel, rowLabel } from "./labels.ts";
import { patternAt } from "./patterns.ts";

/** What modellers quote, by how readily they quote it. The first match counts. */
const MEASURES: readonly (readonly [Role, number])[] = [
  ["irr", 100],
  ["npv", 95],
  ["valuation", 90],
  ["multiple", 85],
  ["netIncome", 80],
  ["ebitda", 78],
  ["closingCash", 76],
  ["metric", 70],
  ["cashFlow", 60],
  ["operatingResult", 55],
  ["topLine", 45],
  ["bottomLine", 25],
];
const RETURN_FUNCTION = /^=-?[XM]?(IRR|NPV)\(/i;
const LAST_ROWS = 50;
const MOST_RECORDS = 1000;
const LONGEST_LABEL = 60;
/** From here up a line is named for a measure. Lesser lines are shown only where there is none. */
const MEASURE = 40;
/** What a figure scores for standing alone at the end of a calculation. */
const LEAST = 10;

export interface KeyOutput {
  readonly cell: CellAddress;
  readonly label: string;
}

interface Candidate extends KeyOutput {
  readonly line: string;
  readonly score: number;
}

function namedCells({ names }: Snapshot): Map<string, string> {
  return new Map(
    names.flatMap(({ name, formula, hidden }) => {
      const area = hidden ? undefined : parseArea(formula.slice(1));
      return area && sizeOf(area) === 1 ? [[formatCell(cornerOf(area)), name.replaceAll("_", " ")]] : [];
    }),
  );
}

const measureScore = (text: string): number =>
  (MEASURES.find(([role]) => says(role, text))?.[1] ?? 0) *
  (says("aboutMeasure", text) || text.length > LONGEST_LABEL ? 0.3 : 1);

export const namesMeasure = (label: string): boolean => measureScore(label) >= MEASURE;

/** The row's words, with the period where the row has several. */
export function outputLabel(snapshot: Snapshot, { sheet: name, row, column }: CellAddress): string | undefined {
  const sheet = findSheet(snapshot, name);
  if (!sheet) return undefined;
  const line = rowLabel(sheet, row, column, snapshot.date1904);
  const isFigure = (at: number) => {
    const cell = cellAt(sheet, row, at);
    return typeof cell?.value === "number" || (cell?.formula !== undefined && cell.value === null);
  };
  const isAlone =
    line !== undefined && ((!isFigure(column - 1) && !isFigure(column + 1)) || borrowsColumn(sheet, row, column));
  const period = isAlone ? undefined : columnLabel(sheet, row, column, snapshot.date1904);
  return [line, period].filter(Boolean).join(", ") || undefined;
}

export const isInDataTable = (snapshot: Snapshot, graph: Graph, cell: CellAddress): boolean =>
  findCell(snapshot, cell)?.mode === "data-table" ||
  graph.anchorsIn(areaOf(cell)).some((anchor) => findCell(snapshot, cornerOf(anchor))?.mode === "data-table");

/**
 * A figure of another kind beside a single result, with no heading of its own. The label names the first:
 *
 *     Value per share    1,528    (1.8x premium)
 */
function isRemark(sheet: Sheet, { row, column }: CellAddress): boolean {
  const [earlier, before, own, after] = [-2, -1, 0, 1].map((across) => cellAt(sheet, row, column + across));
  const isFigure = (cell: Cell | undefined) => typeof cell?.value === "number";
  if (isFigure(earlier) || !isFigure(before) || isFigure(after) || before?.formula === undefined) return false;
  if (before.style?.numberFormat === own?.style?.numberFormat) return false;
  return columnLabel(sheet, row, column) === undefined || borrowsColumn(sheet, row, column);
}

function candidateAt(snapshot: Snapshot, graph: Graph, cell: CellAddress, name?: string): Candidate | undefined {
  const sheet = findSheet(snapshot, cell.sheet);
  const content = findCell(snapshot, cell);
  if (!sheet || !content || (content.formula === undefined && !content.spilled)) return undefined;
  if (isInDataTable(snapshot, graph, cell) || invisibleFormat(content)) return undefined;
  if (isRemark(sheet, cell)) return undefined;
  if (typeof content.value === "string" || typeof content.value === "boolean" || isDate(content)) return undefined;
  const own = rowLabel(sheet, cell.row, cell.column, snapshot.date1904);
  const called = RETURN_FUNCTION.exec(content.formula ?? "")?.[1]?.toUpperCase();
  const heading = columnLabel(sheet, cell.row, cell.column, snapshot.date1904);
  const line = own ?? name ?? heading ?? called;
  if (line === undefined || line.length > 2 * LONGEST_LABEL || saysCheck(line)) return undefined;
  const byWords = Math.max(measureScore(line), measureScore(name ?? ""), 0.6 * measureScore(heading ?? called ?? ""));
  const label = own === undefined ? line : (outputLabel(snapshot, cell) ?? line);
  const score =
    byWords +
    (graph.isReferenced(cell) ? 0 : 8) +
    (name === undefined ? 0 : 5) +
    (says("outputHeading", heading ?? "") ? 25 : 0) +
    (label === line ? 2 : 0) +
    (content.style?.bold ? 3 : 0) +
    (says("summarySheet", sheet.name) ? 6 : 0) -
    (sheet.visibility === "visible" ? 0 : 30);
  return { cell, label, score, line: byWords > measureScore(line) ? (name ?? heading ?? line) : line };
}

/** The calculated cells, last first, without the earlier ones of a formula that is filled down thousands of records. */
function lastRecords(snapshot: Snapshot, cells: readonly CellAddress[]): CellAddress[] {
  const counts = memoize((_: Sheet) => memoize((_column: number) => new Map<string | undefined, number>()));
  return cells.toReversed().filter(({ sheet: name, row, column }) => {
    const sheet = findSheet(snapshot, name);
    const cell = sheet && cellAt(sheet, row, column);
    if (!sheet || !cell || (cell.formula === undefined && !cell.spilled)) return false;
    const [seen, pattern] = [counts(sheet)(column), patternAt(sheet, row, column)];
    const count = (seen.get(pattern) ?? 0) + 1;
    seen.set(pattern, count);
    return count <= MOST_RECORDS;
  });
}

/**
 * The results that a modeller would quote, among cells given in reading order: one cell of a row, its last, and one row
 * of a name.
 */
export function keyOutputsAmong(
  snapshot: Snapshot,
  graph: Graph,
  cells: readonly CellAddress[],
  most: number,
): KeyOutput[] {
  const names = namedCells(snapshot);
  const endsRun = (cell: CellAddress, next: CellAddress | undefined) =>
    next?.row !== cell.row || next.sheet !== cell.sheet || next.column !== cell.column + 1;
  const precedesRemark = (index: number) => {
    const next = cells[index + 1];
    const sheet = next && endsRun(next, cells[index + 2]) && findSheet(snapshot, next.sheet);
    return sheet && isRemark(sheet, next);
  };
  const ends = cells.filter((cell, index) => endsRun(cell, cells[index + 1]) || precedesRemark(index));
  const candidates = lastRecords(snapshot, ends)
    .flatMap(
      (cell) => candidateAt(snapshot, graph, cell, names.size > 0 ? names.get(formatCell(cell)) : undefined) ?? [],
    )
    .sort((a, b) => b.score - a.score);
  const floor = (candidates[0]?.score ?? 0) >= MEASURE ? MEASURE : LEAST;
  const chosen: Candidate[] = [];
  for (const candidate of candidates) {
    if (chosen.length === most || candidate.score < floor) break;
    if (!chosen.some((other) => repeats(snapshot, candidate, other))) chosen.push(candidate);
  }
  return chosen.map(({ cell, label }) => ({ cell, label }));
}

/** The pinned cells, and the key outputs among some formulas. Of a long table only the last rows can hold one. */
export function keyOutputsIn(snapshot: Snapshot, graph: Graph, areas: readonly Area[], most: number): KeyOutput[] {
  const cells = areas.flatMap((area) => {
    const sheet = findSheet(snapshot, area.sheet);
    const placed = sheet ? [...cellsIn(sheet, { ...area, top: Math.max(area.top, area.bottom - LAST_ROWS) })] : [];
    return placed.flatMap(({ row, column, cell }) =>
      typeof cell.value === "string" ? [] : { sheet: area.sheet, row, column },
    );
  });
  const outputs = [...pinnedCells(snapshot), ...keyOutputsAmong(snapshot, graph, cells, most)];
  return [...new Map(outputs.map((output) => [formatCell(output.cell), output])).values()];
}

/** The same line again, as when the cash flow statement and a summary both show net income. */
function repeats(snapshot: Snapshot, a: Candidate, b: Candidate): boolean {
  if (a.line.toLowerCase() === b.line.toLowerCase()) return true;
  if (says("netIncome", a.line) && says("netIncome", b.line) && a.cell.column === b.cell.column) return true;
  const [value, other] = [a, b].map(({ cell }) => findCell(snapshot, cell)?.value);
  return typeof value === "number" && value !== 0 && value === other && measureScore(a.line) === measureScore(b.line);
}

export const pinnedCells = (snapshot: Snapshot): KeyOutput[] =>
  pinsOf(snapshot).flatMap(({ cell }) =>
    cell ? { cell, label: outputLabel(snapshot, cell) ?? formatCell(cell) } : [],
  );

/** A value as the cell would show it. Without a format, a number gets no more digits than a reader can use. */
export function shownIn(snapshot: Snapshot, cell: CellAddress, value: Value): string {
  const format = findCell(snapshot, cell)?.style?.numberFormat;
  if (typeof value !== "number" || (format !== undefined && format !== "General"))
    return displayText(value, format, snapshot.date1904).trim();
  const digits = Math.abs(value) < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 2 };
  return value.toLocaleString("en-US", digits);
}
