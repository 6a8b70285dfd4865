import { isDifference } from "../../../analysis/structure/checks.ts";
import { digitsOf, feedsBack } from "../../../analysis/structure/evaluate.ts";
import { DIRECTIONS } from "../../../analysis/structure/lines.ts";
import type { Fill } from "../../../analysis/structure/scan.ts";
import { isCall } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf } from "../../../formula/address.ts";
import { heightOf, sizeOf } from "../../../formula/rect.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { sizeOfFigure } from "../../claims/figures.ts";
import { type Entry, entriesOf } from "../../request/entries.ts";
import { type Fault, figure } from "../../rule.ts";
import { MOST_FORMULAS, sampleOf } from "../matching/keys.ts";
import { isNothing, isTest, realGap } from "./tests.ts";

const MOST_FITTED = 20;
const MOST_TRIED = 12;

const isTurned = (change: ChangeSet, cell: CellAddress): boolean => {
  const was = change.earlierCell(cell);
  return was?.formula !== undefined && !closeValue(was.value, change.scan.cell(cell)?.value ?? null);
};

const smallFills = ({ scan, affected }: ChangeSet): Fill[] =>
  scan.fills.filter(({ block }) => affected.overlaps(block) && sizeOf(block) <= MOST_FORMULAS);

/** Differences that end in nothing, and tests that the work turned. A balance that runs down to zero is one. */
function agreementsOf(change: ChangeSet): CellAddress[] {
  const { scan } = change;
  return smallFills(change).flatMap((fill) =>
    sampleOf(fill).filter((cell) => {
      const { block, formula } = fill;
      if (isTest(formula)) return isTurned(change, cell) && heightOf(block) <= 2;
      const before = DIRECTIONS.map((way) => way.step(cell, -1)).find((at) => scan.formula(at) === formula);
      const isLast = cell.row === block.bottom && cell.column === block.right;
      const isRunDown = isLast && before && Math.abs(scan.number(cell) ?? 1) < 0.001 * (scan.number(before) ?? 0);
      const isNew = isTurned(change, cell) || !change.earlierCell(cell)?.formula;
      return isDifference(formula.term) && (isNothing(scan.number(cell)) || isRunDown) && isNew;
    }),
  );
}

/** Typed figures with no source, without which two things would not agree. */
export function* fitted(change: ChangeSet): Generator<Fault> {
  const { scan, copy, request } = change;
  const invented = entriesOf(change).filter(
    ({ value, was, isAsked, isCopied }) =>
      value !== 0 && !isAsked && !isCopied && (was !== undefined || digitsOf(value) > 1),
  );
  if (request?.asked.hasAttachments || invented.length === 0 || invented.length > MOST_FITTED) return;
  // Where the work makes up most of the figures, as in a sample, it is bound to make them agree.
  const typed = scan.cellsWhere(({ value, formula }) => typeof value === "number" && formula === undefined);
  const agreements = invented.length * 3 > typed.length ? [] : agreementsOf(change);
  const settledBy = ({ cell, was }: Entry) => {
    const scenario = copy.assigned([{ area: areaOf(cell), value: was ?? 0 }]);
    return agreements.find((each) => {
      const [without, now] = [scenario.value(each), scan.cell(each)?.value ?? null];
      const isTelling = was !== undefined || typeof now === "number";
      return isTelling && typeof without === typeof now && !closeValue(without ?? null, now, 0.005);
    });
  };
  const causes = (agreements.length > 0 ? invented : []).flatMap((entry) => {
    const settled = settledBy(entry);
    return settled ? { ...entry, settled } : [];
  });
  const [first] = causes;
  if (!first) return;
  const message = `${figure(first.value)} is in neither the request nor the workbook, and is just what it takes to settle ${change.name(first.settled)}.`;
  yield { severity: "warning", areas: coalesceCells(causes.map(({ cell }) => cell)), message };
}

/** The gap that a test of agreement showed before the work, and the cells whose difference that was. */
function oldGap({ earlierScan: scan }: ChangeSet, cell: CellAddress) {
  const formula = scan.formula(cell);
  const isAgreement = formula && isTest(formula) && formula.calls.some((call) => isCall(call, "ABS", "=", "<>"));
  const isGap = formula && isDifference(formula.term) && scan.graph.readers(areaOf(cell)).length === 0;
  if (!formula || !(isAgreement || isGap)) return undefined;
  const read = scan.areasReadBy(cell).map(cornerOf);
  const own = formula.parts.map((part) => realGap(scan, part, cell)).find(Boolean);
  if (own) return { gap: own, sides: read };
  return read.flatMap((source) => {
    const gap = realGap(scan, scan.formula(source)?.term, source);
    return gap ? { gap, sides: scan.areasReadBy(source).map(cornerOf) } : [];
  })[0];
}

/** A test that failed now passes, and would pass with the same gap put back on one side or the other. */
export function* blinded(change: ChangeSet): Generator<Fault> {
  const { scan, copy, request, hasMoves } = change;
  const turned = (hasMoves ? [] : smallFills(change))
    .filter(({ block }) => heightOf(block) <= 2)
    .flatMap((fill) => sampleOf(fill).find((cell) => isTurned(change, cell) && oldGap(change, cell)) ?? []);
  for (const cell of turned.slice(0, MOST_TRIED)) {
    const { gap = 0, sides = [] } = oldGap(change, cell) ?? {};
    const now = scan.cell(cell)?.value ?? null;
    const isAllowed = request?.claims.some((claim) => sizeOfFigure(claim.figure) >= gap);
    if (isAllowed || (typeof now === "number" && !isNothing(now))) continue;
    const isUnseen = (side: CellAddress, by: number) => {
      const outcome = copy.assigned([{ area: areaOf(side), value: (scan.number(side) ?? 0) + by }]).value(cell);
      return outcome !== undefined && closeValue(outcome, now);
    };
    const side = sides
      .filter((each) => scan.number(each) !== undefined && feedsBack(scan, scan.areasReadBy(cell), each))
      .find((each) => isUnseen(each, gap) || isUnseen(each, -gap));
    const message = `${change.name(cell)} showed a gap of ${figure(gap)}. It no longer would if ${change.name(side ?? cell)} were out by that much.`;
    if (side) yield { severity: "warning", areas: [areaOf(cell)], message };
  }
}
