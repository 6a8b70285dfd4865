import { type Area, cornerOf, formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { isBookkeeping } from "../../workbook/anchors.ts";
import { findCell } from "../../workbook/cells.ts";
import { changesBetween, fitting } from "../../workbook/compare.ts";
import type { Edit } from "../../workbook/edit.ts";
import { differingCells } from "../../workbook/edits/cells.ts";
import { differingFormats } from "../../workbook/edits/format.ts";
import { backwards, type Move, movesIn } from "../../workbook/moves.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { joinMoves } from "../../workbook/undo/rebase.ts";

export interface Batch {
  readonly edits: readonly Edit[];
  readonly inverse: readonly Edit[];
  /** Absent for a batch taken from the stored journal. */
  readonly before?: Snapshot;
  readonly mismatches?: readonly string[];
}

/** What is different now, at today's addresses, all batches taken together. A change that was undone again is in none of these. */
export interface NetChange {
  readonly written: readonly Area[];
  readonly formatted: readonly Area[];
  /** All else: inserted and deleted lines at the addresses of their time, sheets, objects, sizes and settings. */
  readonly structural: readonly Edit[];
  readonly inverse: readonly Edit[];
}

/** The writes that verification has yet to pass. */
export class UnverifiedWork {
  private batches: Batch[] = [];

  add(batch: Batch): void {
    // Stored documents are not part of the model.
    if (batch.edits.every(isBookkeeping)) return;
    // Only the first snapshot is needed, and each is a whole workbook.
    const { edits, inverse, mismatches, before } = batch;
    this.batches.push({ edits, inverse, mismatches, before: this.batches.length === 0 ? before : undefined });
  }

  /** The user has moved cells in mid-run, and the work has to be found where it is now. */
  follow(moves: readonly Move[]): void {
    if (this.writes > 0) this.batches.push({ edits: moves, inverse: backwards(moves) });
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

  /** What would undo all of it, starting from today's addresses. */
  get inverse(): Edit[] {
    return this.batches.toReversed().flatMap(({ inverse }) => inverse);
  }

  get mismatches(): string[] {
    return this.batches.flatMap(({ mismatches = [] }) => mismatches);
  }

  /** `now` has the formats of every target. */
  netChange(now: Snapshot): NetChange {
    const { after: original, edits: inverse } = fitting(now, this.inverse).transaction;
    const edits = this.batches.flatMap((batch) => batch.edits);
    const { after: aligned, edits: moves } = fitting(original, joinMoves([], movesIn(edits))).transaction;
    const changes = changesBetween(aligned, now);
    const others = changes.filter(
      (edit) => edit.kind !== "set_cells" && edit.kind !== "format" && !isBookkeeping(edit),
    );
    const unseen = edits.filter((edit) => edit.kind === "group_lines" && findSheet(now, edit.sheet)?.levelsUnread);
    return {
      written: changes.flatMap((edit) => (edit.kind === "set_cells" ? differingCells(aligned, edit) : [])),
      formatted: changes.flatMap((edit) => (edit.kind === "format" ? differingFormats(aligned, edit) : [])),
      structural: [...moves, ...others, ...unseen],
      inverse,
    };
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
