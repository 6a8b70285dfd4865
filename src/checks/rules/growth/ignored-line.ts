import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  DOWN,
  isAmount,
  isInLine,
  isLike,
  lengthOf,
  moveTo,
  staysInLine,
} from "../../../analysis/structure/lines.ts";
import { type Fill, type Formula, type Scan, scanOf } from "../../../analysis/structure/scan.ts";
import { saysTotal } from "../../../analysis/structure/sums.ts";
import { areaAt, isCall, isOneCell, type Reference } from "../../../analysis/structure/term.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  coalesceCells,
  cornerOf,
  formatPosition,
} from "../../../formula/address.ts";
import { heightOf, sizeOf } from "../../../formula/rect.ts";
import { isFilled } from "../../../workbook/cells.ts";
import type { ChangeSet } from "../../change-set.ts";
import { outlierFault, outliersOf } from "../../evidence/outliers.ts";
import { defineRule, type Fault, filledWith, place, warnings } from "../../rule.ts";

const isNew = (change: ChangeSet, cell: CellAddress): boolean =>
  change.written.has(cell) && !isFilled(change.earlierCell(cell));

/** Both are typed, or both have one formula, so they are entries of one list. */
const isSibling = (scan: Scan, cell: CellAddress, other: CellAddress): boolean =>
  isLike(scan, cell, other) && isAmount(scan, other) && scan.formula(cell) === scan.formula(other);

/** The range that `=B2+C2+D2` adds up. */
function chainOf({ term, references }: Formula, at: CellAddress): Area | undefined {
  if (term.kind !== "sum" || term.addends.length < 3) return undefined;
  if (!term.addends.every((each) => each.sign > 0 && each.term.kind === "reference")) return undefined;
  const [area, other] = references.every(isOneCell) ? coalesceCells(areasAt(references, at).map(cornerOf)) : [];
  return other ? undefined : area;
}

/** An old range that took in a whole list, to which the change has added an entry just beyond it. */
function outgrown(change: ChangeSet, { block, first, formula }: Fill): string | undefined {
  const { scan } = change;
  if (change.earlierCell(first)?.formula === undefined) return undefined;
  const chain = chainOf(formula, first);
  const read = chain ? [chain] : areasAt(formula.references, first);
  for (const [index, area] of read.entries()) {
    const direction = heightOf(area) > 1 ? DOWN : ACROSS;
    const slides =
      lengthOf(block, direction) > 1 &&
      formula.references[index] &&
      direction.axis(formula.references[index]).some((end) => end.relative);
    if (sizeOf(area) === 1 || slides) continue;
    const last = { sheet: area.sheet, row: area.bottom, column: area.right };
    const head = moveTo(last, direction, direction.ends(area)[0]);
    const next = direction.step(last, 1);
    const isWhole =
      !isSibling(scan, direction.step(head, -1), head) || formula.calls.some((call) => isCall(call, "NPV"));
    if (
      !isWhole ||
      !isNew(change, next) ||
      !isSibling(scan, next, last) ||
      read.some((each) => areasOverlap(each, areaOf(next)))
    )
      continue;
    const joinsLater = scan.graph
      .dependents(areaOf(first))
      .some((reader) => scan.areasReadBy(cornerOf(reader)).some((each) => areasOverlap(each, areaOf(next))));
    if (joinsLater || isAside(direction.cross.label(scan, next)) || says("memo", direction.cross.label(scan, next)))
      continue;
    return `This reads ${place(area, first)}, and leaves out the new entry in ${change.name(next)}.`;
  }
  return undefined;
}

/** Each cell of a line reads the one before it, and the cell after an inserted one still reads past it. */
function stepsOver(change: ChangeSet, { first, formula }: Fill, direction: Direction): string | undefined {
  const { scan } = change;
  const added = direction.step(first, -1);
  const origin = change.origin(first);
  if (!origin || change.origin(added) || !change.written.has(added) || scan.number(added) === undefined)
    return undefined;
  const earlier = scanOf(change.earlier.snapshot);
  const wasRun = [-1, 1].some((by) => earlier.formula(direction.step(origin, by)) === earlier.formula(origin));
  const stepsBack = (reference: Reference) =>
    isOneCell(reference) && direction.axis(reference)[0].relative && direction.axis(reference)[0].offset === -1;
  const skipped = (scan.formula(added)?.references ?? [])
    .filter(stepsBack)
    .map((reference) => cornerOf(areaAt(reference, first)))
    .find((due) => {
      const inLine = areasAt(formula.references, first).filter(
        (area) => isInLine(area, due, direction) && sizeOf(area) === 1,
      );
      const places = inLine.map((area) => direction.ends(area)[0]);
      return !places.includes(direction.index(due)) && places.some((at) => at < direction.index(due));
    });
  const readBack = earlier.formula(origin)?.references.some(stepsBack);
  return wasRun && readBack && skipped
    ? `This still reads past the inserted ${direction.cross.line}, and ignores ${formatPosition(skipped)}.`
    : undefined;
}

/** The next record has all that the formula reads, and no formula. */
function unfilled(change: ChangeSet, { block, first, formula }: Fill, direction: Direction): Fault | undefined {
  const { scan, written } = change;
  if (lengthOf(block, direction) < 2 || block.fills) return undefined;
  const last = moveTo(first, direction, direction.ends(block)[1]);
  const next = direction.step(last, 1);
  const moving = formula.references.filter((reference) =>
    direction.axis(reference).every((end) => end.relative && end.offset === 0),
  );
  const inputs = areasAt(moving, last)
    .flatMap((area) => scan.addressesIn(area))
    .filter((cell) => isFilled(scan.cell(cell)) && typeof scan.cell(cell)?.value !== "string")
    .map((cell) => direction.step(cell, 1));
  const looksAhead = formula.references.some((reference) =>
    direction.axis(reference).some((end) => end.relative && end.offset > 0),
  );
  if (isFilled(scan.cell(next)) || looksAhead || inputs.length === 0) return undefined;
  if (!inputs.every((cell) => isSibling(scan, cell, direction.step(cell, -1)))) return undefined;
  const label = direction.cross.label(scan, direction === DOWN ? next : (inputs[0] ?? next));
  if (!(written.has(last) || inputs.some((cell) => isNew(change, cell))) || saysTotal(label) || isAside(label))
    return undefined;
  const message = `${change.name(next)} is empty, though it has the figures that the formula before it in its ${direction.line} works on.`;
  return { severity: "warning", areas: [areaOf(next)], message, fix: filledWith(formula.pattern) };
}

/** A run of old formulas, carried on or broken by a new one that differs by one slip. */
function slips(change: ChangeSet): Fault[] {
  const { scan, written } = change;
  return outliersOf(scan).flatMap((outlier) => {
    const { area, model, difference, direction } = outlier;
    // A column with runs of both forms, as variances of income and of costs are, has no one formula to carry on.
    const isOtherForm = ({ block, formula }: Fill) =>
      formula === scan.formula(cornerOf(area)) &&
      block.sheet === area.sheet &&
      block.left === area.left &&
      block.top < block.bottom &&
      block.bottom < area.top;
    const isRecord =
      direction === DOWN &&
      direction.index(model) < area.top &&
      !(difference.kind === "sign" && scan.fills.some(isOtherForm)) &&
      staysInLine({ formula: outlier.expected, near: model }, ACROSS);
    const isSlip = ["sign", "period", "shifted", "operator", "constant"].includes(difference.kind);
    const follows = direction.index(model) < direction.ends(area)[0];
    const isTelling = isSlip && written.overlaps(area) && ((follows && !written.has(model)) || isRecord);
    return isTelling ? outlierFault(outlier, "This does not carry on the formula before it.") : [];
  });
}

/**
 * A new row or period that the formulas around it do not take in.
 *
 *              2030        2031 (inserted)   2032
 *     Sales    =B2*1.1     =C2*1.1           =C2*1.1    2032 is found, as it still grows from 2030
 *     Total    =SUM(B2:C2)                              found too. A subtotal put between them is left.
 */
export const ignoredLine = defineRule({
  name: "ignored-line",
  needs: "change",
  *find(scan, { change }) {
    if (change.written.areas.length === 0) return;
    yield* warnings(
      scan.fills,
      (fill) =>
        outgrown(change, fill) ??
        (change.hasMoves ? (stepsOver(change, fill, ACROSS) ?? stepsOver(change, fill, DOWN)) : undefined),
    );
    for (const fill of scan.fills) yield* DIRECTIONS.flatMap((direction) => unfilled(change, fill, direction) ?? []);
    yield* slips(change);
  },
});
