import { tokenize, tokenTypes } from "@borgar/fx";
import { memoize } from "es-toolkit";
import type { Block } from "../../analysis/graph/blocks.ts";
import { graphOf } from "../../analysis/graph/graph.ts";
import type { Link, Links } from "../../analysis/graph/links.ts";
import { type Area, type CellAddress, coalesceCells, cornerOf } from "../../formula/address.ts";
import { bareName } from "../../formula/network.ts";
import { isOneLine } from "../../formula/region.ts";
import { lastLine } from "../../formula/shift.ts";
import { parameterOf } from "../../formula/signatures.ts";
import { cellsIn, findCell, formulasWhere } from "../../workbook/cells.ts";
import { type Edit, valueEffect } from "../../workbook/edit.ts";
import type { DeleteLines, InsertLines } from "../../workbook/edits/insert-delete.ts";
import { linesArea } from "../../workbook/lines.ts";
import { followArea, isShift, type Move } from "../../workbook/moves.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { markOf } from "./marks.ts";

const seesLayout = (name: string): boolean =>
  name === "SUBTOTAL" || name === "AGGREGATE" || [0, 1].some((index) => parameterOf(name, index) === "position");

const isOneCell = ({ rows, columns }: Link): boolean => isOneLine(rows) && isOneLine(columns);

/** A 3D reference does not follow lines, and an intersected range gives the cell in line with its reader. */
const readsByPlace = ({ computed, unresolved, links }: Links): boolean =>
  computed ||
  unresolved.length > 0 ||
  links.some((link) => link.via?.kind === "3d" || (link.use === "intersected" && !isOneCell(link)));

/** The formulas that may depend on where cells stand or which are hidden, and not only on what they hold. */
function layoutReaders(snapshot: Snapshot): Block[] {
  const isFixed = (formula: string) => /!\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?$/.test(formula) && !formula.includes("(");
  const names = new Set(snapshot.names.flatMap(({ name, formula }) => (isFixed(formula) ? [] : name.toUpperCase())));
  const isSuspect = ({ type, value }: { type: string; value: string }) => {
    const name = bareName(value);
    return (type === tokenTypes.FUNCTION || type === tokenTypes.REF_NAMED) && (names.has(name) || seesLayout(name));
  };
  const sees = memoize(
    (block: Block) =>
      readsByPlace(block.refers) || tokenize(findCell(snapshot, cornerOf(block))?.formula ?? "").some(isSuspect),
    { getCacheKey: ({ refers }) => refers },
  );
  return graphOf(snapshot)
    .blocks()
    .filter((block) => block.fills || sees(block));
}

/** Those that read where a range or a table grows or shrinks, or the edge of the grid, or a spill that may be cut. */
function shiftReaders(before: Snapshot, edit: InsertLines | DeleteLines): Area[] {
  const [graph, edge] = [graphOf(before), lastLine(edit.axis)];
  const lines =
    edit.kind === "delete_lines"
      ? [edit]
      : [
          { ...edit, first: Math.max(edit.first - 1, 0), last: edit.first },
          { ...edit, first: edge - (edit.last - edit.first), last: edge },
        ];
  const spills = graph.blocks().flatMap(({ fills }) => fills ?? []);
  return [...lines.map(linesArea), ...spills].flatMap((area) => graph.dependents(area));
}

/**
 * The formulas of `after` to judge again when rows are hidden or shown, and lines are inserted or deleted once.
 * Undefined for any other reshaping, after which every formula is.
 */
export function disturbedBy(reshaping: readonly [Snapshot, Edit][], after: Snapshot): Area[] | undefined {
  const [[before, move] = [], ...others] = reshaping.filter(([then, edit]) => valueEffect(then, edit) === "any");
  if (others.length > 0 || (move && !isShift(move))) return undefined;
  const follow = (shift: Move, areas: Area[]) => areas.flatMap((area) => followArea(area, [shift]) ?? []);
  const areas =
    before && move ? follow(move, [...layoutReaders(before), ...shiftReaders(before, move)]) : layoutReaders(after);
  const formulas: CellAddress[] = [];
  for (const area of areas) {
    for (const { row, column, cell } of cellsIn(requireSheet(after, area.sheet), area))
      if (cell.formula !== undefined) formulas.push({ sheet: area.sheet, row, column });
  }
  // One without a trusted result is judged against the saved workbook, which this may have brought back.
  const untrusted = formulasWhere(after, (cell) => markOf(cell) !== undefined);
  return coalesceCells([...formulas, ...untrusted]);
}
