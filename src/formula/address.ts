import { parseA1Range, stringifyA1Ref, toCol } from "@borgar/fx";
import { groupBy } from "../base/lists.ts";
import { coalesce, LAST_COLUMN, LAST_ROW, overlaps, type Position, type Rect, rectAt } from "./rect.ts";

/** A rectangle on a named sheet. */
export interface Area extends Rect {
  readonly sheet: string;
}

export interface CellAddress extends Position {
  readonly sheet: string;
}

export const columnName = (column: number): string => toCol(column);

export const areaOf = (cell: CellAddress): Area => ({ sheet: cell.sheet, ...rectAt(cell) });

export const cornerOf = (area: Area): CellAddress => ({ sheet: area.sheet, row: area.top, column: area.left });

/** Excel ignores case in the names of sheets, tables and ranges. */
export const sameName = (a: string, b: string): boolean => a === b || a.toLowerCase() === b.toLowerCase();

export const areasOverlap = (a: Area, b: Area): boolean => overlaps(a, b) && sameName(a.sheet, b.sheet);

/** `B4`, `$B$4:F9`, `B:D` or `4:9`. Whole rows and columns reach the edge of the grid. */
export function parseRect(text: string): Rect | undefined {
  const range = parseA1Range(text.trim());
  // The library also takes `A1:`, `A1:H` and `A1:5`, which Excel does not.
  if (!range || text.trim().endsWith(":")) return undefined;
  if ((range.top === null) !== (range.bottom === null) || (range.left === null) !== (range.right === null))
    return undefined;
  const spansRows = range.top !== null;
  const spansColumns = range.left !== null;
  return {
    top: range.top ?? 0,
    left: range.left ?? 0,
    bottom: spansRows ? (range.bottom ?? range.top ?? 0) : LAST_ROW,
    right: spansColumns ? (range.right ?? range.left ?? 0) : LAST_COLUMN,
  };
}

/** Splits at the last `!`. People and models leave the quotes off a name with spaces, so they are optional. */
export function splitSheet(text: string): { sheet?: string; rest: string } {
  const mark = text.lastIndexOf("!");
  if (mark < 0) return { rest: text.trim() };
  const prefix = text.slice(0, mark);
  const quoted = /^\s*'(.*)'\s*$/s.exec(prefix)?.[1];
  return { sheet: quoted?.replaceAll("''", "'") ?? prefix.trim(), rest: text.slice(mark + 1).trim() };
}

/** The addresses in a list. A comma in a quoted sheet name does not part them. */
export const splitAreas = (text: string): string[] => text.match(/(?:'[^']*'|[^,])+/g) ?? [];

export function parseArea(text: string, defaultSheet?: string): Area | undefined {
  const { sheet = defaultSheet, rest } = splitSheet(text);
  const rect = parseRect(rest);
  return rect && sheet ? { sheet, ...rect } : undefined;
}

export const formatPosition = ({ row, column }: Position): string => `${toCol(column)}${row + 1}`;

export function formatRect({ top, left, bottom, right }: Rect): string {
  if (left === 0 && right === LAST_COLUMN) return `${top + 1}:${bottom + 1}`;
  if (top === 0 && bottom === LAST_ROW) return `${toCol(left)}:${toCol(right)}`;
  const first = formatPosition({ row: top, column: left });
  return top === bottom && left === right ? first : `${first}:${formatPosition({ row: bottom, column: right })}`;
}

/** The sheet's name as a formula spells it, in quotes where Excel needs them. */
export const quoteSheet = (sheet: string): string => stringifyA1Ref({ context: [sheet], name: "_" }).slice(0, -2);

export const formatArea = (area: Area): string => `${quoteSheet(area.sheet)}!${formatRect(area)}`;

/** As names, charts and lists hold a range: `=Model!$B$4:$F$4`. */
export const anchoredFormula = (area: Area): string =>
  `=${quoteSheet(area.sheet)}!${formatRect(area).replace(/[A-Z]+|\d+/g, "$$$&")}`;

export const formatCell = (cell: CellAddress): string => `${quoteSheet(cell.sheet)}!${formatPosition(cell)}`;

/** Covers exactly the given cells with few areas. */
export function coalesceCells(cells: Iterable<CellAddress>): Area[] {
  const bySheet = groupBy(cells, ({ sheet }) => sheet);
  return [...bySheet].flatMap(([sheet, group]) => coalesce(group).map((rect) => ({ sheet, ...rect })));
}
