import { partition, uniqBy } from "es-toolkit";
import { AreaSet, cellsOf, sourcesAmong } from "../analysis/structure/scan.ts";
import type { JobOptions } from "../base/job.ts";
import { groupBy } from "../base/lists.ts";
import { counted, someOf } from "../base/wording.ts";
import { type Area, coalesceCells, cornerOf, formatArea } from "../formula/address.ts";
import { dismissedFindings } from "../workbook/parts/stored-list.ts";
import { ChangeSet } from "./change-set.ts";
import type { ChangedWork, Examination } from "./examiner.ts";
import type { ChangeFinding, Severity } from "./finding.ts";
import { Inheritance } from "./inheritance.ts";
import { Ledger, type RuleFault } from "./ledger.ts";
import { contentText, toFindings } from "./report.ts";
import { isAskedOverride } from "./request/overrides.ts";
import type { Fault } from "./rule.ts";
import { unmendedFaults } from "./rules/partial-repair.ts";
import { isOfSteps } from "./rules/schedule/steps.ts";
import { type RuleRun, runRules } from "./run-rules.ts";
import { listTies } from "./ties/listing.ts";

const MOST_PLACES = 6;
/** Counting the cells that an error spreads to walks the graph, so only the first errors get a count. */
const MOST_COUNTED = 25;

const touches = (places: AreaSet, { areas }: Fault): boolean => areas.some((area) => places.overlaps(area));

function severityIn(change: ChangeSet, fault: RuleFault): Severity {
  const { rule, severity, ifNew = severity } = fault;
  if (isOfSteps(change, fault) || isAskedOverride(change, fault)) return "note";
  const isAnswerable = rule.needs === "change" || rule.isIndirect || touches(change.written, fault);
  return isAnswerable && (fault.areas.length > 0 || rule.needs !== "values") ? ifNew : "note";
}

/** Old faults and notes matter only near the change, and old notes not at all. */
function isRelevant(change: ChangeSet, fault: RuleFault): boolean {
  const { rule, severity, inherited, onlyIfNew, key } = fault;
  if (rule.needs === "change" || (key !== undefined && severity !== "note")) return true;
  if (inherited && (onlyIfNew || severity === "note")) return false;
  return (!inherited && severity !== "note") || touches(change.affected, fault);
}

/** A dismissal is of the workbook as it was, so it cannot excuse a new error. */
function withoutDismissed(change: ChangeSet, { scan, reported }: RuleRun, faults: readonly RuleFault[]): RuleFault[] {
  const ids = new Set(dismissedFindings.read(change.earlier.snapshot));
  const findings = ids.size > 0 ? toFindings(scan, reported) : [];
  const dismissed = reported.filter((_, index) => ids.has(findings[index]?.id ?? ""));
  const isDismissed = (fault: RuleFault) =>
    dismissed.some(
      ({ rule, areas, message, key }) =>
        rule === fault.rule && key === fault.key && (message === fault.message || touches(new AreaSet(areas), fault)),
    );
  return faults.filter((fault) => !isDismissed(fault) || (!fault.inherited && severityIn(change, fault) === "error"));
}

/** Folds each symptom into the new error that it follows from. A symptom that none explains stands by itself. */
function withoutSymptoms({ scan: { graph } }: ChangeSet, faults: readonly RuleFault[]): RuleFault[] {
  const symptoms = faults.filter(({ onlyIfNew }) => onlyIfNew);
  if (symptoms.length === 0) return [...faults];
  const errors = faults.filter(
    ({ severity, onlyIfNew, sharesCells }) => severity === "error" && !onlyIfNew && !sharesCells,
  );
  const reachOf = (areas: readonly Area[]) => new AreaSet([...areas, ...graph.downstream(areas)]);
  const explained = reachOf(errors.flatMap(({ areas }) => areas));
  const described = new Set(errors.slice(0, MOST_COUNTED));
  return faults.flatMap((fault) => {
    if (fault.onlyIfNew) {
      const cells = sourcesAmong(
        graph,
        cellsOf(fault.areas).filter((cell) => !explained.has(cell)),
      );
      return cells.length > 0 ? [{ ...fault, areas: coalesceCells(cells) }] : [];
    }
    const own = described.has(fault) ? symptoms.filter(({ rule }) => rule === fault.rule) : [];
    const reach = own.length > 0 ? reachOf(fault.areas) : undefined;
    const count = cellsOf(own.flatMap(({ areas }) => areas)).filter((cell) => reach?.has(cell)).length;
    return [
      count > 0 ? { ...fault, message: `${fault.message} It spreads to ${counted(count, "more cell")}.` } : fault,
    ];
  });
}

function findingsOf(faults: readonly RuleFault[], inherited: boolean): ChangeFinding[] {
  const ledger = new Ledger();
  for (const fault of faults) ledger.add(fault);
  const findings = ledger.faults().map(({ rule, severity, areas, message, fix, sharesCells }) => {
    const content = areas[0] && fix?.(cornerOf(areas[0]));
    const expected = content && contentText(content);
    const text = expected === undefined || message.includes(expected) ? message : `${message} Expected: ${expected}`;
    const finding = { rule: rule.name, severity, cells: areas.map(formatArea), message: text, inherited };
    return { finding, place: (!sharesCells && finding.cells.join()) || text };
  });
  // Notes claim no cells, so several rules may have noted the same ones.
  return uniqBy(findings, ({ place }) => place).map(({ finding }) => finding);
}

/** Results that the host could not calculate. Those that the work wrote or feeds make it unverifiable. */
function uncalculatedResults(change: ChangeSet): { notChecked: string[]; unverifiable?: string } {
  const marked = change.scan
    .cellsWhere(({ uncalculated }) => uncalculated !== undefined)
    .filter((cell) => change.affected.has(cell));
  const describe = (cells: typeof marked) =>
    someOf(
      [...groupBy(cells, (cell) => change.scan.cell(cell)?.uncalculated)].map(
        ([reason, group]) => `${someOf(coalesceCells(group).map(formatArea))} (${reason})`,
      ),
      MOST_PLACES,
      "; ",
    );
  const reached = new AreaSet([...change.written.areas, ...change.scan.graph.downstream(change.written.areas)]);
  const [own, others] = partition(marked, (cell) => reached.has(cell));
  const unread = change.copy.snapshot.unread.filter(
    ({ area, what }) => (!what || what === "values" || what === "names") && change.affected.overlaps(area),
  );
  return {
    notChecked: [
      ...(others.length > 0 ? [`Results that could not be calculated, and may be outdated: ${describe(others)}.`] : []),
      ...unread.map(({ area, reason }) => `${formatArea(area)} was not read: ${reason}`),
    ],
    ...(own.length > 0 && { unverifiable: `Some of the work's results could not be calculated: ${describe(own)}.` }),
  };
}

/** Runs every rule on the workbook after a change and before it, and tells the change's own faults from inherited ones. */
export function examine(changed: ChangedWork, { signal, onProgress }: JobOptions = {}): Examination {
  const change = new ChangeSet(changed);
  const after = runRules(change.copy, { change, signal, onProgress });
  const before = after.all.some(({ rule }) => rule.needs !== "change") ? runRules(change.earlier, { signal }).all : [];
  const inheritance = new Inheritance(change, before);
  const all = [...after.all, ...unmendedFaults(change, before, after.all)];
  const relevant = all.flatMap((fault) => inheritance.split(fault)).filter((fault) => isRelevant(change, fault));
  const faults = withoutDismissed(change, after, relevant).map((fault) => ({
    ...fault,
    severity: severityIn(change, fault),
  }));
  const [inherited, fresh] = partition(faults, (fault) => fault.inherited === true);
  const uncalculated = uncalculatedResults(change);
  const unverifiable = uncalculated.unverifiable ?? after.failures[0];
  const ties = listTies(change.scan.snapshot, change.written);
  onProgress?.(1);
  return {
    findings: [...findingsOf(withoutSymptoms(change, fresh), false), ...findingsOf(inherited, true)],
    checked: [
      "The audit's rules, before and after the work, to tell its faults from inherited ones.",
      ...after.checked,
    ],
    notChecked: [...after.notChecked, ...after.failures, ...uncalculated.notChecked],
    ...(ties.length > 0 && { ties }),
    ...(unverifiable !== undefined && { unverifiable }),
  };
}
