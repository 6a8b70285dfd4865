import { stalePlaces } from "../../agent/gate/staleness.ts";
import type { Run } from "../../agent/run.ts";
import type { Finding } from "../../checks/finding.ts";
import { anyOverlap, targetsOf } from "../../checks/review/trial.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

export type Fixable = Pick<Finding, "cells" | "edits">;

/** The workbook that findings were made on, with the number of the gate's moves by then. */
export interface Baseline {
  readonly snapshot: Snapshot;
  readonly moves: number;
}

export interface Fixes {
  readonly findings: readonly Fixable[];
  readonly source: "scan" | "review";
  /** For the card, which shows them as code's own words. */
  readonly notes: readonly string[];
  readonly baseline: Baseline;
}

/** Tries the fixes together on the workbook as it is now, and puts them on one card. True if that was applied. */
export async function proposeFixes(run: Run, { findings, source, notes, baseline }: Fixes): Promise<boolean> {
  const { gate, workbook, examiner, signal } = run;
  const edits = findings.flatMap((finding) => finding.edits ?? []);
  const targets = findings.map((finding) => targetsOf(finding.edits ?? []));
  const rival = findings.find((_, index) => anyOverlap(targets[index] ?? [], targets.slice(0, index).flat()));
  if (rival) refuse(`Two of these fixes write to ${rival.cells.join(", ")}. Choose one of them.`);
  const now = await workbook.read({ fresh: true, signal });
  const moved = stalePlaces(baseline.snapshot, now, edits, gate.moves.slice(baseline.moves));
  if (moved.length > 0) refuse(`${moved.join(", ")} changed after the ${source}. Run it again before fixing that.`);
  const proof = await examiner.proveFix(now, edits, { signal });
  const subject = findings.length === 1 ? "The fix is withheld" : "Together these fixes are withheld";
  if (!proof.proved) refuse(`${subject}, since ${proof.reason}.`);
  const { status } = await gate.propose({ edits, notes }, run, { name: source === "scan" ? "Audit" : "Review" });
  if (status === "read-only") refuse("Plan mode makes no changes. Switch to Work to fix a finding.");
  if (status === "unchanged") refuse("There is nothing to fix: the workbook already has this.");
  return status === "applied";
}
