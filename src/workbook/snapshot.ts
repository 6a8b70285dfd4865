import { type Area, sameName } from "../formula/address.ts";
import type { Rect } from "../formula/rect.ts";
import type { Comment, Link, SheetObject, Sparkline } from "./objects.ts";
import type { PageSetup } from "./page.ts";
import type { ColumnFilter, ConditionalFormat, Filter, PartlyModelled, Validation } from "./rules.ts";
import type { Style } from "./style.ts";

/** An error value such as #DIV/0!. An object, so that the text "#N/A" stays text. */
export interface CellError {
  readonly error: string;
}

/** What a cell holds or calculates to. Dates are serial numbers, and null is a blank. */
export type Value = number | string | boolean | CellError | null;

export const LONGEST_TEXT = 32_767;

export const isError = (value: Value | undefined): value is CellError => typeof value === "object" && value !== null;

export function sameValue(a: Value, b: Value): boolean {
  return isError(a) && isError(b) ? a.error === b.error : a === b;
}

/** Equal but for the noise of floating point. */
export function closeValue(a: Value, b: Value, tolerance = 1e-9): boolean {
  if (typeof a !== "number" || typeof b !== "number") return sameValue(a, b);
  return Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(a), Math.abs(b));
}

/**
 * How a formula treats ranges. Without a mode it calculates as one typed into today's Excel, and may spill.
 * - `intersect`: saved in a file as an ordinary formula, so a range where one value is due is implicitly intersected.
 * - `array`: a Ctrl+Shift+Enter array of fixed size.
 * - `data-table`: a what-if data table, whose formula reads `=TABLE(row input,column input)`.
 */
export type FormulaMode = "intersect" | "array" | "data-table";

export interface Span {
  readonly rows: number;
  readonly columns: number;
}

export interface Cell {
  /** null in a formula cell that has not been calculated, and in a cell that is only formatted. */
  readonly value: Value;
  /** English A1 with its `=`, as the formula bar shows it: no `_xlfn.` prefixes. */
  readonly formula?: string;
  readonly mode?: FormulaMode;
  /** On the top-left cell of a spill, array or data table: the cells that its formula fills. */
  readonly span?: Span;
  /** The value comes from another cell's span. */
  readonly spilled?: true;
  /** Why the local host could not calculate this result. The value is the saved one, if any, and may be outdated. */
  readonly uncalculated?: string;
  /** The host's own record of what the value does not say: a text's differently formatted parts, or a picture. */
  readonly rich?: string;
  readonly style?: Style;
}

/** Cells by column, ascending. Never changed in place, so a row that is the same object has the same cells. */
export type Row = ReadonlyMap<number, Cell>;

/** A row's or column's own settings. */
export interface Line {
  /** Height or width in points. */
  readonly size?: number;
  readonly hidden?: true;
  /** How many groups of the outline it is in, from 1 to 7. */
  readonly level?: number;
  /** The format of its cells that are not in `Sheet.rows`. */
  readonly style?: Style;
}

export interface Table extends PartlyModelled {
  readonly name: string;
  /** With the header and totals rows. */
  readonly rect: Rect;
  readonly columns: readonly string[];
  readonly hasHeader: boolean;
  readonly hasTotals: boolean;
  /** The columns that are filtered, by ascending offset. Absent when none is. */
  readonly filters?: readonly ColumnFilter[];
}

export interface Sheet {
  /** Survives a rename. */
  readonly id: string;
  readonly name: string;
  readonly visibility: "visible" | "hidden" | "veryHidden";
  readonly protected: boolean;
  /** Rows by index, ascending. Only rows that have a cell. */
  readonly rows: ReadonlyMap<number, Row>;
  readonly rowLines: ReadonlyMap<number, Line>;
  readonly columnLines: ReadonlyMap<number, Line>;
  readonly defaultRowHeight: number;
  readonly defaultColumnWidth: number;
  readonly gridlines: boolean;
  readonly frozen?: Span;
  readonly merges: readonly Rect[];
  readonly tables: readonly Table[];
  readonly objects: readonly SheetObject[];
  /** The first has the highest priority. In no other list of a sheet, nor among names, does order mean anything. */
  readonly conditionalFormats: readonly ConditionalFormat[];
  readonly validations: readonly Validation[];
  readonly comments: readonly Comment[];
  /** Read where formats are. */
  readonly links: readonly Link[];
  readonly sparklines: readonly Sparkline[];
  readonly filter?: Filter;
  readonly page?: PageSetup;
  /** Office.js can group lines but cannot read their levels, so no line has one. */
  readonly levelsUnread?: true;
  /** Asking would clear the user's undo history, so `merges` has only those that were read for a change. */
  readonly mergesUnread?: true;
  /**
   * Where formats, merges and lines were read. Elsewhere a style holds the number format alone.
   * Absent when they were read everywhere, as on the local host.
   */
  readonly formatsRead?: readonly Rect[];
}

export interface DefinedName {
  readonly name: string;
  /** With its `=`. Relative references are relative to A1. */
  readonly formula: string;
  /** The sheet that it belongs to. Absent for the whole workbook. */
  readonly sheet?: string;
  readonly hidden?: true;
}

export interface Calculation {
  readonly mode: "automatic" | "automaticExceptTables" | "manual";
  readonly iterate: boolean;
  readonly maxIterations: number;
  readonly maxChange: number;
}

export interface Unread {
  readonly area: Area;
  readonly reason: string;
  /** What of the area is missing, such as "formats". Absent when it is the cells themselves, with their formulas. */
  readonly what?: string;
}

/** What a file keeps of a workbook that it links to: the cells that its formulas read, as they last were. */
export interface LinkedBook {
  readonly sheets: readonly Pick<Sheet, "name" | "rows">[];
  readonly names: readonly DefinedName[];
}

/** A workbook at one moment, as plain data that can be sent to a worker. Never changed in place. */
export interface Snapshot {
  readonly name: string;
  readonly sheets: readonly Sheet[];
  readonly names: readonly DefinedName[];
  readonly calculation: Calculation;
  readonly date1904: boolean;
  /** Each cell keeps only the digits that its format shows. */
  readonly precisionAsDisplayed?: true;
  /** In the order of the numbers in `[1]Rates!B2`. Only a file has them. */
  readonly linkedBooks?: readonly LinkedBook[];
  readonly defaultFont: { readonly name: string; readonly size: number };
  /** Crossfoot's own documents in the file (memory, agents, dismissed findings), by name. */
  readonly parts: Readonly<Record<string, string>>;
  /** What the host left out, for every reader to pass on. */
  readonly unread: readonly Unread[];
}

export function emptySheet(name: string, id: string): Sheet {
  return {
    id,
    name,
    visibility: "visible",
    protected: false,
    rows: new Map(),
    rowLines: new Map(),
    columnLines: new Map(),
    defaultRowHeight: 15,
    defaultColumnWidth: 48,
    gridlines: true,
    merges: [],
    tables: [],
    objects: [],
    conditionalFormats: [],
    validations: [],
    comments: [],
    links: [],
    sparklines: [],
  };
}

export function emptySnapshot(name: string): Snapshot {
  return {
    name,
    sheets: [],
    names: [],
    calculation: { mode: "automatic", iterate: false, maxIterations: 100, maxChange: 0.001 },
    date1904: false,
    defaultFont: { name: "Calibri", size: 11 },
    parts: {},
    unread: [],
  };
}

export function findSheet(snapshot: Snapshot, name: string): Sheet | undefined {
  return snapshot.sheets.find((sheet) => sameName(sheet.name, name));
}

/** The snapshot with `sheet` in place of the one that has its id. */
export function withSheet(snapshot: Snapshot, sheet: Sheet): Snapshot {
  return { ...snapshot, sheets: snapshot.sheets.map((other) => (other.id === sheet.id ? sheet : other)) };
}
