import { networkRisks } from "../../analysis/network/risks.ts";
import type { Edit } from "../../workbook/edit.ts";
import { AGENT_PART_PREFIX, MEMORY_PART } from "../../workbook/parts/names.ts";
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
export function warningsFor(workbook: Workbook, transaction: Transaction, isUndo = false): string[] {
  const irreversible = workbook
    .irreversible(transaction, isUndo)
    .map((reason) => `Undo cannot restore this exactly. ${reason}`);
  return [
    ...new Set([...networkRisks(transaction), ...irreversible, ...transaction.edits.flatMap(instructionWarning)]),
  ];
}
