import { sensitivityTables } from "../analysis/sensitivities.ts";
import { type KeyOutput, keyOutputsIn, shownIn } from "../analysis/structure/key-outputs.ts";
import { counted } from "../base/wording.ts";
import type { Work } from "../base/work.ts";
import { Budget, type Copy, copyOf } from "../calc/what-if/copy.ts";
import { areasOverlap, formatArea, formatCell, parseArea } from "../formula/address.ts";
import { valueAt } from "../workbook/cells.ts";
import { type Edit, targetOf } from "../workbook/edit.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { closeValue, type Value } from "../workbook/value.ts";
import { audit } from "./audit.ts";
import type { AuditReport, Finding } from "./finding.ts";
import { doubtfulSnapshots } from "./snapshots.ts";

const EVALUATIONS = 300_000;
const KEY_OUTPUTS = 10;
const OUTPUTS_QUOTED = 2;
/** The share of the time that the rules take. */
const RULES_SHARE = 0.8;
const SEVERITIES = ["error", "warning", "note"];

interface Impact {
  /** The largest move of a key output, as a share of its size. */
  readonly size: number;
  readonly text: string;
}

/** The audit of a copy, in which the typed results of a sensitivity snapshot are no fault. */
export function auditCopy({ snapshot }: Copy, onProgress?: Work["onProgress"]): AuditReport {
  const report = audit(snapshot, { onProgress });
  const tables = sensitivityTables(snapshot);
  const isInTable = (address: string) => {
    const area = parseArea(address);
    return area !== undefined && tables.some((table) => areasOverlap(table.area, area));
  };
  return { ...report, findings: report.findings.filter(({ cells }) => cells.length === 0 || !cells.every(isInTable)) };
}

function keyOutputsOf({ snapshot, graph }: Copy): KeyOutput[] {
  return keyOutputsIn(
    snapshot,
    graph,
    graph.blocks().map((block) => block.fills ?? block),
    KEY_OUTPUTS,
  );
}

function distance(before: Value, after: Value): number {
  if (closeValue(before, after, 1e-7)) return 0;
  if (typeof before !== "number" || typeof after !== "number") return 1;
  return Math.abs(after - before) / Math.max(Math.abs(before), Math.abs(after));
}

function impactOf(copy: Copy, outputs: readonly KeyOutput[], edits: readonly Edit[]): Impact {
  const { snapshot } = copy;
  const scenario = copy.edited(edits);
  const moves = outputs.flatMap(({ cell, label }) => {
    const [before, after] = [valueAt(snapshot, cell), scenario.value(cell)];
    const size = after === undefined ? 0 : distance(before, after);
    if (after === undefined || size === 0) return [];
    const text = `${label} (${formatCell(cell)}) from ${shownIn(snapshot, cell, before)} to ${shownIn(snapshot, cell, after)}`;
    return [{ size, text }];
  });
  const largest = moves.sort((a, b) => b.size - a.size).slice(0, OUTPUTS_QUOTED);
  if (largest[0])
    return { size: largest[0].size, text: `The fix moves ${largest.map(({ text }) => text).join(", and ")}.` };
  const isKnown = outputs.every(({ cell }) => scenario.value(cell) !== undefined);
  const text = isKnown ? "The fix moves no key output at today's inputs." : "The fix's effect cannot be predicted.";
  return { size: 0, text };
}

function outdatedFindings(copy: Copy): Finding[] {
  return doubtfulSnapshots(copy).map(({ table, outdated, message }) => ({
    id: `outdated-snapshot:${table.record.range}`,
    rule: "outdated-snapshot",
    severity: outdated ? "warning" : "note",
    cells: [formatArea(table.results)],
    message,
    dependents: 0,
  }));
}

/** The audit, with each severity's findings ranked by how far their fixes move the key outputs. */
export function auditWithEffects(snapshot: Snapshot, { signal, onProgress }: Work = {}): AuditReport {
  const copy = copyOf(snapshot);
  const { findings, coverage } = auditCopy(copy, (fraction) => onProgress?.(RULES_SHARE * fraction));
  const outputs = findings.some(({ edits }) => edits?.length) ? keyOutputsOf(copy) : [];
  const budget = new Budget(EVALUATIONS);
  let unranked = 0;
  const weighed = [...findings, ...outdatedFindings(copy)].map((finding) => {
    const { edits = [], message } = finding;
    if (edits.length === 0 || outputs.length === 0) return { finding, size: 0 };
    signal?.throwIfAborted();
    onProgress?.(RULES_SHARE + ((1 - RULES_SHARE) * budget.used) / budget.limit);
    if (unranked > 0 || !budget.spend(copy.costOf(edits.flatMap((edit) => targetOf(edit) ?? [])))) {
      unranked++;
      return { finding, size: 0 };
    }
    const { size, text } = impactOf(copy, outputs, edits);
    return { finding: { ...finding, message: `${message} ${text}` }, size };
  });
  const rank = ({ severity }: Finding) => SEVERITIES.indexOf(severity);
  weighed.sort((a, b) => rank(a.finding) - rank(b.finding) || b.size - a.size);
  onProgress?.(1);
  const gap = `The effect of the fix was not calculated for ${counted(unranked, "finding")}, past the budget of ${EVALUATIONS.toLocaleString("en-US")} cell evaluations.`;
  return {
    findings: weighed.map(({ finding }) => finding),
    coverage: { ...coverage, notScanned: [...coverage.notScanned, ...(unranked > 0 ? [gap] : [])] },
  };
}
