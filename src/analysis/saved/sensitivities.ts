import { z } from "zod";
import { type Area, areaOf, type CellAddress, cornerOf } from "../../formula/address.ts";
import { findCell, valueAt } from "../../workbook/cells.ts";
import { anchoredArea } from "../../workbook/parts/anchors.ts";
import { anchoredList, anchorSchema } from "../../workbook/parts/stored-list.ts";
import type { Snapshot, Value } from "../../workbook/snapshot.ts";
import { hasCaption } from "./captions.ts";

const record = z.object({
  /** With the caption in its first row, the headings in its second, and the first input's values down its left. */
  range: anchorSchema,
  caption: z.string(),
  output: anchorSchema,
  down: anchorSchema,
  across: anchorSchema.optional(),
});

type SensitivityRecord = z.infer<typeof record>;

/** The sensitivity tables that Crossfoot has made. */
export const savedSensitivities = anchoredList("sensitivity snapshots", record, ({ range, output, down, across }) => [
  range,
  output,
  down,
  ...(across ? [across] : []),
]);

export interface Assignment {
  readonly area: Area;
  readonly value: Value;
}

/** A table where it stands now. */
export interface SensitivityTable {
  readonly record: SensitivityRecord;
  readonly area: Area;
  readonly results: Area;
  /** Its results are a data table. */
  readonly isLive: boolean;
  /** Undefined if a cell that it was calculated from has been deleted. */
  readonly source?: { readonly output: CellAddress; inputsAt(cell: CellAddress): Assignment[] };
}

function sourceOf(snapshot: Snapshot, saved: SensitivityRecord, area: Area): SensitivityTable["source"] {
  const [output, down, across] = [saved.output, saved.down, saved.across].map((anchor) =>
    anchor === undefined ? undefined : anchoredArea(snapshot, anchor),
  );
  if (!output || !down || (saved.across && !across)) return undefined;
  const inputsAt = (cell: CellAddress) => [
    { area: areaOf(cornerOf(down)), value: valueAt(snapshot, { ...cell, column: area.left }) },
    ...(across ? [{ area: areaOf(cornerOf(across)), value: valueAt(snapshot, { ...cell, row: area.top + 1 }) }] : []),
  ];
  return { output: cornerOf(output), inputsAt };
}

/** A table that has been deleted, or has lost its caption, is no longer ours. */
export function sensitivityTables(snapshot: Snapshot): SensitivityTable[] {
  return savedSensitivities.read(snapshot).flatMap((saved) => {
    const area = anchoredArea(snapshot, saved.range);
    if (!area || !hasCaption(snapshot, area, saved.caption)) return [];
    const results = { ...area, top: area.top + 2, left: area.left + 1 };
    const isLive = findCell(snapshot, cornerOf(results))?.mode === "data-table";
    return [{ record: saved, area, results, isLive, source: sourceOf(snapshot, saved, area) }];
  });
}
