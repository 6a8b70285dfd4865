import { unitsIn } from "../../../analysis/lexicon/figure-words.ts";
import { countedIn, pricedIn, type Unit } from "../../../analysis/lexicon/unit-words.ts";
import { isPercentage } from "../../../analysis/structure/lines.ts";
import { cached, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, membersAt } from "../../../analysis/structure/sums.ts";
import { areaAt, isCall, numberIn } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf } from "../../../formula/address.ts";
import { cellsIn } from "../../../workbook/cells.ts";
import type { Sheet } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { throughLinks } from "../../evidence/identities.ts";
import { entriesOf } from "../../request/entries.ts";
import { defineRule, figure, named, warnings } from "../../rule.ts";
import { readersOf } from "../neighbours.ts";
import { otherPeriod } from "./periods.ts";

/** What turns one unit into another. */
const FACTORS = [4, 4.33, 4.35, 12, 13, 52, 60, 100, 1e3, 1e6].flatMap((factor) => [factor, 1 / factor]);
const TITLES = { top: 0, left: 0, bottom: 4, right: 20 };
/** A sheet that names no unit is in another than its peer's only if its figures are this much larger. */
const LARGER = 10;

/** The formula, or one that reads it, has a factor between units. */
function converts(scan: Scan, { block, first }: Fill): boolean {
  const readers = readersOf(scan, block);
  const later = readers.flatMap((cell) => readersOf(scan, areaOf(cell)));
  return [first, ...readers, ...later].some(
    (cell) =>
      scan.formula(cell)?.parts.some((part) => FACTORS.includes(numberIn(part) ?? 0) || isCall(part, "%", "CONVERT")) ||
      scan.formula(cell)?.calls.some((call) => isCall(call, "/") && cell === first),
  );
}

function otherMeasure(scan: Scan, { first, formula }: Fill): string | undefined {
  if (!formula.calls.some((call) => isCall(call, "*", "SUMPRODUCT"))) return undefined;
  const cells = scan.areasReadBy(first).map(cornerOf);
  const find = (unitIn: (label: string) => Unit | undefined) =>
    cells.flatMap((cell) => {
      const unit =
        unitIn(scan.columnLabel(cell)) ??
        (scan.columnLabel(cell) === "" || cell.row !== first.row ? unitIn(scan.rowLabel(cell)) : undefined);
      return unit ? { cell, unit } : [];
    });
  const [[price, otherPrice], quantities] = [find(pricedIn), find(countedIn)];
  const [quantity, another] = quantities.filter(({ unit }) => unit.kind === price?.unit.kind);
  const hasFactor = cells.some((cell) => [1e3, 1e-3].includes(scan.number(cell) ?? 0) && cell !== quantity?.cell);
  return price && !otherPrice && quantity && !another && quantity.unit !== price.unit && !hasFactor
    ? `${named(scan, quantity.cell)} is in ${quantity.unit.name}s, and ${named(scan, price.cell)} is by the ${price.unit.name}.`
    : undefined;
}

const scalesOf = cached((sheet: Sheet) => [
  ...new Set(
    [...cellsIn(sheet, TITLES)].flatMap(({ cell }) => (typeof cell.value === "string" ? unitsIn(cell.value) : [])),
  ),
]);

/** A total of figures from two sheets, one of which says that it is in thousands or millions. */
function otherScale(scan: Scan, { first }: Fill): string | undefined {
  const members = membersAt(scan, first);
  const scaleOf = (cell: CellAddress) => {
    const sheet = scan.sheet(cell.sheet);
    const [scale = 1, other] = sheet ? scalesOf(sheet) : [];
    return other ? [] : { cell, scale, size: Math.abs(scan.number(cell) ?? 0) };
  };
  const sources = [...(members ? throughLinks(scan, members).values() : [])].flatMap(({ cell }) => scaleOf(cell));
  const scaled = sources.find(({ scale, size }) => scale > 1 && size > 0);
  const other = sources.find(
    ({ scale, size, cell }) =>
      scaled &&
      scale !== scaled.scale &&
      (scale > 1 || (size > LARGER * scaled.size && scan.rowLabel(cell) === scan.rowLabel(scaled.cell))),
  );
  return (
    other &&
    scaled &&
    `This adds ${named(scan, scaled.cell)}, in units of ${figure(scaled.scale)}, to ${named(scan, other.cell)}, which is not.`
  );
}

/** The user's 5% was typed as 5, and this multiplies by it. */
function wholePercent(change: ChangeSet, { first, formula }: Fill): string | undefined {
  const { scan } = change;
  const read = scan.areasReadBy(first).map(cornerOf);
  const entry = entriesOf(change).find(
    ({ cell, value, holds }) =>
      holds.length > 0 &&
      holds.every(({ figure: { kind, readings } }) => kind === "percent" && readings[0].digits === value) &&
      read.some((each) => keyOf(each) === keyOf(cell)),
  );
  return entry && formula.calls.every((call) => isCall(call, "*", "ROUND")) && formula.calls.length > 0
    ? `${change.name(entry.cell)} holds ${figure(entry.value)} for ${entry.holds[0]?.figure.text}, and this applies it as ${figure(100 * entry.value)}%.`
    : undefined;
}

/** A cell that holds a percentage as a fraction, divided by 100 as if it held 5 for 5%. */
function percentTwice(scan: Scan, { first, formula }: Fill): string | undefined {
  for (const {
    name,
    operands: [top, bottom],
  } of formula.calls) {
    if (name !== "/" || !bottom || numberIn(bottom) !== 100) continue;
    const factor = isCall(top, "*") ? top.operands.at(-1) : top;
    const cell = factor?.kind === "reference" ? cornerOf(areaAt(factor, first)) : undefined;
    const rate = cell && isPercentage(scan, cell) ? scan.typedNumber(cell) : undefined;
    if (cell && rate && Math.abs(rate) < 1)
      return `${named(scan, cell)} is already a percentage, and this divides it by 100 again.`;
  }
  return undefined;
}

/**
 * Figures in different units that a new formula puts together with no factor between them.
 *
 *     Weight (g)   Price per kg
 *     500          0.90           =A2*B2    found, as is a yearly salary in each month of a timeline
 */
export const mixedUnits = defineRule({
  name: "mixed-units",
  needs: "change",
  find: (scan, { change }) =>
    warnings(change.fills, (fill) => {
      const problem =
        otherPeriod(scan, fill) ?? otherMeasure(scan, fill) ?? otherScale(scan, fill) ?? wholePercent(change, fill);
      return problem && !converts(scan, fill) ? problem : percentTwice(scan, fill);
    }),
});
