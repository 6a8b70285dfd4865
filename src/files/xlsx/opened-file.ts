import type { Snapshot } from "../../workbook/snapshot.ts";

/** A file's workbook, and what a Snapshot does not say about it. */
export interface OpenedFile {
  readonly snapshot: Snapshot;
  /** `xlsx` covers .xlsm too, and `csv` any separator. */
  readonly format: "xlsx" | "csv";
  /** For the user: what was left as text or is not shown, and why. */
  readonly notes: readonly string[];
  /** Chart and macro sheets, whose names no new sheet may take. */
  readonly otherTabs: readonly string[];
  readonly structureProtected: boolean;
  /** The ids and sources of the sheets, tables and pivot tables that a slicer or a query may depend on. */
  readonly connected?: readonly string[];
}
