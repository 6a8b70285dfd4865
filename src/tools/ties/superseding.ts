import { once } from "es-toolkit";
import { hasNoNumber } from "../../analysis/ties/forgetting.ts";
import { type Claimed, recordFigures, reviseTies } from "../../analysis/ties/recording.ts";
import { removeSource, type Source, sourcesOf } from "../../analysis/ties/sources.ts";
import { type Tie, tiesIn } from "../../analysis/ties/ties.ts";
import { type Area, areasOverlap, type CellAddress, sameName } from "../../formula/address.ts";
import { contains, covers } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { valueAt } from "../../workbook/cells.ts";
import type { Edit, SetCells } from "../../workbook/edit.ts";
import { type Snapshot, sameValue } from "../../workbook/snapshot.ts";

// What becomes of the ties that a workbook has when a tool writes over their cells, moves them or deletes them. Each
// function gives the edits to send after the tool's own.

const isIn = (area: Area, { sheet, row, column }: CellAddress): boolean =>
  sameName(area.sheet, sheet) && contains(area, row, column);

const writes = ({ area, cells }: SetCells, cell: CellAddress): boolean =>
  isIn(area, cell) && Boolean(cells[cell.row - area.top]?.[cell.column - area.left]);

/** A write with a source takes the place of its cells' old ones. Sources whose cells the user has deleted go too. */
export function supersede(before: Snapshot, after: () => Snapshot, write: SetCells): Edit[] {
  const isSpent = ({ block, bulk }: Source) =>
    !block || (bulk && sameName(block.area.sheet, write.area.sheet) && covers(write.area, block.area));
  return [
    ...sourcesOf(before).flatMap((source) => (isSpent(source) ? removeSource(before, source) : [])),
    ...reviseTies(before, after, (tie) => (writes(write, tie.cell) ? undefined : tie)),
  ];
}

/** A write with no source takes back the citation of a number that was not found. Over a tied figure, it breaks the tie. */
export const withdraw = (before: Snapshot, write: SetCells): Edit[] =>
  reviseTies(
    before,
    once(() => applyAll(before, [write])),
    (tie) =>
      tie.state === "missing" && writes(write, tie.cell) ? { ...tie, claim: { ...tie.claim, withdrawn: true } } : tie,
  );

const arrival = ({ cell, claim }: Tie, from: Area, to: Area): Claimed => ({
  cell: { sheet: to.sheet, row: cell.row + to.top - from.top, column: cell.column + to.left - from.left },
  claim,
});

/** An anchor follows only a move of all its cells. */
export const followMove = (before: Snapshot, edits: readonly Edit[], from: Area, to: Area): Edit[] =>
  reviseTies(
    before,
    once(() => applyAll(before, edits)),
    (tie) => (isIn(from, tie.cell) ? arrival(tie, from, to) : isIn(to, tie.cell) ? undefined : tie),
  );

/** A copy of a figure has the figure's source. */
export function followCopy(before: Snapshot, edits: readonly Edit[], from: Area, to: Area): Edit[] {
  const after = once(() => applyAll(before, edits));
  const copies = sourcesOf(before).map((source) => ({
    source,
    claimed: tiesIn(source).flatMap((tie) => {
      const copy = arrival(tie, from, to);
      const hasArrived = () => tie.value !== null && sameValue(valueAt(after(), copy.cell), tie.value);
      return isIn(from, tie.cell) && hasArrived() ? copy : [];
    }),
  }));
  const covered = new Set(copies.flatMap(({ claimed }) => claimed.map(({ cell }) => `${cell.row} ${cell.column}`)));
  return [
    ...reviseTies(before, after, (tie) =>
      isIn(to, tie.cell) && covered.has(`${tie.cell.row} ${tie.cell.column}`) ? undefined : tie,
    ),
    ...copies.flatMap(({ source, claimed }) => recordFigures(after(), source.origin, claimed)),
  ];
}

/**
 * What is deleted from the sheets must not stay behind in the file. This gives the deleting edits too, since a source that
 * goes whole goes first: undo can set its anchor only once the cells are back.
 */
export function withDeletedForgotten(before: Snapshot, edits: readonly Edit[]): Edit[] {
  const counts = new Map(
    sourcesOf(before).flatMap((source) => (source.block ? [[source.anchor, tiesIn(source).length]] : [])),
  );
  if (counts.size === 0) return [...edits];
  const after = applyAll(before, edits);
  const [first, last]: [Edit[], Edit[]] = [[], []];
  for (const source of sourcesOf(after)) {
    const [count, ties] = [counts.get(source.anchor), tiesIn(source)];
    if (count === undefined || (source.block && ties.length >= count)) continue;
    if (ties.length > 0) last.push(...recordFigures(after, source.origin, ties, source.anchor));
    else first.push(...removeSource(before, source));
  }
  return [...first, ...edits, ...last];
}

/** A figure that the agent clears away has no tie left to break. */
export function forgetCleared(before: Snapshot, edits: readonly Edit[]): Edit[] {
  const cleared = edits.filter((edit) => edit.kind === "set_cells");
  const after = once(() => applyAll(before, edits));
  const isEmptied = ({ block, bulk }: Source) =>
    bulk && block && cleared.some(({ area }) => areasOverlap(area, block.area)) && hasNoNumber(after(), block.area);
  return [
    ...sourcesOf(before).flatMap((source) => (isEmptied(source) ? removeSource(before, source) : [])),
    ...reviseTies(before, after, (tie) => (cleared.some((edit) => writes(edit, tie.cell)) ? undefined : tie)),
  ];
}
