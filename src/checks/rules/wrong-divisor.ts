import { sumBy } from "es-toolkit";
import { digitsOf, isRoundingOf } from "../../analysis/structure/evaluate.ts";
import { DIRECTIONS, type Direction, isInLine, lengthOf, moveTo } from "../../analysis/structure/lines.ts";
import { cellsOf, type Fill, type Scan } from "../../analysis/structure/scan.ts";
import { keyOf, membersAt, membersOf } from "../../analysis/structure/sums.ts";
import { areaAt, areaOver, isCall, isOneCell, numberIn, type Term } from "../../analysis/structure/term.ts";
import { type Area, areaOf, areasOverlap, type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { isFilled } from "../../workbook/cells.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { Wording } from "../request/request.ts";
import { defineRule, figure, warnings } from "../rule.ts";
import { MOST_FORMULAS } from "./matching/keys.ts";
import { isTimeline, periodOrder } from "./schedule/periods.ts";

/** What turns one period's amount into another's, whatever the number of items. */
const CALENDAR = [2, 3, 4, 7, 12, 13, 24, 26, 28, 30, 31, 52, 60];
/** A divisor within this factor of a count or a total was meant to be it. */
const NEAR = 1.5;

const isNear = (a: number, b: number): boolean => a < NEAR * b && b < NEAR * a;

function cellIn(term: Term | undefined, home: CellAddress): CellAddress | undefined {
  return term?.kind === "reference" && isOneCell(term) ? cornerOf(areaAt(term, home)) : undefined;
}

/** A total of a list, and the typed or counted number that it is divided by. */
function meanAt(scan: Scan, cell: CellAddress) {
  const quotient = scan.formula(cell)?.calls.find((call) => isCall(call, "/"));
  const [total, divisor] = quotient?.operands ?? [];
  const [source, typed] = [cellIn(total, cell), cellIn(divisor, cell)];
  const members = [...((source ? membersAt(scan, source) : total && membersOf(total, cell))?.values() ?? [])];
  const items = members.map((member) => member.cell).filter((item) => scan.number(item) !== undefined);
  const [counted] = isCall(divisor, "COUNT", "COUNTA") && divisor.operands.length === 1 ? divisor.operands : [];
  const isCounted = (at: CellAddress) =>
    isCall(divisor, "COUNT") ? scan.number(at) !== undefined : isFilled(scan.cell(at));
  const by =
    counted?.kind === "reference"
      ? scan.addressesIn(areaAt(counted, cell)).filter(isCounted).length
      : (numberIn(divisor) ?? (typed && scan.typedNumber(typed)));
  const isList = items.length > 2 && members.every(({ weight }) => weight === 1);
  return isList && by && Number.isInteger(by) ? { items, by, isInput: typed !== undefined } : undefined;
}

function wrongCount(change: ChangeSet, { first }: Fill): string | undefined {
  const { scan, request } = change;
  const mean = meanAt(scan, first);
  const [count, head] = [mean?.items.length ?? 0, mean?.items[0]];
  if (!mean || !head || mean.by === count || mean.items.filter((item) => scan.number(item)).length === mean.by) return;
  const message = `This divides a total of ${count} figures by ${mean.by}`;
  const origin = change.origin(first);
  const was = origin && meanAt(change.earlierScan, origin);
  const isOverTime = DIRECTIONS.some(
    (way) => mean.items.every((item) => isInLine(areaOf(item), head, way)) && isTimeline(scan, head, way),
  );
  if (was?.by === mean.by) {
    const isChance = CALENDAR.includes(mean.by) && mean.by > 7 && !isOverTime;
    return was.items.length === was.by && !isChance ? `${message}, which is how many there were before.` : undefined;
  }
  const isConversion = CALENDAR.includes(mean.by) && (!isOverTime || count % mean.by === 0 || mean.by % count === 0);
  const isMeant = isConversion || request?.gives(mean.by) || (mean.isInput && !isOverTime) || mean.by % 100 === 0;
  return change.written.has(first) && isNear(mean.by, count) && !isMeant ? `${message}.` : undefined;
}

/** Each item of a list over one fixed figure makes shares, and shares add up to the whole. */
function wrongWhole(change: ChangeSet, { block, first, formula }: Fill, direction: Direction): string | undefined {
  const { scan, request } = change;
  const [part, whole] = formula.calls.find((call) => isCall(call, "/"))?.operands ?? [];
  const length = lengthOf(block, direction);
  if (part?.kind !== "reference" || !isOneCell(part) || length < 3 || length > MOST_FORMULAS) return undefined;
  const source = whole?.kind === "reference" && !direction.axis(whole)[0].relative ? cellIn(whole, first) : undefined;
  const by = source ? scan.number(source) : numberIn(whole);
  if (!by || !direction.axis(part)[0].relative) return undefined;
  const line = areaOver(part, {
    ...block,
    ...(direction.line === "row" ? { bottom: block.top } : { right: block.left }),
  });
  const items = cellsOf([line]).filter((item) => !isInLineTotal(scan, item, line));
  const total = sumBy(items, (item) => scan.number(item) ?? 0);
  const earlier = sumBy(items, (item) => Number(change.earlierCell(item)?.value) || 0);
  const shares = `so these shares add up to ${figure((100 * total) / by)}%`;
  if (!source || scan.typedNumber(source) !== undefined) {
    if (source && closeValue(earlier, by) && !closeValue(total, by) && !change.written.has(source))
      return `${formatPosition(source)} is typed, and holds the total as it was, ${shares}.`;
    if (source || digitsOf(by) < 2 || CALENDAR.includes(by) || by === 365 || by === 360) return undefined;
    if (isRoundingOf(by, total))
      return change.written.overlaps(block) ? `The total, ${figure(by)}, is typed into these shares.` : undefined;
    const isOld =
      closeValue(earlier, by) || (change.written.overlaps(block) && isNear(by, total) && !request?.gives(by));
    return isOld ? `${figure(by)} is typed in as the total, which is ${figure(total)}, ${shares}.` : undefined;
  }
  // Another period's total stands level with the list's own.
  const [item] = items;
  const own = item && moveTo(item, direction, direction.index(source));
  const isOtherTotal =
    own &&
    keyOf(own) !== keyOf(source) &&
    membersAt(scan, own)?.has(keyOf(item)) &&
    membersAt(scan, source)?.has(keyOf(moveTo(source, direction, direction.index(item))));
  const isAlike =
    own && direction.label(scan, own).replace(/\d+/g, "") === direction.label(scan, source).replace(/\d+/g, "");
  const isNamed = new Wording(`${direction.label(scan, first)} ${request?.asked.words}`).names(
    direction.label(scan, source),
  );
  const isPeriods = own && periodOrder(scan, own, source, direction.cross) !== 0;
  return isOtherTotal &&
    change.written.overlaps(block) &&
    (isAlike || isPeriods || (Math.abs(total / by - 1) < 0.25 && !isNamed))
    ? `This divides by ${change.name(source)} and not by its own list's total in ${formatPosition(own)}, ${shares}.`
    : undefined;
}

const isInLineTotal = (scan: Scan, item: CellAddress, line: Area): boolean =>
  membersAt(scan, item) !== undefined && scan.areasReadBy(item).every((area) => areasOverlap(area, line));

/**
 * An average or a share whose divisor is not the count or the total of its list.
 *
 *     Total     =SUM(B1:B7)
 *     Average   =B8/6       found. By 12 it is left, unless the seven are months.
 *     Share     =B1/4150    found, if the list comes to about that
 */
export const wrongDivisor = defineRule({
  name: "wrong-divisor",
  needs: "change",
  find: (scan, { change }) =>
    warnings(
      scan.fills.filter(
        ({ block, formula }) => formula.calls.some((call) => isCall(call, "/")) && change.affected.overlaps(block),
      ),
      (fill) => wrongCount(change, fill) ?? DIRECTIONS.map((way) => wrongWhole(change, fill, way)).find(Boolean),
    ),
});
