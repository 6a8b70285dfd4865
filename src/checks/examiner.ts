import type { Breach } from "../analysis/locks/breach.ts";
import type { JobOptions } from "../base/job.ts";
import type { ScriptRequest, ScriptResult } from "../calc/script/script.ts";
import type { Effect, Goal, Solution, Trials, WhatIf } from "../calc/what-if/questions.ts";
import type { Area } from "../formula/address.ts";
import type { Edit } from "../workbook/edit.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import type { WorkbookReader } from "../workbook/workbook.ts";
import type { DisplacedResult } from "./displaced.ts";
import type { AuditReport, ChangeFinding } from "./finding.ts";
import type { Asked } from "./request/request.ts";
import type { Prover } from "./review/prover.ts";
import type { TieList } from "./ties/listing.ts";

export interface AuditOptions extends JobOptions {
  /** Excel's values are the truth, so they are recalculated only under manual calculation. */
  readonly host: WorkbookReader["host"];
}

export interface ChangedWork {
  readonly after: Snapshot;
  /** The workbook before the work. After a reload it is gone, and `inverse` rebuilds it. */
  readonly before?: Snapshot;
  readonly inverse: readonly Edit[];
  /** Every cell whose content was written. */
  readonly written: readonly Area[];
  /** The blocks around all that was written or formatted. */
  readonly sections: readonly Area[];
  /** The cells that read back differently from what was written. */
  readonly mismatches?: readonly string[];
  /** Without it, the rules that hold the work to the request are left out. */
  readonly asked?: Asked;
  readonly documents?: Documents;
}

/** What is attached to the conversation. */
export interface Documents {
  /** Of the PDFs and tables. */
  readonly names: readonly string[];
  readonly hashes: readonly string[];
  readonly hasPdf: boolean;
  /** One came with this request, or the work read one. */
  readonly inUse: boolean;
}

export interface Examination {
  readonly findings: readonly ChangeFinding[];
  /** What was checked, in words for the review record. */
  readonly checked: readonly string[];
  /** What was not, and why. */
  readonly notChecked: readonly string[];
  /** The work's numbers that came from attachments, if there are any. */
  readonly ties?: readonly TieList[];
  /** Why the values of the work cannot be trusted at all, if so. */
  readonly unverifiable?: string;
}

/** One check cell, or one saved assertion. */
export interface CheckResult {
  readonly label: string;
  /** A cell's address, or an assertion's formula. */
  readonly place: string;
  readonly kind: "identity" | "limit" | "master" | "assertion";
  readonly state: "passes" | "fails" | "unknown";
  /** What it shows, or why that is unknown. */
  readonly detail: string;
}

export interface CheckRun {
  readonly results: readonly CheckResult[];
  /** A sentence for each sensitivity snapshot that is outdated or could not be compared. */
  readonly snapshots: readonly string[];
}

/** Scans and what-ifs on a copy of the workbook. Asynchronous, since the pane runs them in a worker. */
export interface Examiner extends Prover {
  /** Without the findings that the user has dismissed, which `dismissed` holds. */
  audit(
    snapshot: Snapshot,
    options: AuditOptions,
  ): Promise<AuditReport & { readonly dismissed: AuditReport["findings"] }>;
  effect(snapshot: Snapshot, edits: readonly Edit[], work?: JobOptions): Promise<Effect>;
  displaced(snapshot: Snapshot, edits: readonly Edit[], work?: JobOptions): Promise<DisplacedResult[]>;
  /** The first lock that the edits would break once they are calculated. */
  lockedResults(snapshot: Snapshot, edits: readonly Edit[], work?: JobOptions): Promise<Breach | undefined>;
  /** The snapshot, with values for those formulas in the areas that have not been calculated yet. */
  withMissingValues(snapshot: Snapshot, areas: readonly Area[], work?: JobOptions): Promise<Snapshot>;
  examine(changed: ChangedWork, work?: JobOptions): Promise<Examination>;
  whatIf(snapshot: Snapshot, question: WhatIf, work?: JobOptions): Promise<Trials>;
  seekGoal(snapshot: Snapshot, goal: Goal, work?: JobOptions): Promise<Solution>;
  /** @param first edits that the workbook does not have yet */
  runChecks(snapshot: Snapshot, first: readonly Edit[], work?: JobOptions): Promise<CheckRun>;
  runScript(snapshot: Snapshot, request: ScriptRequest, work?: JobOptions): Promise<ScriptResult>;
}
