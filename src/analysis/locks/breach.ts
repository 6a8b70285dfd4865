import { type Area, sameName } from "../../formula/address.ts";
import { breaks } from "../../formula/follow.ts";
import { overlaps, WHOLE_SHEET } from "../../formula/rect.ts";
import { lastLine, stretchOf } from "../../formula/shift.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { diff } from "../../workbook/diff/diff.ts";
import { sheetOf } from "../../workbook/edit.ts";
import { linesArea, linesName } from "../../workbook/lines.ts";
import { followArea, isShift, type Move, withLaterMoves } from "../../workbook/moves.ts";
import { anchoredArea, findAnchor } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { isWholeSheet, type PlacedLock, placedLocks } from "../saved/locks.ts";
import { differenceIn } from "./cells.ts";
import { changedNames, formulasIn, namesUsedIn } from "./names.ts";

export interface Breach {
  readonly lock: PlacedLock;
  /** What the edits would do, as in "change Model!B4". */
  readonly deed: string;
}

export const filledIn = (snapshot: Snapshot, area: Area): number =>
  [...cellsIn(requireSheet(snapshot, area.sheet), area)].filter(({ cell }) => isFilled(cell)).length;

/** Closed periods must still take a new line item, so lines may come and go across a lock that holds values. */
function deedOf(move: Move, area: Area, { holdsValues }: PlacedLock): string | undefined {
  if (!sameName(move.sheet, area.sheet)) return undefined;
  if (move.kind === "rename_sheet" && isWholeSheet(area)) return "rename it";
  if (!followArea(area, [move])) return "delete it";
  if (!isShift(move) || holdsValues) return undefined;
  if (move.kind === "delete_lines") return overlaps(linesArea(move), area) ? `delete ${linesName(move)}` : undefined;
  const [first, last] = stretchOf(area, move.axis);
  const isInside = move.first <= last && (move.first > first || (first === 0 && last === lastLine(move.axis)));
  return isInside ? `insert ${linesName(move)} into it` : undefined;
}

/** References may follow their cells, but none may be lost. */
function deedOfMoves({ before, aligned, moves }: Transaction, lock: PlacedLock): string | undefined {
  if (moves.length === 0) return undefined;
  let area = lock.area;
  for (const move of moves) {
    const deed = deedOf(move, area, lock);
    if (deed) return deed;
    area = followArea(area, [move]) ?? area;
  }
  if (filledIn(aligned, area) < filledIn(before, lock.area)) return "delete some of its cells";
  const broken = changedNames([before, lock.area.sheet], [aligned, area.sheet], (was, is) => !is || breaks(was, is));
  const isBroken =
    breaks(formulasIn(before, lock.area).join(), formulasIn(aligned, area).join()) ||
    namesUsedIn(before, lock.area, broken).length > 0;
  return isBroken ? "delete cells that its formulas read" : undefined;
}

/** Takes the inserted lines out again, so that a total which has only been extended over them is as it was. */
function removalsOfNewLines({ moves }: Transaction): Move[] {
  const removals: Move[] = [];
  for (const [move, later] of withLaterMoves(moves).reverse()) {
    const lines = move.kind === "insert_lines" && followArea(linesArea(move), [...later, ...removals]);
    if (!lines) continue;
    const [first, last] = stretchOf(lines, move.axis);
    removals.push({ kind: "delete_lines", sheet: lines.sheet, axis: move.axis, first, last });
  }
  return removals;
}

function deedBetween(from: Snapshot, to: Snapshot, { anchor }: PlacedLock): string | undefined {
  const area = anchoredArea(from, anchor);
  if (!area) return "delete it";
  const { sheet } = area;
  const [old, now] = [requireSheet(from, sheet), requireSheet(to, sheet)];
  const changed = differenceIn(old, now, area);
  if (changed) return `change ${changed}`;
  // How far a pivot table reaches is known only once Excel has filled it.
  const pivot = now.objects.find(
    (one) =>
      one.kind === "pivot" &&
      one.rect &&
      overlaps({ ...WHOLE_SHEET, top: one.rect.top, left: one.rect.left }, area) &&
      !old.objects.some((other) => sameData(other, one)),
  );
  if (pivot) return `let the pivot table ${pivot.name}, which grows down and to the right, reach it`;
  const [name] = namesUsedIn(
    from,
    area,
    changedNames([from, sheet], [to, sheet], (was, is) => was !== is),
  );
  if (name) return `change the name ${name}, which its formulas use`;
  const isSheetChanged = isWholeSheet(area) && diff(from, to).some((edit) => sameName(sheetOf(edit) ?? "", sheet));
  return isSheetChanged ? "change the sheet's settings, names or objects" : undefined;
}

/** The first lock that the edits would break, whichever tool made them. Calculated results are judged apart. */
export function breachBy(transaction: Transaction): Breach | undefined {
  const { before, aligned, after } = transaction;
  const locks = placedLocks(before);
  const removals = locks.some(({ holdsValues }) => holdsValues) ? removalsOfNewLines(transaction) : [];
  const [earlier, later] = [applyAll(aligned, removals), applyAll(after, removals)];
  for (const lock of locks) {
    const isKept = sameData(findAnchor(after, lock.anchor), findAnchor(aligned, lock.anchor));
    const deed =
      deedOfMoves(transaction, lock) ??
      (lock.holdsValues ? deedBetween(earlier, later, lock) : deedBetween(aligned, after, lock)) ??
      (isKept ? undefined : "move or lift the lock");
    if (deed) return { lock, deed };
  }
  return undefined;
}
