import { graphOf } from "../../analysis/graph/graph.ts";
import { type CellAddress, formatCell } from "../../formula/address.ts";
import { cellAt } from "../../workbook/cells.ts";
import { type Cell, closeValue, type Sheet, sameValue, type Value } from "../../workbook/snapshot.ts";
import { Frame } from "../formulas/operand.ts";
import { evaluate, Programs } from "../formulas/programs.ts";
import { NAME_ERROR } from "../values/coercion.ts";
import { itemOf, Matrix, sameSize, type Values } from "../values/matrix.ts";
import { MISMATCH, TOO_LARGE } from "./marks.ts";
import { type Baseline, isBlocked, Overlay } from "./overlay.ts";
import type { Outcome, Slot } from "./slot.ts";
import { shownResult } from "./spill.ts";

/** A formula that was saved with a result, and what comes of evaluating it on the saved values. */
export interface Replay extends Outcome {
  readonly reproduced: Values;
  /** Why its results cannot be trusted. */
  readonly problem: string | undefined;
}

/** Excel solves IRR and RATE no closer than this. */
const TOLERANCE = 1e-7;
/** Excel stops iterating once no member moves by more than the maximum change, and one more round can move a few times that. */
const CYCLE_SLACK = 10;

export function agree(a: Values, b: Values, same: (a: Value, b: Value) => boolean): boolean {
  if (!(a instanceof Matrix && b instanceof Matrix)) return !(a instanceof Matrix || b instanceof Matrix) && same(a, b);
  if (!sameSize(a, b)) return false;
  const [left, right] = [a.storing(a), b.storing(b)];
  return left.items().every((value, index) => same(value ?? 0, right.values[index] ?? 0));
}

/** Checks saved results, each at most once and only when asked. */
export class SavedResults {
  private readonly overlay: Overlay;
  private readonly sheets: ReadonlyMap<
    string,
    { readonly sheet: Sheet; readonly replays: Map<number, Map<number, Replay>> }
  >;
  private looping: Set<string> | undefined;

  constructor(readonly baseline: Baseline) {
    this.overlay = new Overlay(baseline.snapshot, baseline);
    this.sheets = new Map(baseline.snapshot.sheets.map((sheet) => [sheet.name, { sheet, replays: new Map() }]));
  }

  /** Undefined unless the cell holds the formula that it was saved with, and a result was saved. */
  replayOf(slot: Pick<Slot, "sheet" | "row" | "column" | "content">): Replay | undefined {
    const { row, column, content } = slot;
    const saved = this.sheets.get(slot.sheet);
    const cell = saved && cellAt(saved.sheet, row, column);
    if (!saved || !cell || cell.formula !== content?.formula || cell.mode !== content?.mode) return undefined;
    if ((cell.value === null && cell.uncalculated === undefined) || isBlocked(cell.value)) return undefined;
    const byRow = saved.replays.get(column) ?? new Map<number, Replay>();
    const replay = byRow.get(row) ?? this.reproduce(saved.sheet, slot, cell);
    saved.replays.set(column, byRow.set(row, replay));
    return replay;
  }

  private reproduce(sheet: Sheet, address: CellAddress, cell: Cell): Replay {
    const frame = new Frame(this.overlay, sheet.name, address.row, address.column);
    const result = shownResult(sheet, address, cell);
    const reproduced = evaluateAlone(cell, frame);
    const foreign = sameValue(cell.value, NAME_ERROR) ? undefined : frame.foreign;
    const mark = cell.uncalculated;
    // A result that is marked as outdated proves nothing either way.
    const holds = () =>
      mark === undefined ? this.matches(address, cell, fitted(reproduced, cell), result) : mark !== MISMATCH;
    const problem = frame.problem ?? frame.volatile ?? foreign ?? (holds() ? undefined : MISMATCH);
    return { result, mark, reproduced, problem };
  }

  private matches(address: CellAddress, { mode }: Cell, reproduced: Values, saved: Values): boolean {
    if (agree(reproduced, saved, (a, b) => closeValue(a, b, TOLERANCE))) return true;
    const { snapshot } = this.baseline;
    const { iterate, maxChange } = snapshot.calculation;
    const isNear = (a: Value, b: Value) =>
      typeof a === "number" && typeof b === "number" ? Math.abs(a - b) <= CYCLE_SLACK * maxChange : sameValue(a, b);
    if (!iterate || !agree(reproduced, saved, isNear)) return false;
    this.looping ??= new Set(graphOf(snapshot).cycles().flat().map(formatCell));
    return mode === "data-table" || this.looping.has(formatCell(address));
  }
}

/** Evaluates a formula on cells that are not being calculated. */
export function evaluateAlone(cell: Cell, frame: Frame): Values {
  try {
    return evaluate(Programs.of(frame.cells.scope, frame.sheet).at(cell, frame.row, frame.column), cell, frame);
  } catch (error) {
    if (error instanceof RangeError) return frame.refuse(TOO_LARGE);
    throw error;
  }
}

/** An array formula shows as much of its result as it has cells for. */
function fitted(result: Values, { mode, span = { rows: 1, columns: 1 } }: Cell): Values {
  if (mode !== "array" && mode !== "data-table") return result;
  if (span.rows * span.columns === 1) return itemOf(result, 0, 0) ?? 0;
  return Matrix.build({ height: span.rows, width: span.columns }, (row, column) => itemOf(result, row, column));
}
