import { partition } from "es-toolkit";
import { someOf } from "../../base/wording.ts";
import { formatCell, quoteSheet } from "../../formula/address.ts";
import { breaks } from "../../formula/follow.ts";
import { contains, WHOLE_SHEET } from "../../formula/rect.ts";
import { linesRect } from "../../formula/shift.ts";
import { cellsIn, findCell, isFilled, valueAt } from "../../workbook/cells.ts";
import { applyFitting, lostInRoundTrip } from "../../workbook/diff/compare.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { DeleteLines } from "../../workbook/edits/insert-delete.ts";
import type { RemoveSheet } from "../../workbook/edits/sheets.ts";
import { findName } from "../../workbook/edits/workbook.ts";
import { refuse, WorkbookError } from "../../workbook/errors.ts";
import { linesName } from "../../workbook/lines.ts";
import { backwards, followCell, type Move, movesIn } from "../../workbook/moves.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { hasMoved, type Landmark } from "../../workbook/undo/landmarks.ts";
import { joinMoves, rebase } from "../../workbook/undo/rebase.ts";
import type { Change } from "../change.ts";
import { isBearing, isDoubtful } from "./bearings.ts";

/** What undoes a change, or redoes one that is undone, at the addresses that the steps before it leave. */
export interface Reversal {
  readonly change: Change;
  readonly edits: readonly Edit[];
}

export const editsOf = (steps: readonly Reversal[]): Edit[] => steps.flatMap(({ edits }) => edits);

export const following = (change: Change, moves: readonly Move[]): Change =>
  moves.length === 0 ? change : { ...change, since: joinMoves(change.since, moves) };

/** The undo of a change and then its redo, or the other way round for one that is undone. */
const roundTrip = ({ state, inverse: undo, result: redo }: Change) =>
  state === "undone" ? ([redo, undo] as const) : ([undo, redo] as const);

/** Puts the change's name before the cause of a refusal. */
export function explaining<Result>({ title, state }: Change, attempt: () => Result): Result {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof WorkbookError)) throw error;
    const cause = error.message.replace(/\.$/, "");
    refuse(`"${title}" cannot be ${state === "undone" ? "redone" : "undone"}: ${cause}.`);
  }
}

/** Throws if the cells of the change have been deleted since. */
export function stepFor(stored: Change, earlier: readonly Reversal[]): Reversal {
  const change = following(stored, movesIn(editsOf(earlier)));
  return { change, edits: explaining(change, () => rebase(roundTrip(change)[0], change.since)) };
}

/** The sheets on which lines have been inserted or deleted behind our back, named for a reader. */
export function movedSheets(now: Snapshot, landmarks: readonly Landmark[]): string[] {
  const moved = landmarks.filter((landmark) => hasMoved(now, landmark));
  return [...new Set(moved.map(({ sheet }) => `the rows or columns of ${quoteSheet(sheet)}`))];
}

/** Compares at the change's own addresses, by taking back the moves that came after it. */
function requireUnchanged(now: Snapshot, change: Change): void {
  const unmoved = applyFitting(now, backwards(change.since));
  const returned = change.deleted.filter((cell) => valueAt(unmoved, cell) === cell.value);
  const [bearings, landmarks] = partition(change.landmarks, isBearing);
  const moved = [...movedSheets(unmoved, landmarks), ...returned.map(formatCell)];
  if (moved.length > 0)
    refuse(`${someOf(moved)} moved while Crossfoot was not looking, so it could hit the wrong cells`);
  const places = someOf(lostInRoundTrip(unmoved, ...roundTrip(change)));
  const doubtful = bearings.find((bearing) => isDoubtful(unmoved, bearing, landmarks));
  if (places === "" && doubtful)
    refuse(
      `the ${doubtful.axis} of ${quoteSheet(doubtful.sheet)} may have moved while Crossfoot was not looking, and nothing there shows where its cells are now`,
    );
  if (places === "") return;
  const addresses = change.since.length > 0 ? " (as the addresses were then)" : "";
  if (change.state === "undone") refuse(`${places}${addresses} changed since it was undone`);
  refuse(`${places}${addresses} changed after it, and undoing would overwrite that. Undo the later change first`);
}

/** By the time that an undo or redo deletes lines or a sheet, it has taken away all that it knew of in them. */
function requireUnused(before: Snapshot, after: Snapshot, edit: DeleteLines | RemoveSheet): void {
  const sheet = requireSheet(before, edit.sheet);
  const isSheet = edit.kind === "remove_sheet";
  const removal = `it would remove ${isSheet ? `the sheet ${quoteSheet(sheet.name)}` : linesName(edit)}`;
  for (const { row, column, cell } of cellsIn(
    sheet,
    isSheet ? WHOLE_SHEET : linesRect(edit.axis, [edit.first, edit.last]),
  )) {
    // Excel fills a table's new lines by itself.
    const isExcels = cell.spilled || (!isSheet && sheet.tables.some(({ rect }) => contains(rect, row, column)));
    if (isFilled(cell) && !isExcels)
      refuse(
        `${removal}, and ${formatCell({ sheet: sheet.name, row, column })} is no longer empty. Undo or clear that first`,
      );
  }
  const broken = modelNames(before.names).find((name) => breaks(name.formula, findName(after, name)?.formula));
  if (broken) refuse(`${removal}, which the name ${broken.name} refers to. Change that name first`);
  for (const other of before.sheets) {
    for (const { row, column, cell } of cellsIn(other)) {
      const address = { sheet: other.name, row, column };
      const moved = cell.formula !== undefined && followCell(address, [edit]);
      if (moved && breaks(cell.formula, findCell(after, moved)?.formula))
        refuse(`${removal}, which ${formatCell(address)} refers to. Change that formula first`);
    }
  }
}

/** Throws unless it would overwrite nothing that came after the change. */
export function requireSafe(now: Snapshot, { change, edits }: Reversal): Transaction {
  return explaining(change, () => {
    requireUnchanged(now, change);
    const transaction = new Transaction(now, edits);
    for (const step of transaction.steps()) {
      const [edit] = step.edits;
      if (edit?.kind === "delete_lines" || edit?.kind === "remove_sheet") requireUnused(step.before, step.after, edit);
    }
    return transaction;
  });
}
