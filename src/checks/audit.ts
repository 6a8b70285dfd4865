import type { Scan } from "../analysis/structure/scan.ts";
import type { JobOptions } from "../base/job.ts";
import { copyOf } from "../calc/what-if/copy.ts";
import { cornerOf } from "../formula/address.ts";
import { sizeOf } from "../formula/rect.ts";
import { dismissedFindings } from "../workbook/parts/stored-list.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { coverageOf } from "./coverage.ts";
import type { AuditOptions } from "./examiner.ts";
import { type AuditReport, type Finding, worstFirst } from "./finding.ts";
import { rankByImpact } from "./impact.ts";
import { compareWithRecalculation } from "./recalculation.ts";
import { toFindings } from "./report.ts";
import type { Fault } from "./rule.ts";
import { runRules } from "./run-rules.ts";

/** How much of the time has gone when the rules start, and when they end. */
const PROGRESS = { rules: 0.5, fixes: 0.85 };
/** In cells, for tracing dependents and again for proving fixes. A large model gets less, as each cell costs it more. */
const BUDGET = { small: 300_000, large: 50_000 };
const LARGEST_SMALL_MODEL = 20_000;

/** Everything that the rules find in a workbook, worst first. What the user has dismissed is set apart. */
export function audit(
  snapshot: Snapshot,
  { host, signal, onProgress }: Partial<AuditOptions> = {},
): AuditReport & { readonly dismissed: readonly Finding[] } {
  const stage = (from: number, to: number): JobOptions => ({
    signal,
    onProgress: (fraction) => onProgress?.(from + (to - from) * fraction),
  });
  onProgress?.(0);
  const copy = copyOf(snapshot);
  const isCurrent = host === "excel" && snapshot.calculation.mode !== "manual";
  const compared = isCurrent ? undefined : compareWithRecalculation(copy.snapshot);
  const run = runRules(copy, { isAudit: true, stale: compared?.stale, ...stage(PROGRESS.rules, PROGRESS.fixes) });
  const coverage = coverageOf(copy.snapshot, compared?.uncompared);
  const budget = coverage.formulas > LARGEST_SMALL_MODEL ? Math.max(BUDGET.large, coverage.formulas / 2) : BUDGET.small;
  const { counts, uncounted } = countDependents(run.scan, run.reported, budget);
  const found = toFindings(run.scan, run.reported)
    .map((finding, index) => ({ ...finding, dependents: counts[index] ?? 0 }))
    .sort((a, b) => worstFirst(a, b) || b.dependents - a.dependents);
  const { findings, gaps } = rankByImpact(copy, found, Math.ceil(budget), stage(PROGRESS.fixes, 1));
  const untraced = `Dependents were not traced for ${uncounted} findings, whose count is only a lower bound.`;
  const notScanned = [
    ...coverage.notScanned,
    ...run.notChecked,
    ...run.failures,
    ...(uncounted > 0 ? [untraced] : []),
    ...gaps,
  ];
  const dismissed = new Set(dismissedFindings.read(snapshot));
  onProgress?.(1);
  return {
    findings: findings.filter(({ id }) => !dismissed.has(id)),
    dismissed: findings.filter(({ id }) => dismissed.has(id)),
    coverage: { ...coverage, notScanned },
  };
}

/** Thousands of findings may each feed the whole model, so tracing stops at a budget. */
function countDependents({ graph }: Scan, faults: readonly Fault[], budget: number) {
  let [spent, uncounted] = [0, 0];
  const counts = faults.map(({ areas }) => {
    if (spent > budget) {
      const isRead = areas.some((area) => graph.isReferenced(cornerOf(area)));
      uncounted++;
      return Number(isRead);
    }
    let count = 0;
    graph.walk(areas, (formulas) => {
      count += sizeOf(formulas);
      return [];
    });
    spent += count;
    return count;
  });
  return { counts, uncounted };
}
