import { openTable, requireTable } from "../agent/attachment.ts";
import type { ToolContext } from "../agent/tool.ts";
import type { Area } from "../formula/address.ts";
import { filledArea } from "../workbook/filled-area.ts";
import type { Snapshot } from "../workbook/snapshot.ts";

/** A range of an attached table, by default all of its first sheet, with results for formulas that were saved without. */
export async function attachedRange(
  { name, range }: { name: string; range?: string },
  { attachments, examiner, signal }: ToolContext,
): Promise<{ source: Snapshot; area: Area; notes: readonly string[] }> {
  const { snapshot, notes, format } = await openTable(requireTable(attachments, name));
  const area = filledArea(snapshot, range || (snapshot.sheets[0]?.name ?? ""));
  return {
    source: format === "csv" ? snapshot : await examiner.withMissingValues(snapshot, [area], { signal }),
    area,
    notes,
  };
}
