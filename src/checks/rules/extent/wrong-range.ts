import { feedsBack, numbersIn } from "../../../analysis/structure/evaluate.ts";
import { DOWN, isAmount, isInLine, lengthOf, moveTo } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { addendsOf, areaAt, isCall, isOneCell } from "../../../analysis/structure/term.ts";
import { areaOf, areasOverlap, cornerOf, formatPosition, formatRect } from "../../../formula/address.ts";
import { covers } from "../../../formula/rect.ts";
import type { ChangeSet } from "../../change-set.ts";
import { spell } from "../../evidence/difference.ts";
import { defineRule, type Fault, place, quote, warnings } from "../../rule.ts";
import { lookupsIn, MOST_FORMULAS, selectionOf } from "../matching/keys.ts";
import { readersOf } from "../neighbours.ts";
import { type Extent, extentOf, isChosen, lineNamed, wholeOf } from "./lists.ts";
import { strayIn } from "./strays.ts";

const STATISTICS = ["MAX", "MIN", "LARGE", "SMALL", "AVERAGE", "MEDIAN", "STDEV", "STDEV.S", "STDEV.P", "COUNT"];

interface Summary extends Extent {
  readonly name: string;
}

type Named = Pick<Summary, "name" | "area" | "direction">;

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
  // The rest may have a summary of its own, or be what the part is worked out from.
  const hasOwnReader = rest.slice(0, MOST_FORMULAS).some((cell) =>
    readersOf(scan, areaOf(cell)).some((reader) =>
      scan.areasReadBy(reader).some((read) => {
        const isOfRest = covers(whole, read) && areasOverlap(read, areaOf(cell)) && !areasOverlap(read, area);
        return isOfRest && (lengthOf(read, direction) > 1 || direction.index(reader) !== direction.index(cell));
      }),
    ),
  );
  const pick = name === "MAX" ? Math.max : name === "MIN" ? Math.min : undefined;
  const isSame = pick && pick(...numbersIn(scan, area)) === pick(...numbersIn(scan, whole));
  return hasOwnReader || isSame
    ? undefined
    : `${name} takes in ${place(area, first)}, and its list is ${formatRect(whole)}.`;
}

function ofNeighbour(scan: Scan, { first }: Fill, list: Named, label: string): string | undefined {
  const meant = lineNamed(scan, list, label);
  const { name, area, direction } = list;
  if (!meant || isInLine(areaOf(meant), first, direction) || feedsBack(scan, [areaOf(meant)], first)) return undefined;
  // "Total cost" rightly adds up the amounts that a column of unit costs gives.
  if (name === "SUM" && feedsBack(scan, [areaOf(cornerOf(area))], meant)) return undefined;
  const [own, other] = [cornerOf(area), meant].map((cell) => quote(direction.label(scan, cell)));
  return `This is called ${quote(label)} and reads ${own}, beside ${other}.`;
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

function ofList(change: ChangeSet, fill: Fill): string | undefined {
  const { scan } = change;
  const { first, block } = fill;
  const summary = summaryIn(scan, fill);
  if (!summary) return undefined;
  const isOwnLine = isInLine(summary.area, first, summary.direction);
  const isOfSeveral = lengthOf(block, summary.direction.cross) > 1 || (isOwnLine && summary.name === "SUM");
  const name = isOwnLine ? summary.direction.cross.label(scan, first) : scan.rowLabel(first);
  return (
    ofPart(change, fill, summary, `${scan.rowLabel(first)} ${scan.columnLabel(first)}`) ??
    (isOfSeveral ? undefined : ofNeighbour(scan, fill, summary, name)) ??
    ofOtherLine(scan, fill, summary)
  );
}

/** The same for the column that a SUMIF adds up, or that a lookup returns. */
function ofPicked(scan: Scan, fill: Fill): string | undefined {
  const { first, formula } = fill;
  const [call, other] = formula.calls.filter((each) => !isCall(each, "IFERROR", "IFNA", "MATCH", "&"));
  const amounts = call && selectionOf(call)?.amounts;
  const column = amounts?.kind === "reference" ? areaAt(amounts, first) : lookupsIn(scan, fill)[0]?.results;
  if (!call || other || !column || formula.term.kind !== "call" || column.left !== column.right) return undefined;
  const area = { ...column, top: Math.min(column.top + 1, column.bottom) };
  const label = fill.block.top < fill.block.bottom ? scan.columnLabel(first) : scan.rowLabel(first);
  return ofNeighbour(scan, fill, { name: amounts ? "SUM" : call.name, area, direction: DOWN }, label);
}

/** A new conditional format that stops before its list does. */
function partlyHighlighted(change: ChangeSet): Fault[] {
  const { scan, earlierScan, hasMoves } = change;
  return (hasMoves ? [] : scan.snapshot.sheets).flatMap(({ name: sheet, conditionalFormats }) => {
    const [format, other] = conditionalFormats.slice(
      0,
      conditionalFormats.length - (earlierScan.sheet(sheet)?.conditionalFormats.length ?? 0),
    );
    const [rect, more] = other ? [] : (format?.rects ?? []);
    const extent = rect && !more ? extentOf(scan, { ...rect, sheet, left: rect.right }) : undefined;
    if (!extent || extent.rest.length === 0 || isChosen(change, extent, "")) return [];
    const message = `The new conditional format covers ${formatRect(extent.area)}, and its list is ${formatRect(wholeOf(extent))}.`;
    return { severity: "warning", sharesCells: true, areas: [extent.area], message };
  });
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
  *find(scan, { change }) {
    yield* warnings(change.fills, (fill) => ofList(change, fill) ?? ofPicked(scan, fill) ?? strayIn(scan, fill));
    yield* partlyHighlighted(change);
  },
});
