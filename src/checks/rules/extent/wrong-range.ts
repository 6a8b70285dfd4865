import { difference } from "es-toolkit";
import { feedsBack, numbersIn } from "../../../analysis/structure/evaluate.ts";
import { isAmount, isInLine, lengthOf, moveTo } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { addendsOf, areaAt, isCall, isOneCell } from "../../../analysis/structure/term.ts";
import { areaOf, areasOverlap, cornerOf, formatPosition, formatRect } from "../../../formula/address.ts";
import { covers } from "../../../formula/rect.ts";
import type { ChangeSet } from "../../change-set.ts";
import { spell } from "../../evidence/difference.ts";
import { namesIn, Wording } from "../../request/request.ts";
import { defineRule, place, quote, warnings } from "../../rule.ts";
import { type Extent, extentOf, isChosen, wholeOf } from "./lists.ts";

const STATISTICS = ["MAX", "MIN", "LARGE", "SMALL", "AVERAGE", "MEDIAN", "STDEV", "STDEV.S", "STDEV.P", "COUNT"];
const NEARBY = [1, -1, 2, -2, 3, -3, 4, -4];

interface Summary extends Extent {
  readonly name: string;
}

/** The one list that a formula sums up, if the range does not slide with the fill. */
function summaryIn(scan: Scan, { block, first, formula }: Fill): Summary | undefined {
  const [call, other] = formula.calls.filter((each) => isCall(each, ...STATISTICS));
  const [only, more] = addendsOf(formula.term);
  const ranges = (call?.operands ?? (only?.summed && !more ? [only.term] : []))
    .filter((term) => term.kind === "reference")
    .filter((term) => !isOneCell(term));
  const [range] = ranges;
  const extent = range && ranges.length === 1 && !other ? extentOf(scan, areaAt(range, first)) : undefined;
  if (!range || !extent) return undefined;
  const slides = lengthOf(block, extent.direction) > 1 && extent.direction.axis(range).some((end) => end.relative);
  return slides ? undefined : { ...extent, name: call?.name ?? "SUM" };
}

function ofPart(change: ChangeSet, { first }: Fill, summary: Summary, label: string): string | undefined {
  const { scan } = change;
  const { name, area, rest, direction } = summary;
  if (rest.length === 0 || isChosen(change, summary, label)) return undefined;
  // What stands under or beside its own list is for `short-range`, which knows how totals are laid out.
  if (name === "SUM" && isInLine(area, first, direction)) return undefined;
  const whole = wholeOf(summary);
  const hasOwnReader = rest.some((cell) =>
    scan.graph
      .dependents(areaOf(cell))
      .flatMap((reader) => scan.areasReadBy(cornerOf(reader)).map((read) => ({ reader, read })))
      .some(
        ({ reader, read }) =>
          covers(whole, read) &&
          areasOverlap(read, areaOf(cell)) &&
          !areasOverlap(read, area) &&
          (lengthOf(read, direction) > 1 ||
            direction.ends(reader)[0] !== direction.index(cell) ||
            areasOverlap(reader, area)),
      ),
  );
  const pick = name === "MAX" ? Math.max : name === "MIN" ? Math.min : undefined;
  const isSame = pick && pick(...numbersIn(scan, area)) === pick(...numbersIn(scan, whole));
  return hasOwnReader || isSame
    ? undefined
    : `${name} takes in ${place(area, first)}, and its list is ${formatRect(whole)}.`;
}

/** Its label names the line beside the one that it reads, and has no word of that one. */
function ofNeighbour(
  scan: Scan,
  { first }: Fill,
  { name, area, direction }: Summary,
  label: string,
): string | undefined {
  const [read, wording] = [cornerOf(area), new Wording(label)];
  const own = direction.label(scan, read);
  const meant = NEARBY.map((by) => direction.cross.step(read, by)).find((cell) => {
    const other = direction.label(scan, cell);
    const isMentioned = wording.names(own) || difference(namesIn(own), namesIn(other)).some(wording.has);
    // "Total cost" rightly adds up the amounts that a column of unit costs gives.
    const isFactor = name === "SUM" && feedsBack(scan, [areaOf(read)], cell);
    const isItself = isInLine(areaOf(cell), first, direction) || feedsBack(scan, [areaOf(cell)], first);
    return own !== "" && !isItself && isAmount(scan, cell) && wording.names(other) && !isMentioned && !isFactor;
  });
  return (
    meant && `This is called ${quote(label)} and reads ${quote(own)}, beside ${quote(direction.label(scan, meant))}.`
  );
}

/** It stands at the foot of one line, and repeats what stands at the foot of another. */
function ofOtherLine(scan: Scan, { first, formula }: Fill, { area, direction }: Summary): string | undefined {
  const twin = moveTo(cornerOf(area), direction, direction.index(first));
  const theirs = scan.formula(twin);
  const ownItems = direction.ends(area).map((index) => moveTo(first, direction, index));
  const isRepeat = theirs && area.sheet === first.sheet && spell(theirs.term, twin) === spell(formula.term, first);
  return isRepeat && !isInLine(area, first, direction) && ownItems.every((cell) => isAmount(scan, cell))
    ? `This repeats ${formatPosition(twin)}, and does not read its own ${direction.line}.`
    : undefined;
}

/**
 * A new maximum, average or total over another range than the list that it speaks of.
 *
 *     Sales in B2:B13, Costs in C2:C13
 *     Best month    =MAX(B2:B10)    found, if a later month is better
 *     Peak sales    =MAX(C2:C13)    found. "First half" over B2:B7 is left.
 */
export const wrongRange = defineRule({
  name: "wrong-range",
  needs: "change",
  find: (scan, { change }) =>
    warnings(change.fills, (fill) => {
      const summary = summaryIn(scan, fill);
      if (!summary) return undefined;
      const { first, block } = fill;
      const labels = [scan.rowLabel(first), scan.columnLabel(first)];
      const isOwnLine = isInLine(summary.area, first, summary.direction);
      const isOfSeveral = lengthOf(block, summary.direction.cross) > 1;
      const name = isOwnLine ? summary.direction.cross.label(scan, first) : scan.rowLabel(first);
      return (
        ofPart(change, fill, summary, labels.join(" ")) ??
        (isOfSeveral || (isOwnLine && summary.name === "SUM") ? undefined : ofNeighbour(scan, fill, summary, name)) ??
        ofOtherLine(scan, fill, summary)
      );
    }),
});
