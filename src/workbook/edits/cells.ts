import { type Area, cornerOf, formatArea, formatCell, formatRect } from "../../formula/address.ts";
import { mapTableReferences } from "../../formula/follow-tables.ts";
import {
  contains,
  intersection,
  LAST_COLUMN,
  LAST_ROW,
  positionsIn,
  type Rect,
  rectsWhere,
  sizeOf,
} from "../../formula/rect.ts";
import { cellAt, fixedSpans, type SheetDraft, spanRect, styleAt } from "../cells.ts";
import {
  type Content,
  cellOf,
  contentOf,
  eachWritten,
  type SetCells,
  sameContent,
  setCellsOf,
  type WrittenCell,
  writtenCells,
} from "../content.ts";
import { refuse } from "../errors.ts";
import { requireSheet } from "../resolve.ts";
import { mapShared } from "../same-data.ts";
import { findSheet, LONGEST_TEXT, type Sheet, type Snapshot, type Span } from "../snapshot.ts";
import { followHeaders, touchesHeader } from "../tables.ts";
import { type EditKind, patching, sheetOrEmpty, shiftPieces, type ValidationContext } from "./kind.ts";
import { refuseProtected, requireWritableArea, requireWritableSize } from "./limits.ts";

const contentAt = ({ area, cells }: SetCells, row: number, column: number) =>
  contains(area, row, column) ? cells[row - area.top]?.[column - area.left] : undefined;

function write(draft: SheetDraft, edit: SetCells): void {
  const { sheet } = draft;
  for (const { row, column } of writtenCells(edit, (_, row, column) => cellAt(sheet, row, column)?.span)) {
    // A spill goes with the formula that made it.
    const cell = cellAt(sheet, row, column);
    for (const child of cell?.span ? positionsIn(spanRect({ row, column, cell })) : []) {
      const { spilled, style } = cellAt(sheet, child.row, child.column) ?? {};
      if (spilled) draft.setCell(child.row, child.column, cellOf({ value: null }, style));
    }
  }
  eachWritten(edit, (content, row, column) => draft.setCell(row, column, cellOf(content, styleAt(sheet, row, column))));
}

/** How many of its cells the edit writes. */
function writtenIn(edit: SetCells, rect: Rect): number {
  const shared = intersection(rect, edit.area);
  return shared ? [...positionsIn(shared)].filter(({ row, column }) => contentAt(edit, row, column)).length : 0;
}

const isBlock = ({ span }: { readonly span?: Span }): boolean => !!span && span.rows * span.columns > 1;

/** Whether it enters or replaces a formula of several cells. */
function changesBlocks(sheet: Sheet | undefined, edit: SetCells): boolean {
  const blocks = writtenCells(edit, (content, row, column) => {
    const old = sheet && cellAt(sheet, row, column);
    return (old?.mode && isBlock(old)) || ("formula" in content && isBlock(content));
  });
  return blocks.length > 0;
}

function validateMerges(sheet: Sheet, edit: SetCells): void {
  for (const merge of sheet.merges) {
    const shared = intersection(merge, edit.area);
    for (const { row, column } of shared ? positionsIn(shared) : []) {
      const content = contentAt(edit, row, column);
      const isCorner = row === merge.top && column === merge.left;
      if (isCorner || !content || ("value" in content && content.value === null)) continue;
      refuse(
        `${formatCell({ sheet: sheet.name, row, column })} is inside the merged range ${formatRect(merge)}, where it would not be seen. Write to the range's first cell, and give null for the others.`,
      );
    }
  }
}

function validateBlocks(sheet: Sheet, edit: SetCells, { isProposal, batch }: ValidationContext): void {
  for (const { rect, what } of fixedSpans(sheet)) {
    const written = writtenIn(edit, rect);
    // An undo replaces the whole block by writing its top-left cell.
    if (written === 0 || written === sizeOf(rect) || (!isProposal && contentAt(edit, rect.top, rect.left))) continue;
    refuse(
      `${formatArea({ sheet: sheet.name, ...rect })} is ${what}, and Excel cannot change part of one. Write all of it, or leave it alone.`,
    );
  }
  const pivot = sheet.objects.find(({ kind, rect }) => kind === "pivot" && rect && writtenIn(edit, rect) > 0);
  // The undo that brings back a pivot table brings back its cells too.
  if (pivot && (isProposal || !batch.some(({ kind }) => kind === "set_pivot")))
    refuse(
      `${formatArea(edit.area)} is in the pivot table ${pivot.name}, which only Excel can change. Choose other cells.`,
    );
}

/** Excel treats a file as damaged if a formula outside any table refers to "this table". */
function tableProblem(sheet: Sheet, { row, column, content }: WrittenCell): string | undefined {
  if (!("formula" in content) || !content.formula.includes("[")) return undefined;
  if (sheet.tables.some(({ rect }) => contains(rect, row, column))) return undefined;
  // No table has an empty name, so this finds just the references that name none. LAMBDA's optional parameters look alike.
  const bare = mapTableReferences(content.formula, "", true, ({ sections }) => (sections.length > 0 ? "" : undefined));
  return bare === content.formula
    ? undefined
    : `${content.formula} works only inside a table. Redefine the table to take in this cell, or use addresses.`;
}

function lengthProblem(content: Content): string | undefined {
  const isTooLong = "value" in content && typeof content.value === "string" && content.value.length > LONGEST_TEXT;
  if (!isTooLong) return undefined;
  return `a cell holds at most ${LONGEST_TEXT.toLocaleString("en-US")} characters. Split the text across cells.`;
}

/** The cells that the edit would really change. */
export function differingCells(snapshot: Snapshot, edit: SetCells): Area[] {
  const sheet = sheetOrEmpty(snapshot, edit.area.sheet);
  const rects = rectsWhere(edit.area, (row, column) => {
    const content = contentAt(edit, row, column);
    return !!content && !sameContent(contentOf(cellAt(sheet, row, column)), content);
  });
  return rects.map((rect) => ({ sheet: edit.area.sheet, ...rect }));
}

const plain = patching((edit: SetCells) => edit.area, write);

export const SET_CELLS: EditKind<SetCells> = {
  ...plain,
  needsNoDetails: true,
  passesProtection: true,
  apply: (snapshot, edit) => followHeaders(plain.apply(snapshot, edit), edit),
  patch: (before, edit) =>
    touchesHeader(before, edit) || changesBlocks(findSheet(before, edit.area.sheet), edit)
      ? undefined
      : plain.patch(before, edit),
  effect: (before, edit) => (touchesHeader(before, edit) ? "any" : "traced"),
  isUndoneByOpposite: (before, edit) => !touchesHeader(before, edit),
  opposite(before, edit) {
    const sheet = requireSheet(before, edit.area.sheet);
    return [
      setCellsOf(edit.area, (row, column) =>
        contentAt(edit, row, column) ? contentOf(cellAt(sheet, row, column)) : null,
      ),
    ];
  },
  shift: (edit, shift) =>
    shiftPieces(edit.area, shift).map(({ area, by }) => {
      const [down, across] = shift.axis === "rows" ? [by, 0] : [0, by];
      return setCellsOf(area, (row, column) => contentAt(edit, row - down, column - across) ?? null);
    }),
  mapFormulas(edit, rewrite) {
    const mapped = (content: Content | null) =>
      content && "formula" in content ? { ...content, formula: rewrite(content.formula, edit.area.sheet) } : content;
    return { ...edit, cells: mapShared(edit.cells, (row) => mapShared(row, mapped)) };
  },
  *formulas(edit, isProposal) {
    // A mode marks a formula that undo is putting back. TABLE is no function, and is never typed.
    for (const cell of writtenCells(edit, (content) => "formula" in content))
      if ("formula" in cell.content && cell.content.mode !== "data-table" && (isProposal || !cell.content.mode))
        yield [cell.content.formula, () => formatCell(cell)];
  },
  validate(before, edit, context) {
    const sheet = requireSheet(before, edit.area.sheet);
    requireWritableArea(edit.area, context);
    if (context.isProposal) validateMerges(sheet, edit);
    validateBlocks(sheet, edit, context);
    for (const cell of writtenCells(
      edit,
      (content) => sheet.protected || "formula" in content || lengthProblem(content),
    )) {
      if (sheet.protected && !styleAt(sheet, cell.row, cell.column)?.unlocked) refuseProtected(sheet);
      const problem = lengthProblem(cell.content) ?? (context.isProposal && tableProblem(sheet, cell));
      if (problem) refuse(`${formatCell(cell)}: ${problem}`);
    }
  },
  differences: (snapshot, edit) => differingCells(snapshot, edit).map(formatArea),
};

/** Writes rows from the top-left cell of `start`. A short row leaves its other cells alone. */
export function rowsAt(start: Area, rows: readonly (readonly (Content | null)[])[]): SetCells {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const area = { ...start, bottom: start.top + rows.length - 1, right: start.left + width - 1 };
  const place = formatCell(cornerOf(start));
  if (area.bottom > LAST_ROW || area.right > LAST_COLUMN)
    refuse(`The cells run off the edge of the sheet from ${place}.`);
  requireWritableSize(rows.length * width, `The write at ${place}`);
  requireWritableArea(area, { isProposal: true });
  return setCellsOf(area, (row, column) => rows[row - area.top]?.[column - area.left] ?? null);
}
