import { type Area, formatArea, quoteSheet, sameName } from "../../formula/address.ts";
import { covers, heightOf, overlaps, type Rect, sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import { refuse } from "../errors.ts";
import type { Sheet, Snapshot, Table } from "../snapshot.ts";
import type { ValidationContext } from "./kind.ts";

const MOST_CELLS_PER_WRITE = 2_500_000;
/** Keeps a write to `A:A` from filling the sheet to its end. */
const MOST_ROWS_PER_WRITE = 500_000;
/** An undo may put back more than any one write took. */
const MOST_CELLS_PER_EDIT = 5_000_000;

const NAME = /^[\p{L}_\\][\p{L}\p{N}_.\\?]{0,254}$/u;

const LIKE_A_CELL = /^(?:(?:[A-W]?[A-Z]{1,2}|X[A-E][A-Z]|XF[A-D])\d{1,7}|(?:R\d*)?(?:C\d*)?|TRUE|FALSE)$/i;

export function requireWritableSize(cells: number, place: string, most = MOST_CELLS_PER_WRITE): void {
  if (cells <= most) return;
  const count = (number: number) => number.toLocaleString("en-US");
  refuse(
    `${place} has ${count(cells)} cells, and one write takes at most ${count(most)} cells. Name only the cells that are needed, or split the write.`,
  );
}

export function requireOnGrid(area: Area): void {
  if (covers(WHOLE_SHEET, area) && area.top <= area.bottom && area.left <= area.right) return;
  refuse(
    `The range on ${quoteSheet(area.sheet)} runs past the last cell, XFD1048576. Start it higher or further left.`,
  );
}

export function requireWritableArea(area: Area, { isProposal }: Pick<ValidationContext, "isProposal">): void {
  requireOnGrid(area);
  if (isProposal && heightOf(area) > MOST_ROWS_PER_WRITE)
    refuse(
      `${formatArea(area)} is too tall: one write takes at most ${MOST_ROWS_PER_WRITE.toLocaleString("en-US")} rows. Name only the rows that are needed.`,
    );
  const most = isProposal ? MOST_CELLS_PER_WRITE : MOST_CELLS_PER_EDIT;
  if (sizeOf(area) > most) requireWritableSize(sizeOf(area), formatArea(area), most);
}

export function refuseProtected({ name }: Sheet): never {
  refuse(
    `The sheet ${quoteSheet(name)} is protected. Unprotect it in Excel (Review > Unprotect Sheet), or work on another sheet.`,
  );
}

export function requireFreeName(snapshot: Snapshot, name: string, isTable: boolean): void {
  if (!NAME.test(name) || LIKE_A_CELL.test(name))
    refuse(
      `"${name}" cannot be a name. Start with a letter, use no spaces, and do not make it look like a cell, as Q1 does.`,
    );
  const tables = snapshot.sheets.flatMap((sheet) => sheet.tables);
  if ([...tables, ...(isTable ? snapshot.names : [])].some((other) => sameName(other.name, name)))
    refuse(`The name ${name} is taken by a table or a range. Choose another.`);
}

export function requireClearOf(area: Area, others: readonly (Rect | undefined)[], what: string): void {
  const rect = others.find((other) => other && overlaps(other, area));
  if (rect) refuse(`${formatArea(area)} overlaps ${what} at ${formatArea({ ...area, ...rect })}. Choose other cells.`);
}

/** Where the sheet's tables and pivot tables are. */
export const tableRects = ({ tables, objects }: Sheet, except?: Table): (Rect | undefined)[] =>
  [...tables.filter((table) => table !== except), ...objects.filter(({ kind }) => kind === "pivot")].map(
    ({ rect }) => rect,
  );
