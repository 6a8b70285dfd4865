import { uniqBy } from "es-toolkit";
import { says } from "../../../analysis/lexicon/lexicon.ts";
import { type Check, checksOf, passes, saysCheck, unwrapped } from "../../../analysis/structure/checks.ts";
import { areasAt } from "../../../analysis/structure/evaluate.ts";
import { cellsOf } from "../../../analysis/structure/scan.ts";
import { keyOf, membersAt } from "../../../analysis/structure/sums.ts";
import { addendsOf, isCall, type Term } from "../../../analysis/structure/term.ts";
import { groupBy } from "../../../base/lists.ts";
import { counted } from "../../../base/wording.ts";
import { Budget } from "../../../calc/what-if/copy.ts";
import { areaOf, type CellAddress, coalesceCells, cornerOf } from "../../../formula/address.ts";
import { sizeOf } from "../../../formula/rect.ts";
import type { Value } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { differenceIn, isFundingTable } from "../../evidence/identities.ts";
import type { Fault, Log } from "../../rule.ts";

const EVALUATIONS = 50_000;
const MOST_OVERTYPED = 12;
const MOST_READ = 200;
/** What can be tripped by a wrong figure. A check that counts errors or duplicates needs something else. */
const PLAIN = /^(?:[^A-Z]+|ABS|ROUND|IF|IFERROR|AND|OR|NOT|MAX|MIN|TRUE|FALSE)$/;

type Overtyping = readonly (readonly [CellAddress, Value])[];

function wrongValues(value: Value): Value[] {
  if (typeof value === "boolean") return [!value];
  if (typeof value === "string") return ["wrong", 1];
  const size = 3 * Math.abs(typeof value === "number" ? value : 0) + 1000;
  return [size, -size];
}

function cellsReadBy({ scan }: ChangeSet, reader: CellAddress): CellAddress[] {
  return scan.graph.precedents(reader).flatMap(({ area }) => {
    const cells = scan.addressesIn(area);
    return cells.length > 0 ? cells : [cornerOf(area)];
  });
}

/** Cells from every reference, so that one long range cannot crowd out the total that it is compared with. */
function cellsToOvertype(change: ChangeSet, reader: CellAddress): CellAddress[] {
  const corners = change.scan.graph.precedents(reader).map(({ area }) => cornerOf(area));
  return uniqBy([...cellsReadBy(change, reader).slice(-MOST_OVERTYPED), ...corners.slice(0, MOST_OVERTYPED)], keyOf);
}

/** Whether any of the trials fails the check. Undefined if the copy cannot tell, or the budget runs out. */
function failsUnder(
  { copy }: ChangeSet,
  check: Check,
  trials: readonly Overtyping[],
  budget: Budget,
): boolean | undefined {
  for (const trial of trials) {
    const assignments = trial.map(([cell, value]) => ({ area: areaOf(cell), value }));
    if (!budget.spend(copy.costOf(assignments.map(({ area }) => area)))) return undefined;
    const result = copy.assigned(assignments).value(check.cell);
    if (result === undefined) return undefined;
    if (!passes(check, result)) return true;
  }
  return false;
}

const oneAtATime = ({ scan }: ChangeSet, cells: readonly CellAddress[]): Overtyping[] =>
  cells.flatMap((cell) => wrongValues(scan.cell(cell)?.value ?? null).map((value) => [[cell, value] as const]));

/**
 * The cell whose own formula the check repeats: the check reads all that the cell reads, and still passes when those are
 * overtyped with unrelated figures. It would pass however wrong that formula was.
 */
function repeatedCell(change: ChangeSet, check: Check, budget: Budget): CellAddress | undefined {
  const read = cellsReadBy(change, check.cell);
  if (check.kind !== "identity" || read.length > MOST_READ) return undefined;
  const keys = new Set(read.map(keyOf));
  return read.find((cell) => {
    const sources = cellsReadBy(change, cell);
    if (sources.length < 2 || !sources.every((source) => keys.has(keyOf(source)))) return false;
    const others = read.filter((other) => keyOf(other) !== keyOf(cell));
    const trials = [1, -1].map((order) =>
      others.map((other, index) => [other, 1000 * (index + 2) ** (1.5 * order)] as const),
    );
    return (
      failsUnder(change, check, trials, budget) === false &&
      failsUnder(change, check, oneAtATime(change, [cell]), budget)
    );
  });
}

/** Adding a list up again is the usual guard against its total being cut short. `=B7+B8` has no list to outgrow. */
function isListTotal({ scan }: ChangeSet, cell: CellAddress): boolean {
  const members = [...(membersAt(scan, cell)?.values() ?? [])];
  const isPair = members.length === 2 && scan.formula(cell)?.references.length === 2;
  return members.length > 0 && !isPair && members.every(({ weight }) => weight > 0);
}

/** A test that applies only under some condition, or is multiplied by a zero flag, may need two things wrong at once. */
function isPlain({ scan }: ChangeSet, cell: CellAddress): boolean {
  const { calls = [], references = [] } = scan.formula(cell) ?? {};
  const hasNoZero = areasAt(references, cell).every(
    (area) => sizeOf(area) <= MOST_READ && cellsOf([area]).every((each) => scan.number(each)),
  );
  return (
    calls.every(({ name }) => PLAIN.test(name)) &&
    calls.filter(({ name }) => name === "IF" || name === "OR").length <= 1 &&
    (hasNoZero || calls.every(({ name }) => name !== "*"))
  );
}

const isComparison = (term: Term | undefined): boolean => isCall(term, "=", "<>", "<", "<=", ">", ">=");

function isDifference(term: Term): boolean {
  const inner = unwrapped(term);
  return isCall(inner, "*")
    ? inner.operands.some(isDifference)
    : addendsOf(inner)
        .slice(1)
        .some(({ sign }) => sign < 0);
}

/** Formulas of the work that show a pass, and are called checks, or are shaped like one and feed nothing. */
function likelyChecks(change: ChangeSet): Check[] {
  const { scan, copy, written } = change;
  return scan.fills.flatMap(({ block, first, formula: { term } }) => {
    const passValue = written.overlaps(block) ? scan.cell(first)?.value : undefined;
    const isPass = passValue === 0 || passValue === true || (typeof passValue === "string" && says("pass", passValue));
    if (!isPass || copy.checkAt(first)) return [];
    const label = scan.rowLabel(first);
    const isGap = isDifference(differenceIn(term));
    const isVerdict = isComparison(isCall(term, "IF") ? term.operands[0] : term) && (passValue !== 0 || isGap);
    const isShaped = (isVerdict || (passValue === 0 && isGap)) && scan.graph.readers(block).length === 0;
    if (!saysCheck(label) && !(isShaped && isPlain(change, first))) return [];
    const cells = cellsOf([block]).filter((cell) => scan.cell(cell)?.value === passValue);
    return cells.map(
      (cell) =>
        ({ cell, label, kind: isGap ? "identity" : "limit", passValue, tolerance: 1e-6, passing: true }) as const,
    );
  });
}

/** What is wrong with one filled run of checks, or undefined if they could not be tried. */
function tryRun(change: ChangeSet, run: readonly [Check, ...Check[]], budget: Budget): Fault[] | undefined {
  const [check, last = check] = [run[0], run.at(-1)];
  const areas = coalesceCells(run.map(({ cell }) => cell));
  const outcomes = [...new Set([last, check])].map((each) =>
    failsUnder(change, each, oneAtATime(change, cellsToOvertype(change, each.cell)), budget),
  );
  if (!outcomes.includes(true)) {
    if (outcomes.includes(undefined)) return undefined;
    const message = `The check ${change.name(check.cell)} cannot be made to fail: it passes whatever is typed over the cells that it reads.`;
    return [{ severity: isPlain(change, check.cell) ? "warning" : "note", areas, message }];
  }
  const repeated = repeatedCell(change, last, budget);
  if (!repeated) return [];
  const isExcused = isListTotal(change, repeated) || isFundingTable(change.scan, repeated);
  const message = `The check ${change.name(last.cell)} only repeats the formula of ${change.name(repeated)}, so no input can make it fail.`;
  return [{ severity: isExcused ? "note" : "warning", areas, message }];
}

/**
 * Tries to make each of the change's checks fail, by typing wrong figures over what it reads.
 *
 *     Profit   =B1-B2
 *     Check    =ABS(B3-B9)<1E+9    found: it never fails
 *     Check    =B3-(B1-B2)         found: it only repeats B3. Against an independent B9 it is left.
 */
export function unfailingChecks(change: ChangeSet, log: Log): Fault[] {
  const { scan } = change;
  const known = checksOf(scan.snapshot).filter(({ cell, passing }) => passing && change.written.has(cell));
  const budget = new Budget(EVALUATIONS);
  const runs = groupBy([...known, ...likelyChecks(change)], ({ cell }) => scan.formula(cell));
  const outcomes = [...runs.values()].map((run) => tryRun(change, run, budget));
  const untried = outcomes.filter((faults) => faults === undefined).length;
  const tried = outcomes.length - untried;
  if (tried > 0) log.checked.push(`${counted(tried, "new check")}, by overtyping what each reads until it fails.`);
  if (untried > 0)
    log.notChecked.push(`Whether ${counted(untried, "new check")} can fail: beyond the budget, or not predictable.`);
  return outcomes.flatMap((faults) => faults ?? []);
}
