import type { ToolContext } from "../agent/tool.ts";
import type { Area } from "../formula/address.ts";
import type { Snapshot } from "../workbook/snapshot.ts";

/** With the formats of the areas, and with results for the formulas that earlier calls on the card wrote there. */
export async function readFully(
  { workbook, examiner, signal, card }: ToolContext,
  areas: readonly Area[],
): Promise<Snapshot> {
  const snapshot = await workbook.read({ fresh: areas, formats: areas, details: true, signal });
  return card?.edits.length ? examiner.withMissingValues(snapshot, areas, { signal }) : snapshot;
}
