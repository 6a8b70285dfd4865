import { sumBy, windowed } from "es-toolkit";
import { MINUS, reads } from "../../../analysis/lexicon/figure-words.ts";
import { evaluate, feedsBack } from "../../../analysis/structure/evaluate.ts";
import { isDate } from "../../../analysis/structure/headings.ts";
import { DIRECTIONS, type Direction, isInLine, lengthOf, moveTo } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, membersAt } from "../../../analysis/structure/sums.ts";
import { addendsOf, areaAt, isCall, isOneCell, numberIn, type Term } from "../../../analysis/structure/term.ts";
import { areaOf, type CellAddress, cornerOf, formatPosition } from "../../../formula/address.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { wordsOf } from "../../claims/claims.ts";
import { gives, Wording } from "../../request/request.ts";
import { defineRule, quote, warnings } from "../../rule.ts";
import { sampleOf } from "../matching/keys.ts";
import { readersOf } from "../neighbours.ts";
import { directionOf } from "../request/unlike-request.ts";
import { isTimeline, periodOrder } from "../schedule/periods.ts";
import { invertedRate } from "./currencies.ts";

const NAME_WORDS = 3;

/** A day from 2020 to 2034, as a cell with no format shows it. */
const isSerial = (number: number): boolean => Number.isInteger(number) && number > 43_830 && number < 49_310;

function cellIn(term: Term | undefined, home: CellAddress): CellAddress | undefined {
  const inner = isCall(term, "ABS") ? term.operands[0] : term;
  return inner?.kind === "reference" && isOneCell(inner) ? cornerOf(areaAt(inner, home)) : undefined;
}

/** The two terms of `a-b`. */
function sidesOf(term: Term | undefined): [plus: Term, minus: Term] | undefined {
  const addends = term ? addendsOf(term) : [];
  const [plus, minus] = [1, -1].map((sign) => addends.find((addend) => addend.sign === sign)?.term);
  return addends.length === 2 && plus && minus ? [plus, minus] : undefined;
}

/** `(a-b)/c`, `a/b-1` and `1-b/a`, as the cell added, the cell taken off and the base. */
function relativeChange(term: Term, home: CellAddress): (CellAddress | undefined)[] {
  const [plus, minus] = sidesOf(isCall(term, "/") ? term.operands[0] : term) ?? [];
  if (isCall(term, "/")) return [plus, minus, term.operands[1]].map((each) => cellIn(each, home));
  const ratio = [plus, minus].find((each) => isCall(each, "/"));
  const [over, under] = ratio?.kind === "call" ? ratio.operands.map((each) => cellIn(each, home)) : [];
  return numberIn(minus) === 1 ? [over, under, under] : numberIn(plus) === 1 ? [under, over, under] : [];
}

function backwardGrowth(scan: Scan, fill: Fill): string | undefined {
  for (const part of fill.formula.parts) {
    const [plus, minus, base] = relativeChange(part, fill.first);
    const direction = plus && minus && DIRECTIONS.find((way) => isInLine(areaOf(plus), minus, way));
    const order = direction ? periodOrder(scan, plus, minus, direction) : 0;
    if (!plus || !minus || !base || order === 0) continue;
    const [earlier, later] = order > 0 ? [minus, plus] : [plus, minus];
    if (keyOf(base) === keyOf(later))
      return `This measures a change against the later figure, ${formatPosition(later)}, and not the earlier.`;
    // A fall is often shown as a positive figure. A rise is not shown as a negative one.
    const rises = sumBy(sampleOf(fill), (cell) => -Math.sign(evaluate(scan, part, cell)) || 0) > 0;
    if (order < 0 && keyOf(base) === keyOf(earlier) && rises)
      return "This takes the later figure from the earlier, so a rise shows as a fall.";
  }
  return undefined;
}

function backwardDifference({ scan, request }: ChangeSet, fill: Fill): string | undefined {
  const { first, formula } = fill;
  const [plus, minus] = sidesOf(formula.term)?.map((term) => cellIn(term, first)) ?? [];
  const direction = plus && minus && DIRECTIONS.find((way) => isInLine(areaOf(plus), minus, way));
  if (!plus || !minus || !direction) return undefined;
  const cells = sampleOf(fill);
  const isPair = formula.references.every((reference) => direction.cross.axis(reference)[0].relative);
  if (
    cells.length > 1 &&
    isPair &&
    [plus, minus].every((cell) => isDate(scan.cell(cell)) || isSerial(scan.number(cell) ?? 0)) &&
    cells.every((cell) => (scan.number(cell) ?? 0) < 0)
  )
    return "This takes the later date from the earlier, so every span is negative.";
  const [added = "", taken = ""] = [plus, minus].map((cell) => direction.cross.label(scan, cell));
  const texts = [scan.rowLabel(first), scan.columnLabel(first), request?.asked.words ?? ""];
  const spelled = texts.flatMap((text) => windowed(text.split(MINUS).map(wordsOf), 2));
  const isSaid = (left: string, right: string) =>
    spelled.some(
      ([a = [], b = []]) =>
        new Wording(a.slice(-NAME_WORDS).join(" ")).names(left) &&
        new Wording(b.slice(0, NAME_WORDS).join(" ")).names(right),
    );
  return isSaid(taken, added) && !isSaid(added, taken)
    ? `This is ${quote(added)} less ${quote(taken)}, and is described the other way round.`
    : undefined;
}

/** A difference of totals is the total of the differences, and here it is that with the other sign. */
function againstItems(scan: Scan, { block, first, formula }: Fill, direction: Direction): string | undefined {
  const [total] = sidesOf(formula.term)?.map((term) => cellIn(term, first)) ?? [];
  const members = total && lengthOf(block, direction) === 1 ? [...(membersAt(scan, total)?.values() ?? [])] : [];
  const items = members.map(({ cell }) => moveTo(first, direction, direction.index(cell)));
  const isList = members.every(({ cell, weight }) => total && weight === 1 && isInLine(areaOf(cell), total, direction));
  const sum = sumBy(items, (item) => scan.number(item) ?? 0);
  return items.length > 1 && isList && Math.abs(sum) > 0.005 && closeValue(-sum, scan.number(first) ?? 0)
    ? "This difference is taken the other way round from those of the items that it sums up."
    : undefined;
}

/** A rate that the request calls a cut is added on, or one that it calls a rise is taken off. */
function againstRequest({ scan, request }: ChangeSet, { first, formula }: Fill): string | undefined {
  const factors = formula.calls.filter((call) => isCall(call, "*")).flatMap(({ operands }) => operands);
  for (const [one, rate, more] of factors.map(addendsOf)) {
    const cell = cellIn(rate?.term, first);
    const value = cell ? (scan.number(cell) ?? 0) : (numberIn(rate?.term) ?? 0);
    if (numberIn(one?.term) !== 1 || !rate || more || value <= 0) continue;
    const claims = request?.claims.filter(({ figure }) => gives(figure, value)) ?? [];
    const label = cell ? `${scan.rowLabel(cell)} ${scan.columnLabel(cell)}` : "";
    const words = [...claims.map(({ lead, trail }) => `${lead} ${trail}`), label].join(" ");
    // A discount rate is also compounded, to carry a value forward.
    const isCompounded =
      cell &&
      readersOf(scan, areaOf(cell)).some((reader) =>
        scan.formula(reader)?.calls.some((call) => isCall(call, "^", "NPV", "XNPV", "PV")),
      );
    const isCarried =
      rate.sign > 0 &&
      DIRECTIONS.some(
        (way) =>
          feedsBack(scan, scan.areasReadBy(first), way.step(first, -1), formula.references.length) &&
          isTimeline(scan, first, way),
      );
    const isIndex = rate.sign > 0 && formula.calls.some((call) => isCall(call, "IF"));
    if (directionOf(words) === -rate.sign && !isCompounded && !isCarried && !isIndex && !reads("denial", words))
      return `This ${rate.sign > 0 ? "adds on" : "takes off"} a rate that is described as ${rate.sign > 0 ? "a reduction" : "an increase"}.`;
  }
  return undefined;
}

/**
 * A difference or a rate that is applied in the wrong direction.
 *
 *                2025   2026
 *     Sales      80     100    =(B2-C2)/B2    found, as is (C2-B2)/C2. Where sales fall it is left, as a decline.
 *     USD per EUR  1.08        =B5*B3         found, if B5 is in USD
 */
export const wrongWay = defineRule({
  name: "wrong-way",
  needs: "change",
  find: (scan, { change }) =>
    warnings(
      change.fills,
      (fill) =>
        backwardGrowth(scan, fill) ??
        backwardDifference(change, fill) ??
        DIRECTIONS.map((way) => againstItems(scan, fill, way)).find(Boolean) ??
        invertedRate(scan, fill) ??
        againstRequest(change, fill),
    ),
  audit: (scan) => warnings(scan.fills, (fill) => backwardGrowth(scan, fill) ?? invertedRate(scan, fill)),
});
