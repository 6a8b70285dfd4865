import type { Work } from "../../base/work.ts";
import { parseArea } from "../../formula/address.ts";
import type { ChangedWork, Examination, Fact } from "../examiner.ts";
import { adjustmentFacts } from "./adjustments.ts";
import { appearanceFacts } from "./appearance.ts";
import { checkFacts, snapshotFacts } from "./check-results.ts";
import { deadInputFacts } from "./dead-inputs.ts";
import { circularityFacts, errorFacts, uncalculatedResults } from "./errors.ts";
import { findingFacts } from "./findings.ts";
import { flexFacts } from "./flex.ts";
import { identitiesOf } from "./identities.ts";
import { inputsOf } from "./inputs.ts";
import { omissionFacts } from "./omitted-items.ts";
import { pastedValueFacts } from "./pasted-values.ts";
import { silentFaults } from "./silent-faults.ts";
import { AreaSet, type Report, Subject } from "./subject.ts";
import { weakCheckFacts } from "./weak-checks.ts";

const WEIGHTS: readonly Fact["weight"][] = ["certain", "judgment", "suspicion"];
/** The share of the time that has gone when flexing starts. */
const BEFORE_FLEXING = 0.5;

const areasOf = ({ cells }: Fact) => cells.flatMap((address) => parseArea(address) ?? []);

/** Several parts may see one fault. The weightiest account of it stays. */
function withoutRepeats(facts: readonly Fact[]): Fact[] {
  const seen = new Set<string>();
  const rank = ({ inherited, weight }: Fact) => WEIGHTS.indexOf(weight) + (inherited ? WEIGHTS.length : 0);
  return facts
    .toSorted((a, b) => rank(a) - rank(b))
    .filter(({ rule, cells, inherited }) => {
      const key = `${inherited} ${cells.join()}`;
      const isRepeat = cells.length > 0 && rule !== "failing-assertion" && seen.has(key);
      seen.add(key);
      return !isRepeat;
    });
}

/** The parts that look at what was written, and so have nothing to do after a run that only formats. */
function contentReports(subject: Subject, { signal, onProgress }: Work): Report[] {
  if (subject.written.areas.length === 0) return [];
  const [traced, identities] = [inputsOf(subject), identitiesOf(subject)];
  const report = (fraction: number) => onProgress?.(BEFORE_FLEXING + (1 - BEFORE_FLEXING) * fraction);
  return [
    pastedValueFacts(subject, traced.inputs),
    {
      facts: [
        ...omissionFacts(subject),
        ...adjustmentFacts(subject),
        ...silentFaults(subject),
        ...deadInputFacts(subject, traced.inputs),
      ],
      checked: [],
    },
    weakCheckFacts(subject, identities),
    flexFacts(subject, traced, identities, { signal, onProgress: report }),
  ];
}

/** What code can establish about changed work, with its own faults told from those that it inherited. */
export function examine(changed: ChangedWork, work: Work = {}): Examination {
  work.onProgress?.(0);
  const subject = new Subject(changed);
  const findings = findingFacts(subject);
  const loops = new AreaSet(findings.facts.filter(({ rule }) => rule === "circularity").flatMap(areasOf));
  const { notChecked, unverifiable } = uncalculatedResults(subject);
  const reports = [
    errorFacts(subject),
    checkFacts(subject),
    findings,
    { facts: circularityFacts(subject, loops), checked: [], notChecked },
    appearanceFacts(subject),
    snapshotFacts(subject),
    ...contentReports(subject, work),
  ];
  work.onProgress?.(1);
  return {
    facts: withoutRepeats(reports.flatMap(({ facts }) => facts)),
    checked: reports.flatMap(({ checked }) => checked),
    notChecked: reports.flatMap((report) => report.notChecked ?? []),
    ...(unverifiable !== undefined && { unverifiable }),
  };
}
