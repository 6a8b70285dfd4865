import { range } from "es-toolkit";
import type { Proposal } from "../../agent/tool.ts";
import { isFiltered, shownBlocks } from "../../analysis/filtered-rows.ts";
import { type Area, formatArea, formatCell } from "../../formula/address.ts";
import { copyFormula } from "../../formula/follow.ts";
import { covers, heightOf, type Position, positionsIn, WHOLE_SHEET, widthOf } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellAt, cellsIn, fixedSpans, type PlacedCell, styleAt, withCells } from "../../workbook/cells.ts";
import { cellOf } from "../../workbook/content.ts";
import { diffContents } from "../../workbook/diff/diff.ts";
import { type Content, contentOf, setCellsOf } from "../../workbook/edit.ts";
import { requireWritableArea, requireWritableSize } from "../../workbook/edits/limits.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { type Sheet, type Snapshot, withSheet } from "../../workbook/snapshot.ts";
import { withCellObjects, withoutCellObjects, withRecordObjects } from "./cell-objects.ts";

export type PasteType = "all" | "formulas" | "values" | "formats";

/** Where a block goes: from the top-left cell of `to`, and over all of it if it is a whole number of blocks. */
export function destinationOf(from: Area, to: Area): Area {
  const span = (size: number, given: number) => (given % size === 0 ? given : given === 1 ? size : undefined);
  const [height, width] = [span(heightOf(from), heightOf(to)), span(widthOf(from), widthOf(to))];
  if (height === undefined || width === undefined)
    refuse(`${formatArea(from)} does not fit evenly into ${formatArea(to)}. Give just the top-left cell.`);
  const area = { ...to, bottom: to.top + height - 1, right: to.left + width - 1 };
  if (!covers(WHOLE_SHEET, area)) refuse(`From ${formatArea(to)}, the cells would run off the edge of the sheet.`);
  requireWritableArea(area, { isProposal: true });
  return area;
}

function copiedContent(source: Sheet, from: Position, to: Position, part: PasteType): Content {
  const cell = cellAt(source, from.row, from.column);
  const place = () => formatCell({ sheet: source.name, ...from });
  if (part === "values" && cell?.uncalculated)
    refuse(`${place()} is not calculated (${cell.uncalculated}), so its value cannot be copied.`);
  if (part === "values") return { value: cell?.value ?? null };
  if (cell?.mode === "data-table") refuse(`${place()} is a data table, which only Excel can make. Copy its values.`);
  const content = contentOf(cell);
  return "formula" in content ? { ...content, formula: copyFormula(content.formula, from, to) } : content;
}

/** A block of cells, and a whole number of such blocks to fill with it. */
type Piece = readonly [from: Area, to: Area];

const passedOver = (area: Area): string =>
  `Rows of ${formatArea(area)} that a filter hides are left out. To take them in, unfilter first.`;

/** Rows that a filter hides are neither read nor written. */
function piecesOf(source: Sheet, target: Sheet, from: Area, to: Area): Piece[] {
  const isOntoFilter = isFiltered(target, to);
  if (heightOf(from) === 1) return (isOntoFilter ? shownBlocks(target, to) : [to]).map((block) => [from, block]);
  if (!isOntoFilter && !isFiltered(source, from)) return [[from, to]];
  const isBeside = source.id === target.id && to.top === from.top;
  if (heightOf(to) > heightOf(from) || (isOntoFilter && !isBeside))
    refuse(
      `A filter hides rows, so those of ${formatArea(from)} and ${formatArea(to)} do not line up. Unfilter first.`,
    );
  let next = to.top;
  return shownBlocks(source, from).map((block) => {
    const top = isBeside ? block.top : next;
    next = top + heightOf(block);
    return [block, { ...to, top, bottom: next - 1 }];
  });
}

export function proposeCopy(snapshot: Snapshot, whole: Area, destination: Area, part: PasteType): Proposal {
  const [source, target] = [requireSheet(snapshot, whole.sheet), requireSheet(snapshot, destination.sheet)];
  const hasFormats = part === "all" || part === "formats";
  const pieces = piecesOf(source, target, whole, destination);
  const cells = pieces.flatMap(([from, to]) =>
    [...positionsIn(to)].map((at): PlacedCell => {
      const row = from.top + ((at.row - to.top) % heightOf(from));
      const column = from.left + ((at.column - to.left) % widthOf(from));
      const content =
        part === "formats"
          ? contentOf(cellAt(target, at.row, at.column))
          : copiedContent(source, { row, column }, at, part);
      return {
        ...at,
        cell: cellOf(content, hasFormats ? styleAt(source, row, column) : styleAt(target, at.row, at.column)),
      };
    }),
  );
  let sheet = withCells(target, cells);
  for (const [from, to] of hasFormats ? pieces : []) {
    const offsets = range(to.top, to.bottom + 1, heightOf(from)).flatMap((top) =>
      range(to.left, to.right + 1, widthOf(from)).map((left) => ({ down: top - from.top, across: left - from.left })),
    );
    for (const offset of offsets) sheet = withCellObjects(sheet, source, from, offset);
    if (part === "all") sheet = withRecordObjects(sheet, source, [from, to], offsets, copyFormula);
  }
  const filtered =
    heightOf(whole) > 1 ? isFiltered(source, whole) && whole : isFiltered(target, destination) && destination;
  return { edits: diffContents(snapshot, withSheet(snapshot, sheet)), notes: filtered ? [passedOver(filtered)] : [] };
}

/** `values` and `formulas` both mean the contents. `all` takes merges, rules, comments and links too. */
export function proposeClear(snapshot: Snapshot, area: Area, part: PasteType): Proposal {
  const sheet = requireSheet(snapshot, area.sheet);
  const blocks = shownBlocks(sheet, area);
  const cells = blocks
    .flatMap((block) => [...cellsIn(sheet, block)])
    .map(({ cell, ...at }) => ({
      ...at,
      cell: cellOf(
        part === "formats" ? contentOf(cell) : { value: null },
        part === "all" || part === "formats" ? undefined : cell.style,
      ),
    }));
  requireWritableSize(cells.length, formatArea(area));
  const emptied = withCells(sheet, cells);
  const cleared = part === "all" ? blocks.reduce(withoutCellObjects, emptied) : emptied;
  const notes = isFiltered(sheet, area) ? [passedOver(area)] : [];
  // An array or a data table goes only if all of it is written, and a diff would write just its first cell.
  const wholes = fixedSpans(sheet)
    .filter(({ rect }) => part !== "formats" && blocks.some((block) => covers(block, rect)))
    .map(({ rect }) => setCellsOf({ ...area, ...rect }, () => ({ value: null })));
  return { edits: [...wholes, ...diffContents(applyAll(snapshot, wholes), withSheet(snapshot, cleared))], notes };
}
