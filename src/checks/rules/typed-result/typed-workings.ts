import { range, takeWhile } from "es-toolkit";
import { isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { ACROSS, between, isActual, isHeading, isPercentage, isSeam } from "../../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import { membersAt } from "../../../analysis/structure/sums.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../../formula/address.ts";
import { heightOf, widthOf } from "../../../formula/rect.ts";
import { assumptionsOf } from "../../evidence/assumptions.ts";
import { isDataSheet } from "../../evidence/series.ts";
import { type Context, type Fault, filledFrom } from "../../rule.ts";
import { retypedResults } from "./retyped-results.ts";

const LONGEST_ROW = 200;

/** A schedule whose opening balances are typed copies of its closing ones, so that it does not roll forward. */
function typedOpenings(scan: Scan, { block, first }: Fill): Fault | undefined {
  if (heightOf(block) > 1 || widthOf(block) < 3) return undefined;
  const later = cellsOf([block]).slice(1);
  const opensWith = (row: number) => (cell: CellAddress) => {
    const [typed, closed] = [scan.typedNumber({ ...cell, row }), scan.number(ACROSS.step(cell, -1))];
    return typed !== undefined && closed !== undefined && isRoundingOf(typed, closed);
  };
  const rows = [...(membersAt(scan, first)?.values() ?? [])].flatMap(({ cell, weight }) =>
    weight === 1 && cell.sheet === first.sheet && cell.column === first.column ? cell.row : [],
  );
  const row = rows.find((each) => later.every(opensWith(each)));
  if (row === undefined) return undefined;
  const [start, end] = [
    { ...first, row, column: first.column + 1 },
    { ...first, row, column: block.right },
  ];
  const figures = new Set(cellsOf([{ ...block, top: row, bottom: row }]).map((cell) => scan.number(cell)));
  if (figures.size < 2 || isActual(scan, end)) return undefined;
  const message = `These are typed copies of the balances before, as in ${formatPosition(first)}, so the schedule does not roll forward.`;
  return {
    severity: "warning",
    areas: [between(start, end)],
    message,
    fix: filledFrom(`=${formatPosition(first)}`, start),
  };
}

/** A line of a calculation that gives up its formulas part of the way along, where the lines around it keep theirs. */
function typedOnward(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  // In a report, older periods are typed by right.
  if (assumptionsOf(scan).length === 0) return undefined;
  const last = { ...first, column: block.right };
  const next = ACROSS.step(last, 1);
  if (heightOf(block) > 1 || formula.isConstant || !scan.typedNumber(next) || isPercentage(scan, next)) return;
  const typed = takeWhile(
    range(1, LONGEST_ROW).map((by) => ACROSS.step(last, by)),
    (cell) => scan.typedNumber(cell) !== undefined,
  );
  const end = typed.at(-1) ?? next;
  const isItem = scan.graph
    .readers(between(next, end))
    .some(
      ({ block: total }) => total.left <= last.column && total.right >= end.column && membersAt(scan, cornerOf(total)),
    );
  const isAlong = scan.number(ACROSS.step(end, 1)) === undefined && scan.number(ACROSS.step(last, -1)) !== undefined;
  if (typed.length < 2 || !isItem || !isAlong || isHeading(scan, next) || isActual(scan, last)) return;
  if (isSeam(scan, last, next, ACROSS) || scan.areasReadBy(last).some(({ sheet }) => isDataSheet(scan, sheet))) return;
  const message = `This row has formulas up to ${formatPosition(last)} and is typed from there on, while the rows around it go on calculating.`;
  return { severity: "warning", areas: [between(next, end)], message };
}

/** The results that are typed anywhere in a workbook, with no formula in their line to show it. */
export function* typedWorkings(scan: Scan, { isReported }: Context): Generator<Fault> {
  yield* scan.fills.flatMap((fill) => typedOpenings(scan, fill) ?? typedOnward(scan, fill) ?? []);
  if (scan.fills.length > 0) yield* retypedResults(scan, isReported);
}
