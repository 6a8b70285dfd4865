import { range, takeWhile } from "es-toolkit";
import { says } from "../../../analysis/lexicon/lexicon.ts";
import { isDate, textOf } from "../../../analysis/structure/headings.ts";
import { ACROSS, DOWN, isAmount, isHeading } from "../../../analysis/structure/lines.ts";
import { areaOf, type CellAddress } from "../../../formula/address.ts";
import { isFilled } from "../../../workbook/cells.ts";
import type { ChangeSet } from "../../change-set.ts";
import { isCalculated } from "../../evidence/series.ts";
import { defineRule, figure, quote } from "../../rule.ts";
import { entryOf } from "./lists.ts";

/** A slipped decimal point is a factor of ten, and the figure may have been meant to move a little too. */
const SLIP = 8;
/** How far beyond all its peers a new entry must be, and how close together they. */
const BEYOND = 30;
const PEERS = { fewest: 3, reach: 12 };
const MOST_ENTRIES = 500;

/** The old typed figures of the cell's column. */
function peersOf({ scan, written }: ChangeSet, cell: CellAddress): number[] {
  return [-1, 1].flatMap((side) => {
    const line = range(1, PEERS.reach + 1).map((by) => DOWN.step(cell, side * by));
    return takeWhile(line, (each) => isFilled(scan.cell(each))).flatMap(
      (each) => (!written.has(each) && scan.typedNumber(each)) || [],
    );
  });
}

function oddNumber(change: ChangeSet, cell: CellAddress, value: number): string | undefined {
  const { scan } = change;
  if (value === 0 || !scan.graph.isReferenced(cell) || isHeading(scan, cell)) return undefined;
  const [size, was] = [Math.abs(value), entryOf(change.earlierCell(cell))];
  const peers = peersOf(change, cell);
  const [least, most] = [Math.min(...peers.map(Math.abs)), Math.max(...peers.map(Math.abs))];
  const isList = peers.length >= PEERS.fewest && most < BEYOND * least && scan.columnLabel(cell) !== "";
  if (isList && (size > BEYOND * most || (most < 1 && size > SLIP * most && size > 1)))
    return `${figure(value)} is far beyond the other figures of its column, which reach ${figure(most)}.`;
  if (isList && value > 0 && was === undefined && peers.every((peer) => peer < 0))
    return `${figure(value)} is positive, where the other figures of its column are negative.`;
  if (typeof was !== "number" || was === 0 || Math.abs(was) >= 1) return undefined;
  // A rate is only called slipped if it was an ordinary one, since the change may be the repair of a slip.
  const isSlipped = Math.abs(was) >= 0.01 && (size > SLIP * Math.abs(was) || size * SLIP < Math.abs(was));
  const fitsList = isList && size <= 2 * most && 2 * size >= least;
  return isSlipped && !fitsList
    ? `${change.name(cell)} went from ${figure(was)} to ${figure(value)}, as if its decimal point had slipped.`
    : undefined;
}

/** A date or an amount that Excel did not take for one, under others that it did. */
function oddText({ scan }: ChangeSet, cell: CellAddress, text: string): string | undefined {
  const isFigure = /^[^\p{L}]*\d[^\p{L}]*(?:\p{Lu}{3})?$/u.test(text) && !/^\d+$/.test(text);
  const isUnderNumbers = [-1, -2].every((by) => scan.typedNumber(DOWN.step(cell, by)) !== undefined);
  const isRead = scan.graph.dependents(areaOf(cell)).length > 0 || isDate(scan.cell(DOWN.step(cell, -1)));
  return isFigure && isUnderNumbers && isRead
    ? `${quote(text)} is text, in a column of numbers or dates. Totals, sorts and lookups will pass over it.`
    : undefined;
}

/** A verdict that is typed beside its label, under the figure that it should test. */
function typedVerdict({ scan }: ChangeSet, cell: CellAddress, text: string): string | undefined {
  const isUnderResult = [-1, -2].some(
    (by) => isCalculated(scan, DOWN.step(cell, by)) && isAmount(scan, DOWN.step(cell, by)),
  );
  const isAlone = textOf(scan.cell(ACROSS.step(cell, -1))) !== undefined && !isFilled(scan.cell(ACROSS.step(cell, 1)));
  return says("verdict", text) && isUnderResult && isAlone
    ? `${quote(text)} is typed, so it tests nothing.`
    : undefined;
}

/**
 * Entries of the change that are unlike the ones that they join or replace.
 *
 *     North   0.15
 *     South   0.12
 *     West    14      found, as is a rate that went from 0.21 to 0.025. One that went to 0.25 is left.
 */
export const oddEntry = defineRule({
  name: "odd-entry",
  needs: "change",
  *find(scan, { change }) {
    const cells = change.writtenCells().filter((cell) => entryOf(scan.cell(cell)) !== undefined);
    // A figure that a sort has moved is no new entry.
    const moved = new Set(cells.map((cell) => entryOf(change.earlierCell(cell))));
    for (const cell of cells.slice(0, MOST_ENTRIES)) {
      const entry = entryOf(scan.cell(cell)) ?? "";
      if (moved.has(entry)) continue;
      const message =
        typeof entry === "number"
          ? oddNumber(change, cell, entry)
          : (oddText(change, cell, entry) ?? typedVerdict(change, cell, entry));
      if (message) yield { severity: "warning", areas: [areaOf(cell)], message };
    }
  },
});
