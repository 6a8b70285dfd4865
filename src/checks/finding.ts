import type { Edit } from "../workbook/edit.ts";

/** Notes never block anything. */
export type Severity = "error" | "warning" | "note";

/** One fault, reported once for its run of cells. */
export interface Finding {
  /** The same for the same fault across scans, so that it can be dismissed, and told apart from a new one. */
  readonly id: string;
  readonly rule: string;
  readonly severity: Severity;
  /** The faulty cells only, as in `'My sheet'!B4:F4`. */
  readonly cells: readonly string[];
  readonly label?: string;
  /** What is wrong, with the evidence. */
  readonly message: string;
  /** The first cell's present formula or value. */
  readonly found?: string;
  /** The formula or value expected in the first cell, where it can be inferred. */
  readonly fix?: string;
  /** The edits that mend the whole run. */
  readonly edits?: readonly Edit[];
  /** How many formulas depend on the cells, at any depth. */
  readonly dependents: number;
}

export interface Coverage {
  readonly sheets: number;
  readonly cells: number;
  readonly formulas: number;
  /** What was left out, and why. */
  readonly notScanned: readonly string[];
}

export interface AuditReport {
  /** Worst first. */
  readonly findings: readonly Finding[];
  readonly coverage: Coverage;
}
