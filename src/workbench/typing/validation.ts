import { allowedBy, brokenValidation } from "../../calc/what-if/validation.ts";
import { parseSource } from "../../files/xlsx/xml/source.ts";
import { type CellAddress, formatCell } from "../../formula/address.ts";
import type { LocalWorkbook } from "../../hosts/local/local-workbook.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { ValidationRule } from "../../workbook/rules.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

/** A rule that we made has no source, and stops. */
function stops({ source }: ValidationRule): boolean {
  const [entry] = parseSource(source).children();
  return !entry || (entry.flag("showErrorMessage") && (entry.get("errorStyle") ?? "stop") === "stop");
}

/**
 * What the cell's data validation has against the edits that enter something in it. A rule that cannot be calculated
 * objects to nothing. `stops` is false where its author lets such an entry in.
 */
export function objection(
  workbook: Pick<LocalWorkbook, "whatIf">,
  snapshot: Snapshot,
  cell: CellAddress,
  edits: readonly Edit[],
): { message: string; stops: boolean } | undefined {
  if (edits.length === 0) return undefined;
  const rule = brokenValidation(snapshot, [cell], (probes) => workbook.whatIf([...edits, ...probes]))?.rule;
  return (
    rule && {
      message: `${formatCell(cell)} has a validation rule that this entry breaks. ${rule.message ?? allowedBy(rule)}`,
      stops: stops(rule),
    }
  );
}
