import { ACROSS, DIRECTIONS } from "../../analysis/structure/lines.ts";
import { type Area, areaOf, type CellAddress, cornerOf, parseArea } from "../../formula/address.ts";
import { dismissedFindings } from "../../workbook/stored-list.ts";
import { auditCopy } from "../audit-with-effects.ts";
import type { Fact } from "../examiner.ts";
import type { Finding } from "../finding.ts";
import { isFundingTable } from "./identities.ts";
import { opensTimeline } from "./lines.ts";
import { AreaSet, fact, type Report, type Subject } from "./subject.ts";
import { ASIDE } from "./vocabulary.ts";

/** Other parts of the examination report these when they are new, with more to say. */
const REPORTED_ELSEWHERE = ["error-value", "failing-check"];
/** Rules whose errors leave no room for intent. */
const CERTAIN = ["broken-reference", "masked-error", "circularity", "number-as-text"];
/** Rules that are seldom wrong about what they see, though the author may have meant it. */
const TELLING = [
  ...CERTAIN,
  "typed-number",
  "pasted-total",
  "plug",
  "vacuous-check",
  "short-range",
  "double-count",
  "lost-anchor",
  "crossfoot",
  "unsorted-lookup",
];
/** Faults that work can cause in formulas that it never touched, by adding a line or text beside them. */
const CAUSED_NEARBY = ["short-range", "double-count", "broken-reference", "masked-error", "circularity"];

const areasOf = ({ cells }: Finding): Area[] => cells.flatMap((address) => parseArea(address) ?? []);

/** The same formula stands on both sides, so this is no first or last period with a rule of its own. */
function breaksRun({ scan }: Subject, area: Area): boolean {
  return DIRECTIONS.some((direction) => {
    const [first, last] = [cornerOf(area), { sheet: area.sheet, row: area.bottom, column: area.right }];
    const [before, after] = [scan.formula(direction.step(first, -1)), scan.formula(direction.step(last, 1))];
    const goesOn = [direction.step(first, -2), direction.step(last, 2)].some((cell) => scan.formula(cell) === before);
    return before !== undefined && before === after && (direction === ACROSS || goesOn);
  });
}

function isRecord({ scan }: Subject, cell: CellAddress): boolean {
  const title = scan.cell({ sheet: cell.sheet, row: 0, column: 0 })?.value;
  return ASIDE.test(`${cell.sheet} | ${title} | ${scan.rowLabel(cell)} | ${scan.columnLabel(cell)}`);
}

function weightOf(subject: Subject, finding: Finding, isOwn: boolean): Fact["weight"] {
  const { rule, severity, fix } = finding;
  const [area] = areasOf(finding);
  if (!area || (!isOwn && !CAUSED_NEARBY.includes(rule))) return "suspicion";
  if (severity === "error" && CERTAIN.includes(rule)) return "certain";
  // A fix means that a labelled input holds the very number, and the formula goes round it.
  if (rule === "embedded-constant") return fix === undefined ? "suspicion" : "judgment";
  if (rule === "pasted-total") return isRecord(subject, cornerOf(area)) ? "suspicion" : "judgment";
  if (severity === "note" || (rule === "typed-number" && opensTimeline(subject.scan, area))) return "suspicion";
  if ((rule === "plug" || rule === "vacuous-check") && isFundingTable(subject, cornerOf(area))) return "suspicion";
  return TELLING.includes(rule) || breaksRun(subject, area) ? "judgment" : "suspicion";
}

/** Tells whether a finding was there before, though its figures or its cells may have moved. */
function inheritanceTest(subject: Subject): (finding: Finding, isOwn: boolean) => boolean {
  const { findings } = auditCopy(subject.earlier);
  const ids = new Set(findings.map(({ id }) => id));
  const places = (some: readonly Finding[]) => new AreaSet(some.flatMap(areasOf));
  const faulty = places(findings.filter(({ severity }) => severity !== "note"));
  const byRule = new Map<string, AreaSet>();
  return (finding, isOwn) => {
    const areas = areasOf(finding);
    if (areas.length === 0) return ids.has(finding.id);
    const same = byRule.get(finding.rule) ?? places(findings.filter(({ rule }) => rule === finding.rule));
    byRule.set(finding.rule, same);
    const cells = areas.flatMap((area) =>
      Array.from(subject.scan.cellsIn(area), ({ row, column }) => ({ sheet: area.sheet, row, column })),
    );
    const wasIn = (set: AreaSet) => (cell: CellAddress) => {
      const origin = subject.origin(cell);
      return origin !== undefined && set.overlaps(areaOf(origin));
    };
    if (!isOwn) return ids.has(finding.id) || cells.some(wasIn(same)) || cells.some(wasIn(faulty));
    // A sound formula that the work overwrote is a new fault, even beside an old one.
    const isSpoiled = (cell: CellAddress) =>
      subject.written.has(cell) && subject.earlierCell(cell)?.formula !== undefined && !wasIn(same)(cell);
    return cells.some(wasIn(same)) && !cells.some(isSpoiled);
  };
}

/** What the audit finds now, with the work's faults told from those that it inherited. */
export function findingFacts(subject: Subject): Report {
  const { findings, coverage } = auditCopy(subject.copy);
  const dismissed = new Set(dismissedFindings.read(subject.earlier.snapshot));
  const wasThere = findings.length > 0 ? inheritanceTest(subject) : () => false;
  const changesContent = subject.written.areas.length > 0 || subject.hasMoves;
  const facts = findings.flatMap((finding) => {
    const { id, rule, severity, message, fix } = finding;
    const areas = areasOf(finding);
    const isOwn = areas.some((area) => subject.written.overlaps(area));
    const isNear = areas.some((area) => subject.affected.overlaps(area));
    const inherited = wasThere(finding, isOwn) || (!changesContent && severity !== "note");
    if (dismissed.has(id) || (severity === "note" && (inherited || !isNear))) return [];
    if (inherited ? !isNear : REPORTED_ELSEWHERE.includes(rule)) return [];
    if (rule === "failing-check") return [];
    const text = fix === undefined || message.includes(fix) ? message : `${message} Expected: ${fix}`;
    return [fact(rule, weightOf(subject, finding, isOwn), areas, text, inherited)];
  });
  return {
    facts,
    checked: ["The audit's rules, before and after the work, to tell its faults from inherited ones."],
    notChecked: coverage.notScanned.filter((gap) => gap.startsWith("The rule")),
  };
}
