import { someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, formatArea, sameName } from "../../formula/address.ts";
import { ENDS, mapRanges, mayName, type RangeReference, rangesIn } from "../../formula/follow.ts";
import { toPattern } from "../../formula/pattern.ts";
import type { Position } from "../../formula/rect.ts";
import { type LineAxis, linesRect, stretchOf } from "../../formula/shift.ts";
import { cellsIn, findCell, isFilled } from "../../workbook/cells.ts";
import { diffContents } from "../../workbook/diff/diff.ts";
import type { Edit } from "../../workbook/edit.ts";
import { mapFormulas } from "../../workbook/formulas.ts";
import type { Lines } from "../../workbook/lines.ts";
import { followCell } from "../../workbook/moves.ts";
import { isAnchor, modelNames } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

const MOST_PLACES = 6;
/** A blank line often stands between a list and its total. */
const SPACERS = 1;

const KEYS = { rows: "row", columns: "column" } as const;
const across = (axis: LineAxis): LineAxis => (axis === "rows" ? "columns" : "rows");

/** Judges the references around lines that have just been inserted. */
class Insertion {
  constructor(
    private readonly before: Snapshot,
    private readonly snapshot: Snapshot,
    private readonly lines: Lines,
  ) {}

  /** The next cells that hold anything, unless there are none nearby. */
  nextCells(): CellAddress[] {
    const { sheet, axis, last } = this.lines;
    for (let line = last + 1; line <= last + 1 + SPACERS; line++) {
      const cells = [...cellsIn(requireSheet(this.snapshot, sheet), linesRect(axis, [line, line]))];
      const filled = cells.filter(({ cell }) => isFilled(cell));
      if (filled.length > 0) return filled.map(({ row, column }) => ({ sheet, row, column }));
    }
    return [];
  }

  endsBefore({ sheet, range }: RangeReference, home: string | undefined): boolean {
    const [, end] = ENDS[this.lines.axis];
    return sameName(sheet ?? home ?? "", this.lines.sheet) && range[end] === this.lines.first - 1;
  }

  /** Its references, in line with itself, that stop just before the new lines. */
  reaching(cell: CellAddress): RangeReference[] {
    const other = across(this.lines.axis);
    const [[start, end], own] = [ENDS[other], cell[KEYS[other]]];
    return rangesIn(findCell(this.snapshot, cell)?.formula ?? "").filter(
      (one) =>
        this.endsBefore(one, cell.sheet) &&
        (!one.isSpan || this.runsAlong(one)) &&
        (one.range[start] ?? 0) <= own &&
        own <= (one.range[end] ?? own),
    );
  }

  isTotal(cell: CellAddress): boolean {
    return this.reaching(cell).some((one) => this.runsAlong(one)) && !this.isFilledAlong(cell);
  }

  /** A running total or a moving average ends where it does on purpose, and its neighbours show it. */
  isFilledAlong(moved: CellAddress): boolean {
    const key = KEYS[this.lines.axis];
    // Judged before the insert, which parts neighbours and stretches their references.
    const cell = followCell(moved, [{ ...this.lines, kind: "delete_lines" }]) ?? moved;
    const patternAt = (at: CellAddress) => toPattern(findCell(this.before, at)?.formula ?? "", at);
    return [-1, 1].some(
      (step) => cell[key] + step >= 0 && patternAt({ ...cell, [key]: cell[key] + step }) === patternAt(cell),
    );
  }

  /** `C:C` and `C2:C9` are lists of rows, and have nothing to do with a column that comes after them. */
  runsAlong({ isSpan, range }: RangeReference): boolean {
    const isOneLine = (axis: LineAxis) =>
      range[ENDS[axis][0]] !== null && range[ENDS[axis][0]] === range[ENDS[axis][1]];
    return isSpan && (!isOneLine(this.lines.axis) || isOneLine(across(this.lines.axis)));
  }

  /** Whether the range means all of the list, wherever that ends. */
  meansAll(reference: RangeReference, home: string | undefined, at: Position | undefined): boolean {
    const { axis, sheet, first } = this.lines;
    if (!this.runsAlong(reference) || !this.endsBefore(reference, home)) return false;
    if (reference.range[ENDS[axis][3]]) return true;
    if (home === undefined || !at) return false;
    const isItsOwnEnd = sameName(home, sheet) && at[KEYS[axis]] === first - 1;
    return !isItsOwnEnd && !this.isFilledAlong({ sheet: home, ...at });
  }
}

const addressesOf = (cells: readonly CellAddress[]) => coalesceCells(cells).map(formatArea);

/**
 * Excel leaves a range alone when lines are inserted just after it. At the end of a list, above its total or after
 * the last period, these edits make it take them in. The notes say what does and what does not.
 */
export function extendRanges(
  before: Snapshot,
  inserted: Snapshot,
  lines: Lines,
  isWanted: boolean,
): { edits: Edit[]; notes: string[] } {
  const { axis, last } = lines;
  const [insertion, [start, end]] = [new Insertion(before, inserted, lines), ENDS[axis]];
  const next = insertion.nextCells();
  const extendsHere =
    isWanted && (next.some((cell) => insertion.isTotal(cell)) || (axis === "columns" && next.length === 0));
  const lengthOf = ({ range }: RangeReference) => (range[end] ?? 0) - (range[start] ?? 0);
  const extended: CellAddress[] = [];
  const short = next.filter((cell) => insertion.reaching(cell).length > 0 && !insertion.isTotal(cell));
  const grown = mapFormulas(inserted, (formula, home, at) => {
    if (!formula.includes(":") || !(home === lines.sheet || mayName(formula, lines.sheet))) return formula;
    const references = rangesIn(formula);
    const ending = references.filter((one) => insertion.meansAll(one, home, at));
    if (ending.length === 0) return formula;
    // Ranges that are multiplied or matched with each other have to stay the same length.
    const isPaired = (one: RangeReference) =>
      lengthOf(one) > 0 && ending.some((other) => lengthOf(other) === lengthOf(one));
    const grows = extendsHere && references.every((one) => ending.includes(one) || !isPaired(one));
    if (home && at) (grows ? extended : short).push({ sheet: home, ...at });
    if (!grows) return formula;
    return mapRanges(formula, (one) =>
      insertion.meansAll(one, home, at) ? { ...one, range: { ...one.range, [end]: last } } : undefined,
    );
  });
  const edits = diffContents(inserted, grown);
  const shortNames = modelNames(grown.names).filter(({ formula }) =>
    rangesIn(formula).some((one) => insertion.meansAll(one, undefined, undefined)),
  );
  const taking = [...addressesOf(extended), ...objectsTaking(inserted, lines, edits)];
  const leaving = [...addressesOf(short), ...shortNames.map(({ name }) => `the name ${name}`)];
  const notes = [
    taking.length > 0 && `Extended over the new ${axis}: ${someOf(taking, 2 * MOST_PLACES)}.`,
    leaving.length > 0 && `NOT extended, so they leave out the new ${axis}: ${someOf(leaving)}.`,
  ];
  return { edits, notes: notes.filter((note) => note !== false) };
}

function objectsTaking(inserted: Snapshot, { sheet, axis, last }: Lines, edits: readonly Edit[]): string[] {
  const rects = requireSheet(inserted, sheet).conditionalFormats.flatMap((format) => format.rects);
  return [
    ...edits.flatMap((edit) => (edit.kind === "set_name" && !isAnchor(edit) ? `the name ${edit.name}` : [])),
    ...edits.flatMap((edit) => (edit.kind === "set_chart" ? `the chart "${edit.name}"` : [])),
    ...rects.flatMap((rect) =>
      stretchOf(rect, axis)[1] === last ? `the conditional format on ${formatArea({ sheet, ...rect })}` : [],
    ),
  ];
}
