import { areasAt, feedsBack } from "../../../analysis/structure/evaluate.ts";
import { textOf } from "../../../analysis/structure/headings.ts";
import { ACROSS, DOWN } from "../../../analysis/structure/lines.ts";
import { cached, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import { keyOf } from "../../../analysis/structure/sums.ts";
import { areaAt } from "../../../analysis/structure/term.ts";
import { groupBy } from "../../../base/lists.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  cornerOf,
  formatArea,
  formatCell,
} from "../../../formula/address.ts";
import { sizeOf, widthOf } from "../../../formula/rect.ts";
import { Wording } from "../../request/request.ts";
import { defineRule, place, quote, warnings } from "../../rule.ts";
import { folded, keyAt, keyIn, sampleOf, selectionOf } from "./keys.ts";

const MOST_ORIGINALS = 12;

/** Equal for formulas that do the same to whichever cells. */
const shapeOf = ({ formula: { parts } }: Fill): string =>
  parts
    .map((part) => (part.kind === "call" ? part.name : part.kind === "sum" ? part.addends.length : part.kind))
    .join();

const likenessOf = (scan: Scan, fill: Fill): string => `${scan.rowLabel(fill.first)}\n${shapeOf(fill)}`;

const fillsAlike = cached((scan: Scan) => groupBy(scan.fills, (fill) => likenessOf(scan, fill)));

/** The copy and its original both read the original's cells, and the copy has cells of its own in the same place. */
function readsOriginal(scan: Scan, copy: Fill, original: Fill): string | undefined {
  const [down, across] = [copy.first.row - original.first.row, copy.first.column - original.first.column];
  const [own, theirs] = [copy, original].map(({ first, formula }) => areasAt(formula.references, first));
  const moved = ({ top, left, bottom, right }: Area): Area => ({
    sheet: copy.first.sheet,
    top: top + down,
    bottom: bottom + down,
    left: left + across,
    right: right + across,
  });
  for (const [index, area] of (own ?? []).entries()) {
    if (formatArea(area) !== formatArea(theirs?.[index] ?? moved(area))) continue;
    const isLocal = area.sheet === original.first.sheet;
    // Month after month, each sheet opens with what the one before closed with.
    const due = isLocal ? moved(area) : { ...area, sheet: original.first.sheet };
    const [source, twin] = [cornerOf(area), cornerOf(due)];
    const isTwin =
      keyOf(source) !== keyOf(twin) &&
      scan.number(twin) !== undefined &&
      scan.rowLabel(source) !== "" &&
      (scan.rowLabel(twin) === scan.rowLabel(source) ||
        (area.top < area.bottom &&
          isLocal &&
          scan.columnLabel(source) !== "" &&
          scan.columnLabel(twin) === scan.columnLabel(source))) &&
      !own?.some((each) => areasOverlap(each, due));
    const hasLikeNeighbour = [-1, 1].some((by) => {
      const label = scan.rowLabel(DOWN.step(source, by));
      return label !== "" && label === scan.rowLabel(DOWN.step(twin, by));
    });
    if (!isTwin || !(hasLikeNeighbour || area.top < area.bottom || !scan.graph.isReferenced(twin))) continue;
    const isChained =
      down === 0 &&
      across === 0 &&
      copy.formula.term.kind === "reference" &&
      scan.rowLabel({ ...copy.first, sheet: area.sheet }) === scan.rowLabel(copy.first) &&
      feedsBack(scan, [due], original.first);
    const isIdle =
      scan.typedNumber(twin) !== undefined &&
      !scan.graph.isReferenced(twin) &&
      scan.number(twin) !== scan.number(source);
    // Side by side under the same labels stand periods, which rightly share an input.
    const isOwn =
      isLocal && (down !== 0 || copy.first.sheet !== area.sheet || hasOwnLabels(scan, twin, source) || isIdle);
    if (isChained || (isOwn && !feedsBack(scan, [due], source) && !feedsBack(scan, [due], copy.first)))
      return `This reads ${place(area, copy.first)}, as ${formatCell(original.first)} does, and not ${place(due, copy.first)}.`;
  }
  return undefined;
}

function hasOwnLabels(scan: Scan, twin: CellAddress, source: CellAddress): boolean {
  const [own, theirs] = [twin, source].map((cell) => textOf(scan.cell({ ...cell, column: cell.column - 1 })));
  return own !== undefined && own === theirs;
}

/** A line of a summary is named after one sheet, and reads only another that is laid out alike. */
function readsOtherSheet(scan: Scan, { first, formula }: Fill): string | undefined {
  const read = areasAt(formula.references, first).filter(({ sheet }) => sheet !== first.sheet);
  const [area] = read;
  const wordings = [scan.rowLabel(first), scan.columnLabel(first)].map((label) => new Wording(label));
  const isNamed = (sheet: string) => wordings.some((wording) => wording.names(sheet));
  if (!area || read.some(({ sheet }) => isNamed(sheet))) return undefined;
  const meant = scan.snapshot.sheets.find(({ name }) => {
    const [source, twin] = [cornerOf(area), { ...cornerOf(area), sheet: name }];
    const isAlike = (["rowLabel", "columnLabel"] as const).some(
      (label) => scan[label](source) !== "" && scan[label](source) === scan[label](twin),
    );
    return (
      name !== first.sheet &&
      isNamed(name) &&
      !new Wording(area.sheet).names(name) &&
      isAlike &&
      !feedsBack(scan, [areaOf(twin)], first)
    );
  });
  return meant && `This is named after the sheet ${quote(meant.name)}, and reads ${formatArea(area)}.`;
}

/** A line is named after one key of a list, and picks the rows of another. */
function picksOtherKey(scan: Scan, fill: Fill): string | undefined {
  const [selection, other] = fill.formula.calls.flatMap((call) => selectionOf(call) ?? []);
  for (const [range, criterion] of other ? [] : (selection?.criteria ?? [])) {
    if (range?.kind !== "reference" || scan.sheet(range.sheet ?? fill.first.sheet) === undefined) continue;
    const list = areaAt(range, fill.first);
    const keys = new Set(scan.addressesIn(list).map((cell) => folded(keyAt(scan, cell) ?? "")));
    for (const cell of sampleOf(fill)) {
      const [label, key] = [scan.rowLabel(cell), keyIn(scan, criterion, cell)];
      const isRecord =
        cell.sheet === list.sheet && cell.row >= list.top && cell.row <= list.bottom && sizeOf(fill.block) > keys.size;
      const isOther = typeof key === "string" && keys.has(folded(key)) && folded(key) !== folded(label);
      if (label !== "" && isOther && keys.has(folded(label)) && !isRecord)
        return `${formatCell(cell)} is called ${quote(label)}, and picks the rows of ${quote(key)}.`;
    }
  }
  return undefined;
}

/**
 * A copied sheet, block or line that still points at what it was copied from.
 *
 *     South!Price   12
 *     South!Sales   =B2*North!B1    found, as North!Sales reads that too
 *     South!Gap     =B3-North!B3    left: it reads both
 */
export const staleCopy = defineRule({
  name: "stale-copy",
  needs: "change",
  find: (scan, { change }) =>
    warnings(change.fills, (fill) => {
      const originals = (fillsAlike(scan).get(likenessOf(scan, fill)) ?? [])
        .slice(-MOST_ORIGINALS)
        .filter((other) => other !== fill);
      const copied = originals.map((original) => readsOriginal(scan, fill, original));
      // An anchored formula that is copied to the next column joins its original's fill.
      const beside = widthOf(fill.block) === 2 ? { ...fill, first: ACROSS.step(fill.first, 1) } : undefined;
      return (
        copied.find(Boolean) ??
        (beside && readsOriginal(scan, beside, fill)) ??
        readsOtherSheet(scan, fill) ??
        picksOtherKey(scan, fill)
      );
    }),
});
