import { difference } from "es-toolkit";
import { type Area, areasOverlap, cornerOf, formatArea } from "../../formula/address.ts";
import { rectOf, sizeOf } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { findCell } from "../../workbook/cells.ts";
import { readTargets } from "../../workbook/commit.ts";
import { changesBetween, fitting } from "../../workbook/diff/compare.ts";
import type { Edit } from "../../workbook/edit.ts";
import { differingCells } from "../../workbook/edits/cells.ts";
import { differingFormats } from "../../workbook/edits/format.ts";
import { findChart } from "../../workbook/edits/objects.ts";
import { backwards, followArea, isMove, type Move, movesIn, withLaterMoves } from "../../workbook/moves.ts";
import { anchoredArea, isBookkeeping } from "../../workbook/parts/anchors.ts";
import { isSourcePart, SOURCE_PART_PREFIX } from "../../workbook/parts/names.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { joinMoves } from "../../workbook/undo/rebase.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";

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

/** Numbers that were written again as they stood, with a source, have to be checked against it all the same. */
function newlyCited(before: Snapshot, now: Snapshot, written: readonly Area[]): Area[] {
  return Object.keys(now.parts)
    .filter((name) => isSourcePart(name) && !(name in before.parts))
    .flatMap((name) => anchoredArea(now, name.slice(SOURCE_PART_PREFIX.length)) ?? [])
    .filter((area) => !written.some((other) => areasOverlap(area, other)));
}

/** The writes that verification has yet to pass. */
export class UnverifiedWork {
  private known: Batch[] = [];
  private movesSeen: number;
  /** A verification asks several times, and each answer takes a copy of all that was written. */
  private latest?: { readonly now: Snapshot; readonly writes: number; readonly change: NetChange };
  hasTakenOver = false;

  /**
   * @param moves the gate's list, which grows
   * @param earlier the work of an interrupted run. Building on it brings it into this verification
   */
  constructor(
    private readonly moves: readonly Move[],
    private earlier?: UnverifiedWork,
  ) {
    this.movesSeen = moves.length;
  }

  /** Called before the batch's own moves join the gate's list. */
  add(batch: Batch): void {
    if (batch.inverse.every(isBookkeeping)) return;
    this.takeOverEarlier();
    // Only the first snapshot is needed, and each is a whole workbook.
    const { edits, inverse, mismatches, before } = batch;
    this.batches.push({ edits, inverse, mismatches, before: this.batches.length === 0 ? before : undefined });
  }

  takeOverEarlier(): void {
    if (!this.earlier) return;
    this.known = [...this.earlier.batches];
    this.movesSeen = this.moves.length;
    this.earlier = undefined;
    this.latest = undefined;
    this.hasTakenOver = true;
  }

  /** With the moves that others have made since, for the work has to be found where it is now. */
  private get batches(): Batch[] {
    if (this.movesSeen === this.moves.length) return this.known;
    const moves = difference(this.moves.slice(this.movesSeen), this.known.at(-1)?.edits ?? []).filter(isMove);
    if (moves.length > 0 && this.known.length > 0) this.known.push({ edits: moves, inverse: backwards(moves) });
    this.movesSeen = this.moves.length;
    return this.known;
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

  /** Excel does not say which cells a chart covers, and the work knows where it put its own. */
  withChartPlaces(now: Snapshot): Snapshot {
    const placings = withLaterMoves(this.batches.flatMap(({ edits }) => edits)).flatMap(([edit, later]): Edit | [] => {
      if (edit.kind !== "set_chart" || !edit.chart?.rect) return [];
      const place = followArea({ sheet: edit.sheet, ...edit.chart.rect }, later);
      const home = place && findSheet(now, place.sheet);
      const chart = home && findChart(home, edit.name);
      return chart && !chart.rect ? { ...edit, sheet: place.sheet, chart: { rect: rectOf(place) } } : [];
    });
    return applyAll(now, placings);
  }

  /** `now` has the formats of every target. */
  netChange(now: Snapshot): NetChange {
    const { writes } = this;
    if (this.latest?.now !== now || this.latest.writes !== writes)
      this.latest = { now, writes, change: this.compareWith(now) };
    return this.latest.change;
  }

  private compareWith(now: Snapshot): NetChange {
    const { after: original, edits: inverse } = fitting(now, this.inverse).transaction;
    const edits = this.batches.flatMap((batch) => batch.edits);
    const { after: aligned, edits: moves } = fitting(original, joinMoves([], movesIn(edits))).transaction;
    const changes = changesBetween(aligned, now);
    const others = changes.filter(
      (edit) => edit.kind !== "set_cells" && edit.kind !== "format" && !isBookkeeping(edit),
    );
    const unseen = edits.filter((edit) => edit.kind === "group_lines" && findSheet(now, edit.sheet)?.levelsUnread);
    const written = changes.flatMap((edit) => (edit.kind === "set_cells" ? differingCells(aligned, edit) : []));
    return {
      written: [...written, ...newlyCited(aligned, now, written)],
      formatted: changes.flatMap((edit) => (edit.kind === "format" ? differingFormats(aligned, edit) : [])),
      structural: [...moves, ...others, ...unseen],
      inverse,
    };
  }
}

export async function netChangeOf({
  workbook,
  work,
  signal,
}: {
  workbook: WorkbookReader;
  work: UnverifiedWork;
  signal: AbortSignal;
}): Promise<{ now: Snapshot; change: NetChange }> {
  const now = await readTargets(workbook, work.inverse, signal);
  return { now, change: work.netChange(now) };
}

export const isEmpty = ({ written, formatted, structural }: NetChange): boolean =>
  written.length + formatted.length + structural.length === 0;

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
