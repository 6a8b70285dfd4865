import { networkRisks } from "../../analysis/network/risks.ts";
import { someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { findCell, valueAt } from "../../workbook/cells.ts";
import type { Edit } from "../../workbook/edit.ts";
import { cellsWritten } from "../../workbook/moves.ts";
import { AGENT_PART_PREFIX, MEMORY_PART } from "../../workbook/parts/names.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import type { Workbook } from "../../workbook/workbook.ts";

function instructionWarning(edit: Edit): string[] {
  if (edit.kind !== "set_part") return [];
  const isInstruction = edit.name === MEMORY_PART || edit.name.startsWith(AGENT_PART_PREFIX);
  return isInstruction
    ? ["This is saved in the file, and agents read it in later conversations, yours and other people's."]
    : [];
}

/** Why the user has to decide on these edits in person, whatever Approve all says. */
export function warningsFor(workbook: Workbook, transaction: Transaction): string[] {
  const irreversible = workbook
    .irreversible(transaction)
    .map((reason) => `Undo cannot restore this exactly. ${reason}`);
  return [
    ...new Set([...networkRisks(transaction), ...irreversible, ...transaction.edits.flatMap(instructionWarning)]),
  ];
}

const MOST_PLACES = 6;

/** A sort or a move also puts values where formulas were, but loses none. */
function overtyping({ aligned, after, edits }: Transaction): string[] {
  const written = cellsWritten(edits);
  const holdsFormula = (snapshot: Snapshot) => (cell: CellAddress) => findCell(snapshot, cell)?.formula !== undefined;
  const old = written.filter(holdsFormula(aligned));
  const typed = old.filter((cell) => !holdsFormula(after)(cell) && valueAt(after, cell) !== null);
  if (typed.length < 2 || written.filter(holdsFormula(after)).length >= old.length) return [];
  const places = someOf(coalesceCells(typed).map(formatArea), MOST_PLACES);
  return [`This types values over ${typed.length} formulas, in ${places}.`];
}

/** Why Approve all does not cover edits that can be undone, and that a batch run may make. */
export const cautionsFor = (transaction: Transaction): string[] => overtyping(transaction);
