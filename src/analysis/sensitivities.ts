import { z } from "zod";
import { type Area, areaOf, type CellAddress, cornerOf, parseArea } from "../formula/address.ts";
import { cellsIn, valueAt } from "../workbook/cells.ts";
import { findSheet, type Snapshot } from "../workbook/snapshot.ts";
import { storedList } from "../workbook/stored-list.ts";
import type { Value } from "../workbook/value.ts";
import { landmark, locate } from "./landmarks.ts";

const record = z.object({
  /** With the caption in its first row, the headings in its second, and the first input's values down its left. */
  range: z.string(),
  caption: z.string(),
  output: landmark,
  down: landmark,
  across: landmark.optional(),
});

type SensitivityRecord = z.infer<typeof record>;

/** The tables of typed results that `write_range` has made. */
export const savedSensitivities = storedList("sensitivity snapshots", record);

export interface Assignment {
  readonly area: Area;
  readonly value: Value;
}

/** A table where it stands now. */
export interface SensitivityTable {
  readonly record: SensitivityRecord;
  readonly area: Area;
  readonly results: Area;
  /** Undefined if a sheet that it was calculated from is gone. */
  readonly source?: { readonly output: CellAddress; inputsAt(cell: CellAddress): Assignment[] };
}

/** A table goes where its caption goes, and without one it is no longer ours. */
function placeOf(snapshot: Snapshot, { range, caption }: SensitivityRecord): Area | undefined {
  const saved = parseArea(range);
  if (!saved) return undefined;
  const home = findSheet(snapshot, saved.sheet);
  if (home && valueAt(snapshot, cornerOf(saved)) === caption) return { ...saved, sheet: home.name };
  for (const sheet of home ? [home] : snapshot.sheets) {
    for (const { row: top, column: left, cell } of cellsIn(sheet)) {
      if (cell.value !== caption) continue;
      const [bottom, right] = [saved.bottom + top - saved.top, saved.right + left - saved.left];
      return { sheet: sheet.name, top, left, bottom, right };
    }
  }
  return undefined;
}

function sourceOf(snapshot: Snapshot, saved: SensitivityRecord, area: Area): SensitivityTable["source"] {
  const [output, down, across] = [saved.output, saved.down, saved.across].map((mark) => mark && locate(snapshot, mark));
  if (!output || !down || (saved.across && !across)) return undefined;
  const inputsAt = (cell: CellAddress) => [
    { area: areaOf(down), value: valueAt(snapshot, { ...cell, column: area.left }) },
    ...(across ? [{ area: areaOf(across), value: valueAt(snapshot, { ...cell, row: area.top + 1 }) }] : []),
  ];
  return { output, inputsAt };
}

export function sensitivityTables(snapshot: Snapshot): SensitivityTable[] {
  return savedSensitivities.read(snapshot).flatMap((saved) => {
    const area = placeOf(snapshot, saved);
    if (!area) return [];
    const results = { ...area, top: area.top + 2, left: area.left + 1 };
    return [{ record: saved, area, results, source: sourceOf(snapshot, saved, area) }];
  });
}
