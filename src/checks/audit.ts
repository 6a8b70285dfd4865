import { RectIndex } from "../analysis/graph/rect-index.ts";
import { type Scan, scanOf } from "../analysis/structure/scan.ts";
import { messageOf } from "../base/errors.ts";
import { sizeOf } from "../formula/rect.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { coverageOf } from "./coverage.ts";
import type { AuditReport, Severity } from "./finding.ts";
import { type Entry, Ledger, toFindings } from "./report.ts";
import { RULES } from "./rules.ts";

const RANK: Readonly<Record<Severity, number>> = { error: 0, warning: 1, note: 2 };
/** The share of the time that goes on the graph, before any rule runs. */
const PREPARATION = 0.4;
/** How many cells the dependents of all findings may visit, at least. */
const LEAST_BUDGET = 300_000;

/** Everything that the rules find in a calculated workbook, worst first. */
export function audit(snapshot: Snapshot, { onProgress }: { onProgress?(fraction: number): void } = {}): AuditReport {
  onProgress?.(0);
  const scan = scanOf(snapshot);
  const coverage = coverageOf(snapshot);
  const notScanned = [...coverage.notScanned];
  const ledger = new Ledger();
  for (const [index, rule] of RULES.entries()) {
    onProgress?.(PREPARATION + ((1 - PREPARATION) * index) / (RULES.length + 1));
    try {
      for (const fault of rule.find(scan, ledger.isReported)) ledger.add(rule.name, fault);
    } catch (error) {
      notScanned.push(`The rule ${rule.name} did not finish: ${messageOf(error)}`);
    }
  }
  const entries = withoutRepeats(ledger.entries).sort((a, b) => RANK[a.severity] - RANK[b.severity]);
  const { counts, uncounted } = countDependents(scan, entries, Math.max(LEAST_BUDGET, 2 * coverage.formulas));
  if (uncounted > 0)
    notScanned.push(`Dependents were not traced for ${uncounted} findings, whose count is only a lower bound.`);
  const findings = toFindings(scan, entries)
    .map((finding, index) => ({ ...finding, dependents: counts[index] ?? 0 }))
    .sort((a, b) => RANK[a.severity] - RANK[b.severity] || b.dependents - a.dependents);
  onProgress?.(1);
  return { findings, coverage: { ...coverage, notScanned } };
}

/** A note about cells that have an error or a warning is nearly always the same fault again. */
function withoutRepeats(entries: readonly Entry[]): Entry[] {
  const faulty = new RectIndex(
    entries.flatMap(({ severity, areas }) => (severity === "note" ? [] : areas)),
    (area) => area,
  );
  return entries.flatMap((entry) => {
    if (entry.severity !== "note" || entry.areas.length === 0 || entry.rule === "hidden-content") return [entry];
    const areas = entry.areas.filter((area) => !faulty.search(area).some(({ sheet }) => sheet === area.sheet));
    return areas.length > 0 ? [{ ...entry, areas }] : [];
  });
}

/** Thousands of findings may each feed the whole model, so tracing stops at a budget that grows with its size. */
function countDependents({ graph }: Scan, entries: readonly Entry[], budget: number) {
  let [spent, uncounted] = [0, 0];
  const counts = entries.map(({ areas }) => {
    if (spent > budget) {
      const isRead = areas.some(({ sheet, top, left }) => graph.isReferenced({ sheet, row: top, column: left }));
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
