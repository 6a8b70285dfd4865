import type { Scope } from "../../analysis/graph/scope.ts";
import { patternOf } from "../../analysis/structure/patterns.ts";
import { parseFormula } from "../../formula/syntax.ts";
import type { Cell } from "../../workbook/snapshot.ts";
import { Matrix, type Values } from "../values/matrix.ts";
import { compileValues } from "./compiler.ts";
import type { Evaluate, Frame } from "./operand.ts";

/** A cell's formula, ready to run in any cell of the same pattern. */
export type Program = Evaluate<Values>;

const DATA_TABLE: Program = (frame) => frame.refuse("is part of a data table");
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
  at({ formula = "", mode }: Cell, row: number, column: number): Program {
    if (mode === "data-table") return DATA_TABLE;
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
  const result = program(frame, undefined);
  return (result instanceof Matrix && mode === "intersect" ? result.get(0, 0) : result) ?? 0;
}
