import type { Edit } from "../workbook/edit.ts";
import type { Proof } from "./review/prover.ts";
import type { RuleName } from "./rules.ts";

/** An error is certain. A warning is true or probable, and may be intended. A note never blocks anything. */
export const SEVERITIES = ["error", "warning", "note"] as const;

export type Severity = (typeof SEVERITIES)[number];

export const worstFirst = (a: { severity: Severity }, b: { severity: Severity }): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

/** One fault, reported once for its run of cells. */
export interface Finding {
  /** The same for the same fault across scans, so that it can be dismissed. */
  readonly id: string;
  readonly rule: RuleName;
  readonly severity: Severity;
  /** The faulty cells only, as in `'My sheet'!B4:F4`. */
  readonly cells: readonly string[];
  readonly label?: string;
  /** What is wrong, with the evidence. */
  readonly message: string;
  /** The rule's own words, where `message` adds what the proof showed. */
  readonly issue?: string;
  /** Absent where the rule proposed no fix. `fix` and `edits` are present only where it held. */
  readonly proof?: Proof;
  /** The first cell's present formula or value. */
  readonly found?: string;
  /** The formula or value expected in the first cell, where it can be inferred. */
  readonly fix?: string;
  /** The edits that fix the whole run. */
  readonly edits?: readonly Edit[];
  /** How many formulas depend on the cells, at any depth. */
  readonly dependents: number;
}

/** A finding of verification. One that was there before the change is mentioned, and never held against it. */
export type ChangeFinding = Pick<Finding, "rule" | "severity" | "cells" | "message"> & { readonly inherited: boolean };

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
