import { whatIfAreas } from "../analysis/saved/cases.ts";
import { AreaSet, type Scan, scanOf } from "../analysis/structure/scan.ts";
import type { JobOptions } from "../base/job.ts";
import { messageOf } from "../base/wording.ts";
import type { Copy } from "../calc/what-if/copy.ts";
import { cornerOf, formatArea, formatCell } from "../formula/address.ts";
import type { ChangeSet } from "./change-set.ts";
import { Ledger, type RuleFault } from "./ledger.ts";
import type { StaleResults } from "./recalculation.ts";
import type { Fault, Log, Rule } from "./rule.ts";
import { partialSensitivity } from "./rules/partial-sensitivity.ts";
import { readBack } from "./rules/read-back.ts";
import { RULES } from "./rules.ts";
import { isAnsweredByTies } from "./ties/reported.ts";

interface Options extends JobOptions {
  readonly stale?: StaleResults;
  /** Without one, the rules that need it are left out. */
  readonly change?: ChangeSet;
  /** Those rules then say what they can of the whole workbook. */
  readonly isAudit?: true;
}

export interface RuleRun extends Log {
  readonly scan: Scan;
  /** Everything that the rules said, in their order. */
  readonly all: readonly RuleFault[];
  /** What is left once each cell has gone to its first rule, worst first. */
  readonly reported: readonly RuleFault[];
  /** A sentence for each rule that threw. */
  readonly failures: readonly string[];
}

export function runRules(copy: Copy, options: Options = {}): RuleRun {
  const { stale = new Map(), change, isAudit, signal, onProgress } = options;
  const scan = scanOf(copy.snapshot);
  const ledger = new Ledger();
  const log: Log = { checked: [], notChecked: [] };
  const [all, failures]: [RuleFault[], string[]] = [[], []];
  const context = { copy, stale, change, isAudit, log, signal, isReported: ledger.isReported };
  const find = (rule: Rule) => {
    if (rule.needs !== "change") return rule.find(scan, context);
    if (change) return rule.find(scan, { ...context, change });
    return (isAudit && rule.audit?.(scan, context)) || [];
  };
  // The results in a table of sensitivities or cases are typed by right.
  const tables = new AreaSet(whatIfAreas(copy.snapshot));
  const isInTable = ({ areas }: Fault) => areas.length > 0 && areas.every((area) => tables.overlaps(area));
  // Code wrote a snapshot's caption, whose numbers and ranges are a checksum and no part of the model.
  const captions = new Set(tables.areas.map((area) => formatCell(cornerOf(area))));
  const isCaption = ({ areas }: Fault) => areas.length > 0 && areas.every((area) => captions.has(formatArea(area)));
  for (const [index, rule] of RULES.entries()) {
    signal?.throwIfAborted();
    onProgress?.(index / RULES.length);
    try {
      for (const found of find(rule)) {
        const judgesLooks = rule.needs === "values" ? rule !== partialSensitivity : isAudit && rule.needs === "change";
        if ((judgesLooks && isInTable(found)) || (rule !== readBack && isCaption(found))) continue;
        const fault = { ...found, rule };
        if (isAnsweredByTies(copy.snapshot, fault)) continue;
        all.push(fault);
        if (!fault.onlyIfNew) ledger.add(fault);
      }
    } catch (error) {
      signal?.throwIfAborted();
      failures.push(`The rule ${rule.name} did not finish: ${messageOf(error)}`);
    }
  }
  return { ...log, scan, all, reported: ledger.faults(), failures };
}
