import { compact } from "es-toolkit";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  DOWN,
  isAmount,
  lengthOf,
  moveTo,
} from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { saysTotal } from "../../../analysis/structure/sums.ts";
import {
  areaAt,
  isCall,
  isOneCell,
  type Reference,
  referencesIn,
  type Term,
} from "../../../analysis/structure/term.ts";
import { type Area, type CellAddress, cornerOf, formatRect } from "../../../formula/address.ts";
import { heightOf, overlaps, widthOf } from "../../../formula/rect.ts";
import { isFilled } from "../../../workbook/cells.ts";
import { defineRule, place, warnings } from "../../rule.ts";
import { keyAt, lookupsIn, selectionOf } from "./keys.ts";

const isRange = (term: Term | undefined): term is Reference => term?.kind === "reference" && !isOneCell(term);

/** Ranges that a formula reads entry by entry, side by side. */
function pairedRanges(scan: Scan, fill: Fill): Area[][] {
  const areasOf = (terms: readonly (Term | undefined)[]) =>
    terms.filter(isRange).map((term) => areaAt(term, fill.first));
  const selected = fill.formula.calls.map((call) => {
    const selection = selectionOf(call);
    if (selection) return areasOf([...selection.criteria.map(([range]) => range), selection.amounts]);
    return isCall(call, "SUMPRODUCT", "XNPV", "XIRR") ? areasOf(referencesIn(call)) : [];
  });
  return [...selected, ...lookupsIn(scan, fill).map(({ keys, results }) => compact([keys, results]))];
}

function offset([one, ...others]: readonly Area[]): string | undefined {
  const direction = one && heightOf(one) > 1 ? DOWN : ACROSS;
  const other = others.find((each) => {
    if (!one || each.sheet !== one.sheet || overlaps(one, each) || lengthOf(each, direction) === 1) return false;
    const gap = Math.abs(direction.ends(one)[0] - direction.ends(each)[0]);
    return gap > 0 && gap <= 2 && gap < lengthOf(one, direction) - 1;
  });
  return (
    one &&
    other &&
    `${formatRect(one)} and ${formatRect(other)} do not start level, so each entry is paired with another's figure.`
  );
}

/** A list that every cell of the fill should read whole, and that moves with the fill instead. */
function sliding(scan: Scan, fill: Fill): string | undefined {
  const { block, first, formula } = fill;
  const lists = formula.calls.flatMap((call) => {
    if (isCall(call, "RANK", "RANK.EQ", "VLOOKUP", "HLOOKUP", "MATCH", "XLOOKUP")) return call.operands.slice(1, 3);
    const [share, whole] = isCall(call, "/") ? call.operands : [];
    const isShare = share && whole?.kind === "sum" && !referencesIn(share).some(isRange);
    return isShare ? referencesIn(whole) : (selectionOf(call)?.criteria.map(([range]) => range) ?? []);
  });
  for (const list of lists.filter(isRange)) {
    const area = areaAt(list, first);
    const slides = (way: Direction) => {
      if (lengthOf(block, way) < 2 || lengthOf(area, way) < 2 || !way.axis(list)[0].relative) return false;
      // A window has more of its list to move on to. This one starts with all of it.
      const last = moveTo(cornerOf(area), way, way.ends(area)[1]);
      const next = way.step(last, 1);
      const isSideways = way === ACROSS && heightOf(area) > 1;
      return isSideways || !isFilled(scan.cell(next)) || scan.formula(next) !== scan.formula(last);
    };
    if (DIRECTIONS.some(slides))
      return `${place(area, first)} has no $, so the fill slides off the start of that list.`;
  }
  return undefined;
}

/** Criteria pick the rows that count, so their range has no reason to leave records of its list out. */
function cutShort(scan: Scan, { block, first, formula }: Fill): string | undefined {
  for (const { amounts, criteria } of formula.calls.flatMap((call) => selectionOf(call) ?? [])) {
    const ranges = [amounts, ...criteria.map(([range]) => range)].filter(isRange);
    const areas = areasAt(ranges, first);
    if (areas.length < 2 || areas.some((area) => widthOf(area) > 1)) continue;
    if (heightOf(block) > 1 && ranges.some(({ rows }) => rows.some((end) => end.relative))) continue;
    for (const side of [1, -1]) {
      const ends = areas.map((area) => ({ ...cornerOf(area), row: side > 0 ? area.bottom : area.top }));
      const goesOn = (end: CellAddress) => {
        const next = DOWN.step(end, side);
        const isAlike = keyAt(scan, next) !== undefined && typeof keyAt(scan, next) === typeof keyAt(scan, end);
        return isAlike && scan.formula(next) === scan.formula(end) && !saysTotal(scan.rowLabel(next));
      };
      const [end] = ends;
      if (end && ends.some((cell) => isAmount(scan, DOWN.step(cell, side))) && ends.every(goesOn))
        return `This leaves out the record in row ${end.row + side + 1}, which is part of the list that it picks from.`;
    }
  }
  return undefined;
}

const outOfStep = (scan: Scan, fill: Fill) => pairedRanges(scan, fill).map(offset).find(Boolean) ?? sliding(scan, fill);

/**
 * Ranges that are out of step with one another, or with their list.
 *
 *     Atlas   =SUMIF(A2:A7,D1,B3:B8)      found
 *     Share   =B2/SUM(B2:B7)              found, if it is filled down
 *     Trend   =AVERAGE(B2:B4)             left: a window is meant to move
 */
export const misalignedRange = defineRule({
  name: "misaligned-range",
  needs: "change",
  find: (scan, { change }) => warnings(change.fills, (fill) => outOfStep(scan, fill) ?? cutShort(scan, fill)),
  audit: (scan) => warnings(scan.fills, (fill) => outOfStep(scan, fill)),
});
