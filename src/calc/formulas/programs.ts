import type { Scope } from "../../analysis/graph/scope.ts";
import { patternOf } from "../../analysis/structure/patterns.ts";
import { parseFormula } from "../../formula/syntax.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import { asDisplayed } from "../values/displayed-precision.ts";
import { itemOf, Matrix, type Values } from "../values/matrix.ts";
import { compileValues } from "./compiler.ts";
import type { Evaluate, Frame } from "./operand.ts";

/** A cell's formula, ready to run in any cell of the same pattern. */
export type Program = Evaluate<Values>;

const UNREADABLE: Program = (frame) => frame.refuse("has a formula that cannot be read");

/** The compiled formulas of one sheet. */
export class Programs {
  private static readonly known = new WeakMap<Scope, Map<string, Programs>>();
  private readonly ordinary = new Map<string, Program>();
  private readonly others = new Map<string, Program>();

  private constructor(
    private readonly scope: Scope,
    private readonly sheet: string,
  ) {}

  static of(scope: Scope, sheet: string): Programs {
    const bySheet = Programs.known.get(scope) ?? new Map<string, Programs>();
    const programs = bySheet.get(sheet) ?? new Programs(scope, sheet);
    Programs.known.set(scope, bySheet.set(sheet, programs));
    return programs;
  }

  /** Quickest when asked in reading order. */
  at(cell: Cell, row: number, column: number): Program {
    const { formula = "", mode } = cell;
    if (mode === "data-table") return (frame) => frame.cells.dataTable(frame, cell);
    const home = { sheet: this.sheet, row, column };
    const ordinary = mode === "intersect";
    const known = ordinary ? this.ordinary : this.others;
    const key = this.scope.keyOf(patternOf(formula, row, column), home);
    let program = known.get(key);
    if (!program) {
      const tree = parseFormula(formula);
      const context = { scope: this.scope, home, inName: false, ordinary, intersecting: ordinary, variables: [] };
      program = tree ? compileValues(tree, context, true) : UNREADABLE;
      known.set(key, program);
    }
    return program;
  }
}

/** What the formula gives its cell. A blank result is 0, and an ordinary formula keeps only an array's first value. */
export function evaluate(program: Program, { mode }: Cell, frame: Frame): Values {
  const whole = program(frame, undefined);
  const result = (whole instanceof Matrix && mode === "intersect" ? whole.get(0, 0) : whole) ?? 0;
  return frame.cells.snapshot.precisionAsDisplayed ? rounded(result, frame) : result;
}

function rounded(result: Values, frame: Frame): Values {
  const sheet = requireSheet(frame.cells.snapshot, frame.sheet);
  const valueAt = (down: number, across: number) =>
    asDisplayed(itemOf(result, down, across) ?? 0, sheet, frame.row + down, frame.column + across) ??
    frame.refuse("is rounded as displayed, by a format with fractions or conditions");
  return result instanceof Matrix ? Matrix.build(result, valueAt) : valueAt(0, 0);
}
