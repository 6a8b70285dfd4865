import type { JobOptions } from "../base/job.ts";
import type { Finding } from "../checks/finding.ts";
import type { Edit } from "../workbook/edit.ts";
import type { Snapshot } from "../workbook/snapshot.ts";

/** A value as JSON has it. An error value and a formula are their text. */
export type Plain = number | string | boolean | null;

/** A sheet, whole rows or columns, or a block of cells that came, went or moved. */
export interface StructureChange {
  readonly kind: "inserted" | "deleted" | "moved" | "sorted" | "renamed";
  readonly what: "sheet" | "rows" | "columns" | "cells";
  /** A sheet's name, or lines as in `Model!4:6`. null in the version that lacks them. */
  readonly old: string | null;
  readonly new: string | null;
  /** The cells with content that came or went with it. They are not listed as changes. */
  readonly cells: number;
  readonly description: string;
}

/** In the order in which a reader wants them. */
export const CHANGE_KINDS = [
  "hardcode",
  "formula",
  "input",
  "name",
  "label",
  "hidden",
  "validation",
  "setting",
  "object",
  "format",
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** One edit, with all the cells that it was filled over. */
export interface Change {
  readonly kind: ChangeKind;
  /** An address, a sheet or a name. null in the version that lacks it. */
  readonly old: string | null;
  readonly new: string | null;
  /** Of the first cell. */
  readonly before: Plain;
  readonly after: Plain;
  readonly label?: string;
  /** For a reader: values in their number formats, and the old formula as it would read at the new addresses. */
  readonly shown: {
    readonly before: string;
    readonly after: string;
    /** Of a formula that was typed over. */
    readonly result?: string;
  };
  /** Each cell in reading order, where the first does not speak for them all. */
  readonly each?: readonly Pick<Change, "old" | "new" | "before" | "after">[];
  /** What puts it back in the new version. Absent where no edit can, as for a formula that read a deleted row. */
  readonly revert?: readonly Edit[];
}

export interface Step {
  readonly label: string;
  readonly cells: readonly string[];
  /** Its first cells were deleted, and have their old address. */
  readonly isDeletion?: true;
  readonly delta: number;
  readonly shown: string;
  /** Indexes into `Comparison.changes`. */
  readonly changes: readonly number[];
}

/** `from`, plus each step's `delta` in order, plus `unexplained`, is `to`. */
export interface Bridge {
  /** Its address in the new version. */
  readonly output: string;
  readonly old: string | null;
  readonly label: string;
  readonly from: Plain;
  readonly to: Plain;
  readonly steps: readonly Step[];
  /** null where `from` or `to` is not a number. */
  readonly unexplained: number | null;
  /** Why something is unexplained. */
  readonly reason?: string;
  readonly shown: Readonly<Record<"from" | "to" | "change" | "unexplained", string>>;
}

export type ComparedFinding = Pick<Finding, "rule" | "severity" | "cells" | "label" | "message">;

export interface Comparison {
  readonly old: string;
  readonly new: string;
  /** They are not versions of one workbook, so nothing was compared. */
  readonly unrelated: boolean;
  readonly structure: readonly StructureChange[];
  readonly changes: readonly Change[];
  /** How many formulas are as they were and have another result. */
  readonly effects: number;
  readonly bridges: readonly Bridge[];
  /** The audit's errors and warnings. Removed ones have their old addresses. */
  readonly findings: { readonly added: readonly ComparedFinding[]; readonly removed: readonly ComparedFinding[] };
  readonly notCompared: readonly string[];
}

export interface CompareRequest {
  /** Cells or names, in the new version. By default, the key outputs. */
  readonly outputs?: readonly string[];
  /** The column that identifies a list's records, in the new version, as in `Sales!A:A`. */
  readonly keys?: readonly string[];
  /** Edits that make the old version, where only a later one is at hand. */
  readonly rewind?: readonly Edit[];
}

export type Compare = (old: Snapshot, now: Snapshot, request: CompareRequest, work?: JobOptions) => Promise<Comparison>;

export const hasMoved = ({ from, to, shown }: Bridge): boolean => from !== to && shown.change !== "";

export const differs = ({ unrelated, structure, changes, effects }: Comparison): boolean =>
  unrelated || structure.length > 0 || changes.length > 0 || effects > 0;
