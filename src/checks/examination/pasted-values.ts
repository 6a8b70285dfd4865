import { digitsOf, isRoundingOf } from "../../analysis/structure/evaluate.ts";
import { isActual, isAmount } from "../../analysis/structure/items.ts";
import { namesMeasure } from "../../analysis/structure/key-outputs.ts";
import { ACROSS, DOWN } from "../../analysis/structure/lines.ts";
import { saysTotal } from "../../analysis/structure/sums.ts";
import { type CellAddress, coalesceCells, cornerOf, formatCell } from "../../formula/address.ts";
import { closeValue } from "../../workbook/value.ts";
import type { Fact } from "../examiner.ts";
import { derivationsOf, evidenceIn, neighboursOf, type Operand, runningSumOf } from "./derivations.ts";
import type { Input } from "./inputs.ts";
import { type Line, linesOf, opensTimeline, standsAlone, standsAmongFormulas } from "./lines.ts";
import { Results } from "./repeated-results.ts";
import { strandedBy, UNROUNDED } from "./stranded-results.ts";
import { AreaSet, fact, type Report, type Subject } from "./subject.ts";
import { ASIDE, ASSUMED } from "./vocabulary.ts";

const MOST_LINES = 300;
const MOST_ASSUMPTIONS = 30;
const PRECISE = 6;
/** Figures that only a calculation produces. */
const ALWAYS_CALCULATED =
  /\b(?:[xm]?irr|x?npv|moic|dscr|roi|cagr|payback)\b|internal rate of return|present value|break-?even|(?:equity|money) multiple|(?:enterprise|equity|terminal) value|value per share|^net (?:income|profit)\b|^(?:closing|ending|exit) (?:cash|balance)/i;
const OFTEN_CALCULATED =
  /\b(?:total|net|profit|margin|contribution|revenue|tax|interest|payment|depreciation|equity|loan|value|average|commission|fees?|costs?)\b/i;

type Follows = (cell: CellAddress) => boolean;

interface Evidence {
  readonly why: string;
  readonly isWeak?: boolean;
}

/** Equal steps make the axis of a table, or a plan in round figures. */
const isLadder = (values: readonly number[]): boolean =>
  values
    .slice(2)
    .every((value, index) => closeValue(value - (values[index + 1] ?? 0), (values[1] ?? 0) - (values[0] ?? 0)));

/** The product, ratio or difference of figures that stand before it. */
function derived(
  subject: Subject,
  line: Line,
  assumptions: readonly Operand[],
  follows: Follows,
): Evidence | undefined {
  const { scan, written, fills } = subject;
  const { cells, values, last, direction, label } = line;
  const isOneFigure = new Set(values).size === 1;
  const isAmongFormulas = cells.every((cell) => standsAmongFormulas(scan, cell));
  const isResult = namesMeasure(label) || OFTEN_CALCULATED.test(label) || isAmongFormulas;
  if (isOneFigure ? !isResult || ASSUMED.test(label) : evidenceIn(values) < (isResult ? 4 : 7)) return undefined;
  const sum = evidenceIn(values) >= PRECISE && fills.length > 0 ? runningSumOf(scan, line) : undefined;
  if (sum) return { why: `${formatCell(last)} is what ${sum} gives` };
  const standsBefore = ({ at }: Operand) => at(last).sheet !== last.sheet || at(last).row < last.row || !isOneFigure;
  const operands = [...neighboursOf(scan, last, direction), ...assumptions.filter(standsBefore)];
  for (const { operands: pair, formula, isAdditive, isExact } of derivationsOf(scan, cells, operands)) {
    const used = pair.map(({ at }) => at(last));
    if (used.some(follows) || (isAdditive && values.length > 2 && !isOneFigure && isLadder(values))) continue;
    // One round figure can equal a product by chance. Its place, or an operand with no other use, says otherwise.
    const digits = digitsOf(values[0] ?? 0);
    const isNearby = used.every((cell) => cell.sheet === last.sheet || written.has(cell));
    if (isOneFigure && digits < 5 && !(isNearby && (isExact || digits > 3))) continue;
    const hasIdleOperand =
      fills.length > 0 && used.some((cell) => !scan.graph.isReferenced(cell) && scan.typedNumber(cell) !== undefined);
    const isPlaced = isAmongFormulas && (digits > 2 || (!isAdditive && digits > 1));
    if (isOneFigure && digits < 5 && !isPlaced && !(hasIdleOperand && (isAmongFormulas || digits > 2))) continue;
    const isData =
      pair.every(({ isFixed }) => !isFixed) && fills.length === 0 && used.every((cell) => written.has(cell));
    return { why: `${formatCell(last)} is what ${formula} gives`, isWeak: isData };
  }
  return undefined;
}

/** A single figure that its name, its place or its digits give away. */
function selfEvident(
  { scan, fills }: Subject,
  { last, label, values: [value = 0, other] }: Line,
): Evidence | undefined {
  if (scan.formula(last)?.isConstant && /\btotal\b/i.test(label))
    return { why: "its formula holds numbers and refers to no cell" };
  if (
    other !== undefined ||
    !standsAlone(scan, last) ||
    fills.length === 0 ||
    ASSUMED.test(label) ||
    /\b(?:19|20)\d\d\b/.test(label)
  )
    return undefined;
  const [isAmongFormulas, digits] = [standsAmongFormulas(scan, last), digitsOf(value)];
  const isNamed = ALWAYS_CALCULATED.test(label);
  if (isNamed && (!scan.graph.isReferenced(last) || (isAmongFormulas && digits >= PRECISE)))
    return { why: "its label names a result" };
  const isUnrounded = digits >= UNROUNDED && scan.cell(last)?.formula === undefined;
  return isUnrounded ? { why: "it has the digits of a result", isWeak: !isAmongFormulas } : undefined;
}

function evidenceAgainst(
  subject: Subject,
  line: Line,
  results: Results,
  assumptions: readonly Operand[],
): Evidence | undefined {
  const { scan, copy } = subject;
  // A figure that a check compares with a result is a control, and is typed on purpose.
  const readers = scan.graph.dependents(line.area);
  const isControl = readers.length > 0 && readers.every((area) => copy.checkAt(cornerOf(area))?.kind === "identity");
  if (isControl && !saysTotal(line.label)) return selfEvident(subject, line);
  let followers: AreaSet | undefined;
  const follows: Follows = (cell) => {
    followers ??= new AreaSet(scan.graph.downstream([line.area]));
    return followers.has(cell);
  };
  const why = ASSUMED.test(line.label)
    ? results.carriedBy(line)
    : (results.repeatedBy(line, follows) ?? results.summedBy(line, follows));
  if (why !== undefined) return { why };
  const matched = derived(subject, line, assumptions, follows) ?? selfEvident(subject, line);
  const placed = matched && !matched.isWeak ? undefined : strandedBy(subject, line);
  return placed === undefined ? matched : { why: placed };
}

/** Formulas that were replaced by their own results. Other figures in their place may be actuals or an override. */
function frozenFormulas(subject: Subject, typed: readonly CellAddress[]): Fact[] {
  const replaced = typed.filter((cell) => {
    const { formula, value } = subject.earlierCell(cell) ?? {};
    const number = subject.scan.number(cell) ?? 0;
    return (
      formula !== undefined &&
      typeof value === "number" &&
      value !== 0 &&
      isRoundingOf(number, value) &&
      wasCalculated(subject, cell)
    );
  });
  const [first] = replaced;
  if (!first) return [];
  const message = `The formula in ${subject.name(first)}, ${subject.earlierCell(first)?.formula}, was replaced by its result, which will not move with the model.`;
  return [fact("pasted-value", "judgment", coalesceCells(replaced), message)];
}

function wasCalculated(subject: Subject, cell: CellAddress): boolean {
  const origin = subject.origin(cell);
  return origin !== undefined && subject.earlier.graph.precedents(origin).length > 0;
}

/** Typed numbers of the work that are results. The audit finds those in a row of formulas, and typed totals. */
export function pastedValueFacts(subject: Subject, inputs: readonly Input[]): Report {
  const { scan } = subject;
  const typed = subject
    .writtenCells()
    .filter(
      (cell) =>
        scan.typedNumber(cell) !== undefined &&
        isAmount(scan, cell) &&
        !isActual(scan, cell) &&
        !subject.snapshots.has(cell),
    );
  if (typed.length === 0) return { facts: [], checked: [] };
  const lines = [
    ...linesOf(scan, typed, DOWN).filter(({ cells }) => cells.length > 2),
    ...linesOf(scan, typed, ACROSS),
  ].filter(({ label }) => label !== "" && !ASIDE.test(label));
  const results = new Results(scan);
  const assumptions = inputs
    .filter(({ cells, first }) => cells.length === 1 && standsAlone(scan, first))
    .slice(0, MOST_ASSUMPTIONS)
    .map(({ first }) => ({ at: () => first, isFixed: true }));
  const facts = lines.slice(0, MOST_LINES).flatMap((line): Fact[] => {
    if (opensTimeline(scan, line.area)) return [];
    const evidence = evidenceAgainst(subject, line, results, assumptions);
    const message = `${subject.name(cornerOf(line.area))} is typed, and will not move with the model: ${evidence?.why}.`;
    return evidence ? [fact("pasted-value", evidence.isWeak ? "suspicion" : "judgment", [line.area], message)] : [];
  });
  return {
    facts: [...frozenFormulas(subject, typed), ...facts],
    checked: ["Typed numbers, for results pasted in place of formulas."],
    notChecked:
      lines.length > MOST_LINES ? [`Typed rows beyond the first ${MOST_LINES} were not compared with results.`] : [],
  };
}
