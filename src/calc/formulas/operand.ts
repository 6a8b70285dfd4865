import type { Home, Scope } from "../../analysis/graph/scope.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import { contains, heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import type { Cell, CellError, Snapshot, Span, Value } from "../../workbook/snapshot.ts";
import { CALC_ERROR, NOT_AVAILABLE, VALUE_ERROR } from "../values/coercion.ts";
import { Matrix, type Size, type Values } from "../values/matrix.ts";

/** The workbook as a formula reads it. Each read leaves its trace on the frame. */
export interface Cells {
  readonly snapshot: Snapshot;
  readonly scope: Scope;
  value(frame: Frame, sheet: string, row: number, column: number): Value;
  matrix(frame: Frame, area: Area): Matrix;
  formula(frame: Frame, address: CellAddress): string | undefined;
  /** How far the cell's formula spills. */
  span(frame: Frame, address: CellAddress): Span | undefined;
  /** Where the values are that the file keeps for a reference to another workbook, if it keeps them. */
  linkedArea(reference: string): Area | undefined;
  /** The languages in which the saved results say that a format code may have been calculated. */
  languagesOf(code: string): readonly string[];
  dataTable(frame: Frame, anchor: Cell): Values;
}

/** What the cells that were read have been through. */
export interface Trace {
  /** One has changed in this calculation. */
  moved: boolean;
  /** One is no longer as it was saved. */
  differs: boolean;
  /** Why one cannot be relied on. */
  doubt: string | undefined;
}

export function absorb(trace: Trace, other: Trace): void {
  trace.moved ||= other.moved;
  trace.differs ||= other.differs;
  trace.doubt ??= other.doubt;
}

/** One evaluation of one cell's formula. */
export class Frame implements Home, Trace {
  moved = false;
  differs = false;
  doubt: string | undefined;
  /** Why the result is worthless. */
  problem: string | undefined;
  /** Why the result would be another next time. */
  volatile: string | undefined;
  /** A function that Excel lacks. It gives #NAME?, unless a macro or an add-in supplies it. */
  foreign: string | undefined;
  lambdaCalls = 0;

  constructor(
    readonly cells: Cells,
    readonly sheet: string,
    readonly row: number,
    readonly column: number,
  ) {}

  /** Gives up on the result. Evaluation goes on with the returned error, so that the other reads are still traced. */
  refuse(reason: string): CellError {
    this.problem ??= reason;
    return NOT_AVAILABLE;
  }
}

/** Cells that have not been read yet. A union or a 3D reference has several areas. */
export class Reference {
  constructor(readonly areas: readonly Area[]) {}
}

export class Lambda {
  constructor(
    readonly arity: number,
    readonly call: Implementation,
  ) {}
}

/** What OFFSET or INDIRECT gives for an array of arguments. SUMIF and its kin take the references one by one. */
export class ReferenceMatrix extends Matrix {
  constructor(
    { height, width, values, stored }: Matrix,
    readonly references: readonly Operand[],
  ) {
    super(height, width, values, stored);
  }
}

/** Whatever an expression comes to. Undefined is an argument that was not given. */
export type Operand = Values | Reference | Lambda | undefined;

/** The names that LET and LAMBDA have bound, innermost first. */
export interface Variables {
  readonly name: string;
  readonly operand: Operand;
  readonly outer: Variables | undefined;
}

export type Evaluate<Result = Operand> = (frame: Frame, variables: Variables | undefined) => Result;

/** A spreadsheet function. Its value parameters arrive as single values. */
export type Implementation = (operands: readonly Operand[], frame: Frame) => Operand;

export function areaIn(operand: Operand): Area | undefined {
  return operand instanceof Reference && operand.areas.length === 1 ? operand.areas[0] : undefined;
}

/** Reads a reference. A single cell, or an array of one, becomes its value. */
export function valuesOf(operand: Operand, frame: Frame): Values {
  if (typeof operand !== "object" || operand === null) return operand ?? null;
  if (operand instanceof Matrix) return operand.height * operand.width === 1 ? operand.get(0, 0) : operand;
  if (operand instanceof Lambda) return CALC_ERROR;
  if (!(operand instanceof Reference)) return operand;
  const area = areaIn(operand);
  if (!area) return VALUE_ERROR;
  const isOneCell = area.top === area.bottom && area.left === area.right;
  return isOneCell ? frame.cells.value(frame, area.sheet, area.top, area.left) : frame.cells.matrix(frame, area);
}

export function matrixOf(operand: Operand, frame: Frame): Matrix {
  const values = valuesOf(operand, frame);
  return values instanceof Matrix ? values : new Matrix(1, 1, [values]);
}

/** Each area of a reference, or the array itself. */
export function matricesOf(operand: Operand, frame: Frame): Matrix[] {
  return operand instanceof Reference
    ? operand.areas.map((area) => frame.cells.matrix(frame, area))
    : [matrixOf(operand, frame)];
}

/** The top-left value. */
export function firstOf(operand: Operand, frame: Frame): Value {
  if (typeof operand !== "object") return operand ?? null;
  const area = areaIn(operand);
  if (area) return frame.cells.value(frame, area.sheet, area.top, area.left);
  const values = valuesOf(operand, frame);
  return values instanceof Matrix ? values.get(0, 0) : values;
}

/** Implicit intersection: of a range, the cell in line with the formula. Anything else is left as it is. */
export function intersect(operand: Operand, frame: Frame): Operand {
  const area = areaIn(operand);
  if (!area) return operand;
  const row = area.top === area.bottom ? area.top : frame.row;
  const column = area.left === area.right ? area.left : frame.column;
  if (!contains(area, row, column)) return VALUE_ERROR;
  return new Reference([{ sheet: area.sheet, top: row, left: column, bottom: row, right: column }]);
}

export function extentOf(operand: Operand): Size {
  const area = areaIn(operand);
  if (area) return { height: heightOf(area), width: widthOf(area) };
  return operand instanceof Matrix ? operand : { height: 1, width: 1 };
}

/** A part of a range or array, counted from its top-left cell. Part of a range is still a reference. */
export function partOf(operand: Operand, part: Rect): Operand {
  const area = areaIn(operand);
  if (area) {
    const { sheet, top, left } = area;
    return new Reference([
      { sheet, top: top + part.top, left: left + part.left, bottom: top + part.bottom, right: left + part.right },
    ]);
  }
  if (!(operand instanceof Matrix)) return operand;
  const size = { height: heightOf(part), width: widthOf(part) };
  const stored = {
    height: Math.min(size.height, operand.stored.height),
    width: Math.min(size.width, operand.stored.width),
  };
  return Matrix.build(size, (row, column) => operand.get(part.top + row, part.left + column), stored);
}

export const rowOf = (operand: Operand, row: number): Operand =>
  partOf(operand, { top: row, left: 0, bottom: row, right: extentOf(operand).width - 1 });

export const columnOf = (operand: Operand, column: number): Operand =>
  partOf(operand, { top: 0, left: column, bottom: extentOf(operand).height - 1, right: column });

/** The operand if it is an error itself, rather than something that may hold one. */
export function errorIn(operand: Operand): CellError | undefined {
  return typeof operand === "object" && operand !== null && "error" in operand ? operand : undefined;
}
