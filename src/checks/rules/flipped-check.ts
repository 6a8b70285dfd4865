import { compact, isEqual, sumBy, zip } from "es-toolkit";
import { says } from "../../analysis/lexicon/lexicon.ts";
import { conditionTest, isDifference } from "../../analysis/structure/checks.ts";
import { digitsOf, evaluate, feedsBack } from "../../analysis/structure/evaluate.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { cellsOf, type Fill } from "../../analysis/structure/scan.ts";
import { isTotal, membersAt } from "../../analysis/structure/sums.ts";
import { isCall, type Term } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf } from "../../formula/address.ts";
import { heightOf, sizeOf } from "../../formula/rect.ts";
import { closeValue, isError, sameValue, type Value } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { defineRule, type Fault, figure, quote } from "../rule.ts";

const COMPARISONS = ["=", "<>", "<", "<=", ">", ">="];
const LARGEST_FILL = 2000;
/** Two lone totals with fewer digits than this may agree by chance. */
const TELLING_DIGITS = 2;

const isNothing = (value: Value | undefined): boolean => typeof value === "number" && Math.abs(value) < 0.005;

/** The comparison that decides between two fixed outcomes. */
function comparisonIn(term: Term): Term | undefined {
  if (isCall(term, "AND", "OR", ...COMPARISONS)) return term;
  const [condition, ...outcomes] = isCall(term, "IF") ? term.operands : [];
  return condition && outcomes.every(({ kind }) => kind === "literal") ? comparisonIn(condition) : undefined;
}

function flipped(change: ChangeSet, { block, formula: { term } }: Fill): Fault | undefined {
  const { scan, copy } = change;
  const comparison = comparisonIn(term);
  const isGap = isDifference(term) && scan.graph.readers(block).length === 0;
  if (!comparison && !isGap) return undefined;
  const cells = cellsOf([block]).filter((cell) => change.earlierCell(cell)?.formula && !change.written.has(cell));
  const was = (cell: CellAddress) => change.earlierCell(cell)?.value ?? null;
  const now = (cell: CellAddress) => scan.cell(cell)?.value ?? null;
  const moved = cells.filter((cell) => !closeValue(was(cell), now(cell)) && !isError(now(cell)) && !isError(was(cell)));
  const [cell] = moved;
  if (!cell || copy.checkAt(cell)?.passing || says("pass", String(now(cell)))) return undefined;
  const areas = coalesceCells(moved);
  const [before, after] = [was(cell), now(cell)].map((value) => quote(shownIn(scan.snapshot, cell, value)));
  const message = `${change.name(cell)} compares figures, and this change turned it from ${before} to ${after}.`;
  if (!comparison) {
    // In a form that was empty, nothing was equal to nothing.
    const hadFigures = scan.areasReadBy(cell).some((area) => change.earlierCell(cornerOf(area))?.value);
    const held = hadFigures && cells.every((each) => isNothing(was(each)));
    return held && !isNothing(now(cell)) ? { severity: "warning", areas, message } : undefined;
  }
  const agreement = conditionTest(comparison);
  const agrees = Boolean(evaluate(scan, comparison, cell)) === agreement?.passValue;
  if (agreement?.kind === "identity" && agrees) return undefined;
  // A flag on each record is there to change, and a row whose outcomes were mixed has no good one.
  const wasUniform = cells.every((each) => sameValue(was(each), was(cell)));
  const isCheck = copy.checkAt(cell) !== undefined || wasUniform;
  const isStatus = heightOf(block) > 2 && agreement?.kind !== "identity";
  return { severity: isCheck && !isStatus ? "warning" : "note", areas, message };
}

/** Two totals of different items that were equal in every column, and that the change has parted. */
function* partedTotals(change: ChangeSet): Generator<Fault> {
  const { scan } = change;
  const totals = scan.fills.filter(({ block, formula }) => isTotal(formula.term) && heightOf(block) === 1);
  const lines = totals.flatMap(({ block }) => {
    const cells = cellsOf([block]).filter((cell) => change.earlierCell(cell)?.formula);
    // Debits and credits stand side by side.
    return cells.length === 2 ? [cells, ...cells.map((cell) => [cell])] : [cells];
  });
  const earlier = (cells: CellAddress[]) => cells.map((cell) => Number(change.earlierCell(cell)?.value));
  const items = (cell: CellAddress) =>
    [...(membersAt(scan, cell)?.values() ?? [])].flatMap((member) => change.earlierCell(member.cell)?.value || []);
  const telling = lines.filter((cells) => sumBy(earlier(cells).filter(Boolean), digitsOf) >= TELLING_DIGITS);
  for (const [one, other, third] of groupBy(
    telling,
    (cells) => `${earlier(cells).map((n) => n.toFixed(4))}`,
  ).values()) {
    if (!other || third) continue;
    const [a, b] =
      zip(one, other).find(([left, right]) => !closeValue(scan.number(left) ?? 0, scan.number(right) ?? 0, 1e-6)) ?? [];
    if (!a || !b || feedsBack(scan, [areaOf(a)], b) || feedsBack(scan, [areaOf(b)], a)) continue;
    // A copy of a list, such as a forecast that starts from the budget, is there to part from it.
    if (isEqual(items(a), items(b))) continue;
    const gap = figure(Math.abs((scan.number(a) ?? 0) - (scan.number(b) ?? 0)));
    const message = `${change.name(a)} and ${change.name(b)} were equal before this change, and are now ${gap} apart.`;
    yield { severity: "warning", areas: [areaOf(b)], message };
  }
}

/**
 * What held before the change and no longer does, whatever it is called.
 *
 *     Soll      =SUM(C2:C9)
 *     Haben     =SUM(D2:D9)    found if the two were equal, and a new entry parts them
 *     Stimmt?   =IF(B1<=B5,"Ja","Nein")    found if it turns. A flag on each record of a list is a note.
 */
export const flippedCheck = defineRule({
  name: "flipped-check",
  needs: "change",
  *find(scan, { change }) {
    for (const fill of scan.fills)
      if (sizeOf(fill.block) <= LARGEST_FILL && change.affected.overlaps(fill.block))
        yield* compact([flipped(change, fill)]);
    yield* partedTotals(change);
  },
});
