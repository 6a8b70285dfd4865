import { splitWhere } from "../../base/lists.ts";
import type { Stretch } from "../../formula/shift.ts";
import { cellAt } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { longestInOrder } from "./anchors.ts";
import type { Sort } from "./line-map.ts";
import type { Line, Pair } from "./lines.ts";

/** Two pieces that change places are one move. */
const FEWEST_PIECES = 3;
/** So many moves in one list are a sort, though by nothing that shows. */
const MOST_MOVES = 5;
const inTextOrder = new Intl.Collator("en", { sensitivity: "base" }).compare;

const piecesOf = (pairs: readonly Pair[]): number =>
  splitWhere(pairs, ([old, now], [nextOld, nextNow]) => nextNow.index - now.index !== nextOld.index - old.index).length;

/** The shortest stretches of pairs that changed places only among themselves, as indexes into `pairs`. */
function shuffles(pairs: readonly Pair[]): Stretch[] {
  const order = pairs.map(([, now], index) => ({ index, to: now.index })).sort((a, b) => a.to - b.to);
  const found: Stretch[] = [];
  let [start, furthest] = [0, 0];
  order.forEach(({ index }, rank) => {
    furthest = Math.max(furthest, index);
    if (furthest > rank) return;
    if (rank > start) found.push([start, rank]);
    start = rank + 1;
  });
  return found;
}

/** The column that the rows are now in the order of, and were not before. */
function sortedBy(sheet: Sheet, pairs: readonly Pair[]): Sort["by"] {
  const before = pairs.map(([, now]) => now.index);
  const after = before.toSorted((a, b) => a - b);
  const runsOneWay = (rows: readonly number[], column: number, sign: number) =>
    rows.slice(1).every((row, index) => {
      const [a, b] = [rows[index] ?? 0, row].map((at) => cellAt(sheet, at, column)?.value);
      if (typeof a === "number" && typeof b === "number") return sign * (a - b) <= 0;
      return typeof a === "string" && typeof b === "string" && sign * inTextOrder(a, b) <= 0;
    });
  for (const column of sheet.rows.get(after[0] ?? 0)?.keys() ?? [])
    for (const sign of [1, -1])
      if (runsOneWay(after, column, sign) && !runsOneWay(before, column, sign))
        return { column, isDescending: sign < 0 };
  return undefined;
}

/** The lists whose records have been put in another order. `pairs` are in the old order, and `sheet` is the new version. */
export function sortsIn(sheet: Sheet, pairs: readonly Pair[], old: readonly Line[], now: readonly Line[]): Sort[] {
  const shuffled = shuffles(pairs);
  if (shuffled.length === 0) return [];
  const paired = new Set(pairs.flat());
  const [oldRows, nowRows] = [old, now].map((lines) => new Map(lines.map((line) => [line.index, line])));
  const isUnbroken = (first: number, last: number) => {
    for (let row = pairs[first]?.[0].index ?? 0; row < (pairs[last]?.[0].index ?? 0); row++)
      if (!oldRows?.has(row)) return false;
    return true;
  };
  // Records that only one version has may stand at either end.
  const extent = (members: readonly Line[], rows = oldRows): Stretch => {
    const indexes = members.map(({ index }) => index).sort((a, b) => a - b);
    let [first = 0, last = 0] = [indexes[0], indexes.at(-1)];
    const isStray = (line: Line | undefined) => line !== undefined && !paired.has(line);
    while (isStray(rows?.get(first - 1))) first--;
    while (isStray(rows?.get(last + 1))) last++;
    return [first, last];
  };
  const lists = splitWhere(
    shuffled.filter(([first, last]) => isUnbroken(first, last)),
    ([, last], [first]) => !isUnbroken(last, first),
  );
  return lists.flatMap((parts) => {
    const members = pairs.slice(parts[0]?.[0], (parts.at(-1)?.[1] ?? 0) + 1);
    if (piecesOf(members) < FEWEST_PIECES) return [];
    const kept = new Set(longestInOrder(members));
    const by = sortedBy(sheet, members);
    if (!by && piecesOf(members.filter((pair) => !kept.has(pair))) <= MOST_MOVES) return [];
    const [before, after] = [members.map(([line]) => line), members.map(([, line]) => line)];
    return { old: extent(before), new: extent(after, nowRows), ...(by && { by }) };
  });
}
