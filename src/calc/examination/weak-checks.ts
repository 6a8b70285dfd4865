import { spell } from "../../analysis/audit/difference.ts";
import { figure } from "../../analysis/audit/fault.ts";
import type { Formula } from "../../analysis/audit/scan.ts";
import { type Check, checksOf, passes, saysCheck } from "../../analysis/checks.ts";
import { groupBy } from "../../analysis/grouping.ts";
import { counted } from "../../analysis/reading/notation.ts";
import { areaOf, type CellAddress, coalesceCells, formatCell } from "../../formula/address.ts";
import type { Value } from "../../workbook/value.ts";
import type { Fact } from "../examiner.ts";
import { Budget } from "../what-if/copy.ts";
import { gapOf, type Identity, isFundingTable, plugIn, throughLinks } from "./identities.ts";
import { fact, type Report, type Subject } from "./subject.ts";

const EVALUATIONS = 50_000;
const SAYS_PASS = /^(?:ok|pass(?:ed)?|balance[ds]|yes|✓)$/i;
const DIFFERENCE = /difference|variance|imbalance|check/i;
const MOST_OVERTYPED = 12;
/** What can be tripped by a wrong figure. A check that counts errors or duplicates needs something else. */
const PLAIN = /^(?:[^A-Z]+|ABS|ROUND|IF|IFERROR|AND|OR|NOT|MAX|MIN|TRUE|FALSE)$/;
/** A balance sheet typed from rounded figures is out by about this share. */
const ROUNDING = 0.002;

function wrongValues(value: Value): Value[] {
  if (typeof value === "boolean") return [!value];
  if (typeof value === "string") return ["wrong", 1];
  const size = 3 * Math.abs(typeof value === "number" ? value : 0) + 1000;
  return [size, -size];
}

/** Overtypes each cell that the check reads. Undefined if the copy cannot tell, or the budget runs out. */
function canFail({ scan, copy }: Subject, check: Check, budget: Budget): boolean | undefined {
  const read = scan.graph.precedents(check.cell).flatMap(({ area }) => {
    const cells = Array.from(scan.cellsIn(area), ({ row, column }) => ({ sheet: area.sheet, row, column }));
    return cells.length > 0 ? cells : [{ sheet: area.sheet, row: area.top, column: area.left }];
  });
  for (const cell of read.slice(-MOST_OVERTYPED)) {
    for (const value of wrongValues(scan.cell(cell)?.value ?? null)) {
      if (!budget.spend(copy.costOf([areaOf(cell)]))) return undefined;
      const result = copy.assigned([{ area: areaOf(cell), value }]).value(check.cell);
      if (result === undefined) return undefined;
      if (!passes(check, result)) return true;
    }
  }
  return false;
}

/** A test that applies only under some condition may need two things wrong at once. */
const isPlain = ({ calls, references }: Formula): boolean =>
  calls.every(({ name }) => PLAIN.test(name)) &&
  calls.filter(({ name }) => name === "IF" || name === "OR").length <= 1 &&
  (references.length <= 2 || calls.every(({ name }) => name !== "*"));

/** Formulas that are labelled as checks and show a pass, in a shape that no real check has. */
function selfStyledChecks({ scan, copy, written }: Subject): Check[] {
  return scan.fills.flatMap(({ block, first: cell }) => {
    const passValue = written.overlaps(block) ? scan.cell(cell)?.value : undefined;
    const isPass =
      passValue === 0 || passValue === true || (typeof passValue === "string" && SAYS_PASS.test(passValue));
    const label = isPass ? scan.rowLabel(cell) : "";
    return isPass && saysCheck(label) && !copy.checkAt(cell)
      ? ({ cell, label, kind: "identity", passValue, tolerance: 0, passing: true } as const)
      : [];
  });
}

function unfailingChecks(subject: Subject): Report {
  const { scan } = subject;
  const known = checksOf(scan.snapshot).filter(({ cell, passing }) => passing && subject.written.has(cell));
  const own = [...known, ...selfStyledChecks(subject)];
  const budget = new Budget(EVALUATIONS);
  const runs = [...groupBy(own, ({ cell }) => scan.formula(cell))].map(([formula, run]) => {
    const outcomes = [...new Set([run.at(-1) ?? run[0], run[0]])].map((check) => canFail(subject, check, budget));
    return { formula, run, outcome: outcomes.includes(true) || (outcomes.includes(undefined) ? undefined : false) };
  });
  const facts = runs.flatMap(({ formula, run, outcome }) => {
    const message = `The check ${subject.name(run[0].cell)} cannot be made to fail: it passes whatever is typed over the cells that it reads.`;
    const areas = coalesceCells(run.map(({ cell }) => cell));
    return outcome === false
      ? [fact("unfailing-check", formula && isPlain(formula) ? "judgment" : "suspicion", areas, message)]
      : [];
  });
  const untried = runs.filter(({ outcome }) => outcome === undefined).length;
  return {
    facts,
    checked:
      runs.length > untried
        ? [`${counted(runs.length - untried, "new check")}, by overtyping what each reads until it fails.`]
        : [],
    notChecked:
      untried > 0 ? [`Whether ${counted(untried, "new check")} can fail: beyond the budget, or not predictable.`] : [],
  };
}

/** Two cells with the very same formula agree by construction. */
function twinSides(subject: Subject, { terms }: Identity[0]): CellAddress[] {
  const sides = [...(terms ? throughLinks(subject, terms).values() : [])].map(({ cell }) => cell);
  const texts = sides.map((cell) => {
    const formula = subject.scan.formula(cell);
    return formula && !formula.isConstant ? `${cell.sheet} ${spell(formula.term, cell)}` : formatCell(cell);
  });
  return sides.length === 2 && texts[0] === texts[1] ? sides : [];
}

function identityFacts(subject: Subject, identity: Identity): Fact[] {
  const { scan, written } = subject;
  const last = identity.at(-1) ?? identity[0];
  const areas = coalesceCells(identity.map(({ cell }) => cell));
  const plug = plugIn(subject, last);
  if (plug && !isFundingTable(subject, plug)) {
    const message = `${subject.name(plug)} is a plug: it is worked out from the other side, so ${subject.name(last.cell)} agrees whatever is wrong.`;
    return [fact("plug", "judgment", [areaOf(plug)], message, !written.has(plug) && !written.has(last.cell))];
  }
  const twins = twinSides(subject, last);
  if (twins.length > 0 && [last.cell, ...twins].some((cell) => written.has(cell))) {
    const message = `${twins.map((cell) => subject.name(cell)).join(" and ")} have the same formula, so comparing them proves nothing.`;
    return [fact("unfailing-check", "judgment", areas, message)];
  }
  const [only, second] = last.terms?.values() ?? [];
  const isTypedGap = only && !second && scan.typedNumber(only.cell) === 0 && DIFFERENCE.test(scan.rowLabel(only.cell));
  if (last.terms && (!only || isTypedGap) && written.has(last.cell)) {
    const why = only ? `the difference in ${formatCell(only.cell)} is typed` : "it compares a figure with itself";
    return [fact("unfailing-check", "judgment", areas, `The check ${subject.name(last.cell)} cannot fail: ${why}.`)];
  }
  const isOut = (equation: Identity[0], valueAt: (cell: CellAddress) => Value | undefined) =>
    Math.abs(gapOf(equation, valueAt)) > ROUNDING * Math.abs(scan.number(equation.cell) ?? 0) + 0.01;
  const present = (cell: CellAddress) => scan.cell(cell)?.value;
  const out = last.check ? undefined : identity.find((equation) => isOut(equation, present));
  if (!out) return [];
  const message = `The balance sheet does not balance: ${subject.name(out.cell)} is ${figure(Math.abs(gapOf(out, present)))} away from total assets.`;
  return [
    fact(
      "out-of-balance",
      "judgment",
      areas,
      message,
      isOut(out, (cell) => subject.earlierCell(cell)?.value),
    ),
  ];
}

/** Checks that prove nothing, plugs, and a balance sheet that is out with no check to say so. */
export function weakCheckFacts(subject: Subject, identities: readonly Identity[]): Report {
  const report = unfailingChecks(subject);
  return { ...report, facts: [...report.facts, ...identities.flatMap((identity) => identityFacts(subject, identity))] };
}
