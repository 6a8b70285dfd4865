import { AreaSet } from "../analysis/structure/scan.ts";
import type { JobOptions } from "../base/job.ts";
import { groupBy } from "../base/lists.ts";
import { copyOf } from "../calc/what-if/copy.ts";
import { worstFirst } from "../checks/finding.ts";
import type { RuleFault } from "../checks/ledger.ts";
import { toFindings } from "../checks/report.ts";
import { type RuleRun, runRules } from "../checks/run-rules.ts";
import type { Area } from "../formula/address.ts";
import type { Alignment } from "./align/alignment.ts";
import type { ComparedFinding, Comparison } from "./comparison.ts";

type Placed = (fault: RuleFault) => readonly Area[];

/** Whether a fault is among some others. All that the rules said counts, since new figures can pass a cell from one rule to another. */
function finderAmong(faults: readonly RuleFault[], placesOf: Placed) {
  const serious = faults.filter(({ severity }) => severity !== "note");
  const byRule = new Map(
    [...groupBy(serious, ({ rule }) => rule)].map(([rule, group]) => [rule, new AreaSet(group.flatMap(placesOf))]),
  );
  return (fault: RuleFault, areas: readonly Area[]) =>
    fault.areas.length === 0 ? byRule.has(fault.rule) : areas.some((area) => byRule.get(fault.rule)?.overlaps(area));
}

function lacking({ scan, reported }: RuleRun, placesOf: Placed, isKnown: ReturnType<typeof finderAmong>) {
  const faults = reported.filter((fault) => fault.severity !== "note" && !isKnown(fault, placesOf(fault)));
  return toFindings(
    scan,
    faults.map((fault) => ({ ...fault, fix: undefined })),
  )
    .map(({ rule, severity, cells, label, message }): ComparedFinding => ({ rule, severity, cells, label, message }))
    .sort(worstFirst);
}

/** The audit's errors and warnings that only one version has, wherever their cells have moved. */
export function findingsBetween(
  alignment: Alignment,
  { signal }: JobOptions,
): Comparison["findings"] & { readonly failures: readonly string[] } {
  const run = (side: "old" | "now") => runRules(copyOf(alignment[side]), { isAudit: true, signal });
  const [old, now] = [run("old"), run("now")];
  const followed: Placed = ({ areas }) => areas.flatMap((area) => alignment.followArea(area) ?? []);
  const own: Placed = ({ areas }) => areas;
  return {
    added: lacking(now, own, finderAmong(old.all, followed)),
    removed: lacking(old, followed, finderAmong(now.all, own)),
    failures: [...new Set([...old.failures, ...now.failures])],
  };
}
