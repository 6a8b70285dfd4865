import type { Home, Scope } from "../../analysis/graph/scope.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import type { Snapshot, Span } from "../../workbook/snapshot.ts";
import type { CellError, Value } from "../../workbook/value.ts";
import { NOT_AVAILABLE } from "../values/errors.ts";
import type { Matrix } from "../values/matrix.ts";

/** The workbook as a formula reads it. Each read leaves its trace on the frame. */
export interface Cells {
  readonly snapshot: Snapshot;
  readonly scope: Scope;
  value(frame: Frame, sheet: string, row: number, column: number): Value;
  matrix(frame: Frame, area: Area): Matrix;
  formula(frame: Frame, address: CellAddress): string | undefined;
  /** How far the cell's formula spills. */
  span(frame: Frame, address: CellAddress): Span | undefined;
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
