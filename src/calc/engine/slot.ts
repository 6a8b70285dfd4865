import type { Cell, Span, Value } from "../../workbook/snapshot.ts";
import type { Frame, Trace } from "../formulas/operand.ts";
import type { Program } from "../formulas/programs.ts";
import type { Values } from "../values/matrix.ts";
import type { Task } from "./scheduler.ts";

/** What a formula's cell is to hold. */
export interface Outcome {
  readonly result: Values;
  /** Why it could not be calculated. */
  readonly mark?: string | undefined;
}

/** A cell that one calculation may change: a formula to evaluate, an entered value, or a cell that a spill may fill. */
export class Slot implements Task, Trace {
  state: Task["state"];
  index = 0;
  low = 0;
  looped = false;

  value: Value;
  mark: string | undefined;
  span: Span | undefined;
  moved = false;
  differs = false;
  doubt: string | undefined;

  /** Its content was written, or something that it rests on changed without any cell moving. */
  disturbed = false;
  /** The latest evaluation, until it has been judged. */
  attempt: Frame | undefined;
  result: Values = null;

  /** The cells that its formula fills. */
  filled: Slot[] | undefined;
  /** The formulas that may fill it, and the one that does. */
  anchors: Slot[] | undefined;
  filledBy: Slot | undefined;

  /**
   * @param before the cell when the calculation began
   * @param content the same, unless the cell was written
   */
  constructor(
    readonly sheet: string,
    readonly row: number,
    readonly column: number,
    readonly before: Cell | undefined,
    readonly content: Cell | undefined,
    readonly program: Program | undefined,
  ) {
    this.state = program ? "waiting" : "done";
    this.value = content?.value ?? null;
  }
}
