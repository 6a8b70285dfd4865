import { type Area, cornerOf, formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { apply } from "../../workbook/apply.ts";
import { findCell } from "../../workbook/cells.ts";
import { differences, differingAreas, stateOf } from "../../workbook/differences.ts";
import { type Edit, sheetOf } from "../../workbook/edit.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";

export interface Batch {
  readonly edits: readonly Edit[];
  readonly inverse: readonly Edit[];
  /** Absent for a batch taken from the stored journal. */
  readonly before?: Snapshot;
  readonly mismatches?: readonly string[];
}

/** What is different now, all batches taken together. A change that was undone again is in none of these. */
export interface NetChange {
  readonly written: readonly Area[];
  readonly formatted: readonly Area[];
  /** Sheets, widths and settings. */
  readonly structural: readonly Edit[];
  readonly inverse: readonly Edit[];
}

/** The writes that verification has yet to pass. */
export class UnverifiedWork {
  private batches: Batch[] = [];

  add(batch: Batch): void {
    // Stored documents are not part of the model.
    if (batch.edits.every(({ kind }) => kind === "set_part")) return;
    // Only the first snapshot is needed, and each is a whole workbook.
    const { edits, inverse, mismatches, before } = batch;
    this.batches.push({ edits, inverse, mismatches, before: this.batches.length === 0 ? before : undefined });
  }

  /** Takes in the work of an interrupted run, which came first. */
  carryOver(earlier: UnverifiedWork): void {
    this.batches = [...earlier.batches, ...this.batches];
  }

  get writes(): number {
    return this.batches.length;
  }

  get before(): Snapshot | undefined {
    return this.batches[0]?.before;
  }

  get edits(): Edit[] {
    return this.batches.flatMap(({ edits }) => edits);
  }

  get mismatches(): string[] {
    return this.batches.flatMap(({ mismatches = [] }) => mismatches);
  }

  /** `now` has the formats of every target. */
  netChange(now: Snapshot): NetChange {
    let original = now;
    // The user may have deleted a sheet since.
    const inverse = this.batches
      .toReversed()
      .flatMap((batch) => batch.inverse)
      .filter((edit) => {
        const sheet = sheetOf(edit);
        if (sheet !== undefined && edit.kind !== "add_sheet" && !findSheet(original, sheet)) return false;
        original = apply(original, edit);
        return true;
      });
    const state = stateOf(now, this.edits);
    const changed = (kind: "set_cells" | "format") =>
      state.flatMap((edit) => (edit.kind === kind ? differingAreas(original, edit) : []));
    const others = state.filter(({ kind }) => kind !== "set_cells" && kind !== "format" && kind !== "set_part");
    const structural = others.filter((edit) => differences(original, edit).length > 0);
    return { written: changed("set_cells"), formatted: changed("format"), structural, inverse };
  }
}

/** At most one cell, and no structure. A formula that spills fills more than one. */
export function isTrivial(now: Snapshot, { written, formatted, structural }: NetChange): boolean {
  const areas = [...written, ...formatted];
  const spills = (area: Area) => {
    const { rows = 1, columns = 1 } = findCell(now, cornerOf(area))?.span ?? {};
    return rows * columns > 1;
  };
  const isOneCell = new Set(areas.map(formatArea)).size <= 1 && areas.every((area) => sizeOf(area) === 1);
  return structural.length === 0 && isOneCell && !written.some(spills);
}
