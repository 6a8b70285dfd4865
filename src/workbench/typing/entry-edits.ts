import { isFilteredOut } from "../../analysis/filtered-rows.ts";
import { mergeAt } from "../../analysis/text-width.ts";
import { messageOf } from "../../base/wording.ts";
import { type Area, type CellAddress, coalesceCells, formatCell, formatRect } from "../../formula/address.ts";
import { LAST_COLUMN } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellsIn, isFilled, styleAt } from "../../workbook/cells.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import { formatEdits } from "../../workbook/edits/format.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { parseEntry, type TypedInput } from "./entry.ts";
import { growthEdits } from "./table-growth.ts";

const MOST_CELLS = 500_000;

/** Cells in some rows, between which a filter may hide others. */
export interface Block {
  readonly sheet: string;
  readonly rows: readonly number[];
  readonly left: number;
  readonly right: number;
}

/** What goes in a cell, which is in the block's row `down`. Undefined leaves it alone. */
export type InputAt = (snapshot: Snapshot, cell: CellAddress, down: number) => TypedInput | undefined;

export function refuseOffSheet(): never {
  refuse("That would run off the edge of the sheet. Paste further up or to the left.");
}

/** Rows of what `itemAt` gives for each cell of the block. */
export function mapCells<Item>(
  { sheet, rows, left, right }: Block,
  itemAt: (cell: CellAddress, down: number) => Item,
): Item[][] {
  if (right > LAST_COLUMN) refuseOffSheet();
  const length = right - left + 1;
  if (rows.length * length > MOST_CELLS)
    refuse(`At most ${MOST_CELLS.toLocaleString("en-US")} cells can be copied or changed at once. Select fewer.`);
  return rows.map((row, down) =>
    Array.from({ length }, (_, across) => itemAt({ sheet, row, column: left + across }, down)),
  );
}

/** The merge in which the cell lies unseen, being not its first. */
export function coveringMerge(sheet: Sheet, { row, column }: CellAddress) {
  const merge = mergeAt(sheet, row, column);
  return merge && (merge.top !== row || merge.left !== column) ? merge : undefined;
}

export function entryAt(snapshot: Snapshot, cell: CellAddress, text: string): TypedInput {
  const sheet = requireSheet(snapshot, cell.sheet);
  const [style, above] = [styleAt(sheet, cell.row, cell.column), styleAt(sheet, cell.row - 1, cell.column)];
  try {
    return parseEntry(text, style, snapshot.date1904, above);
  } catch (error) {
    refuse(`${formatCell(cell)}: ${messageOf(error)}`);
  }
}

const isBlank = ({ content }: TypedInput): boolean => "value" in content && content.value === null;

function inputsOf(snapshot: Snapshot, block: Block, inputAt: InputAt) {
  const sheet = requireSheet(snapshot, block.sheet);
  return mapCells(block, (cell, down) => {
    const input = inputAt(snapshot, cell, down);
    const merge = input && !isBlank(input) && coveringMerge(sheet, cell);
    if (merge)
      refuse(
        `${formatCell(cell)} is inside the merged cells ${formatRect(merge)}, where a value would count but not be seen. Choose cells that are not merged.`,
      );
    return input ? [{ ...cell, ...input }] : [];
  }).flat(2);
}

/** The edits of entering something in each cell of the block. A table that they add a row to grows first. */
export function enteringEdits(snapshot: Snapshot, block: Block, inputAt: InputAt): Edit[] {
  const { sheet: name, rows, left, right } = block;
  const sheet = requireSheet(snapshot, name);
  const asItIs = inputsOf(snapshot, block, inputAt);
  const values = asItIs.filter((input) => "value" in input.content && !isBlank(input));
  const growth = growthEdits(snapshot, sheet, values);
  // The new row's formats decide what its typing means.
  const inputs = growth.length > 0 ? inputsOf(applyAll(snapshot, growth), block, inputAt) : asItIs;
  const keyOf = (row: number, column: number) => row * (LAST_COLUMN + 1) + column;
  const byCell = new Map(inputs.map((input) => [keyOf(input.row, input.column), input]));
  const [top = 0, bottom = -1] = [rows[0], rows.at(-1)];
  const area = { sheet: name, top, bottom, left, right };
  const contents = setCellsOf(area, (row, column) => byCell.get(keyOf(row, column))?.content ?? null);
  const formats = formatEdits(name, inputs, ({ row, column }) => {
    const numberFormat = byCell.get(keyOf(row, column))?.numberFormat;
    return numberFormat ? { numberFormat } : undefined;
  });
  return inputs.length > 0 ? [...growth, contents, ...formats] : [];
}

export function typingEdits(snapshot: Snapshot, { sheet, row, column }: CellAddress, text: string): Edit[] {
  const block = { sheet, rows: [row], left: column, right: column };
  return enteringEdits(snapshot, block, (now, cell) => entryAt(now, cell, text));
}

/**
 * Empties the areas, at the cost of their filled cells alone. A spilled value goes only with its formula.
 * @param shown their sheet as the grid draws it
 */
export function clearingEdits(snapshot: Snapshot, areas: readonly Area[], shown: Sheet): Edit[] {
  const filled = areas.flatMap((area) =>
    [...cellsIn(requireSheet(snapshot, area.sheet), area)]
      .filter(({ row, cell }) => isFilled(cell) && !cell.spilled && !isFilteredOut(shown, row))
      .map(({ row, column }) => ({ sheet: area.sheet, row, column })),
  );
  return coalesceCells(filled).map((area) => setCellsOf(area, () => ({ value: null })));
}
