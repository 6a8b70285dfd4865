import { says } from "../../analysis/lexicon/lexicon.ts";
import { isDifference } from "../../analysis/structure/checks.ts";
import { digitsOf, evaluate, isRoundingOf } from "../../analysis/structure/evaluate.ts";
import { ACROSS, between, cellsAlong, type Direction, DOWN } from "../../analysis/structure/lines.ts";
import { cached, type Scan } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import { groupBy, splitWhere } from "../../base/lists.ts";
import { type Area, areaOf, type CellAddress, cornerOf } from "../../formula/address.ts";
import { closeValue } from "../../workbook/snapshot.ts";

const COLUMN_REACH = 12;

/** Numbers that follow one another in a row or a column. */
export interface Series {
  readonly cells: readonly CellAddress[];
  readonly values: readonly number[];
  readonly last: CellAddress;
  readonly area: Area;
  readonly direction: Direction;
  readonly label: string;
}

export function seriesIn(scan: Scan, numbers: readonly CellAddress[], direction: Direction): Series[] {
  const { index } = direction;
  return [...groupBy(numbers, (cell) => `${direction.cross.index(cell)} ${cell.sheet}`).values()]
    .flatMap((group) =>
      splitWhere(
        group.toSorted((a, b) => index(a) - index(b)),
        (a, b) => index(b) > index(a) + 1,
      ),
    )
    .flatMap((cells) => {
      const [first, last] = [cells[0], cells.at(-1)];
      if (!first || !last) return [];
      const values = cells.map((cell) => scan.number(cell) ?? 0);
      return { cells, values, last, direction, area: between(first, last), label: direction.label(scan, first) };
    });
}

export const isCalculated = (scan: Scan, cell: CellAddress): boolean => scan.formula(cell)?.isConstant === false;

const formulaShares = cached((scan: Scan) => {
  const shares = scan.snapshot.sheets.map(({ name, rows }) => {
    let [figures, formulas] = [0, 0];
    for (const cells of rows.values()) {
      for (const { value, formula, spilled } of cells.values()) {
        if (typeof value !== "number") continue;
        figures++;
        if (formula !== undefined || spilled) formulas++;
      }
    }
    return [name, formulas / (figures || 1)] as const;
  });
  return new Map(shares);
});

/** Nearly all of its figures are typed, as on a sheet of filed accounts, of records or of inputs. */
export const isDataSheet = (scan: Scan, sheet: string): boolean => (formulaShares(scan).get(sheet) ?? 0) < 0.15;

/** No figure stands to its left or right, as with an assumption or a single result. */
export const standsAlone = (scan: Scan, cell: CellAddress): boolean =>
  [-1, 1].every((by) => scan.number(ACROSS.step(cell, by)) === undefined);

/** In a block of calculations, and not in a list of assumptions that has a formula here and there. */
export function standsAmongFormulas(scan: Scan, cell: CellAddress): boolean {
  const neighbours = [-1, 1].map((by) => DOWN.step(cell, by)).filter((each) => scan.cell(each)?.value != null);
  const figures = neighbours.filter((each) => scan.number(each) !== undefined);
  return figures.length > 0 && figures.every((each) => isCalculated(scan, each));
}

/**
 * Typed figures lead into the formulas of this row and of others, so they are opening balances or history.
 *
 *     Cash    120   =B1+C8
 *     Debt    300   =B2-C9
 *     Stock   45    =B3+C7    column B opens the timeline. One typed figure in a column of formulas does not.
 */
export function opensTimeline(scan: Scan, { sheet, top: row, left, right: column }: Area): boolean {
  const opens = (cell: CellAddress) =>
    scan.typedNumber(cell) !== undefined &&
    isCalculated(scan, ACROSS.step(cell, 1)) &&
    !isCalculated(scan, { ...cell, column: left - 1 });
  const first = { sheet, row, column };
  const others = cellsAlong(first, DOWN, row - COLUMN_REACH, row + COLUMN_REACH);
  // History seldom obeys the forecast's formula to several digits.
  const typed = scan.number(first) ?? 0;
  const due = evaluate(scan, scan.formula(ACROSS.step(first, 1))?.term, first);
  const isPasted =
    digitsOf(typed) > 3 &&
    isRoundingOf(typed, due) &&
    scan.number(ACROSS.step(first, -1)) !== undefined &&
    left === column;
  return !isPasted && opens(first) && others.filter(opens).length > 2;
}

/** A source's own figure, typed so that a total can be compared with it and for no other use. */
export function isControl(scan: Scan, cell: CellAddress): boolean {
  const compares = (area: Area) => {
    const reader = { ...cornerOf(area), column: area.left === area.right ? area.left : cell.column };
    const term = scan.formula(reader)?.term;
    const sides = isDifference(term) ? scan.areasReadBy(reader).map(cornerOf) : [];
    const total = sides.find((side) => Math.abs(side.row - cell.row) === 1 && membersAt(scan, side));
    return (
      sides.length === 2 && total !== undefined && closeValue(scan.number(total) ?? 0, scan.number(cell) ?? 0, 1e-6)
    );
  };
  const readers = scan.graph.dependents(areaOf(cell));
  return says("control", scan.rowLabel(cell)) || (readers.length > 0 && readers.every(compares));
}
