import { isAside, says } from "../../../analysis/lexicon/lexicon.ts";
import { digitsOf, isRoundingOf } from "../../../analysis/structure/evaluate.ts";
import { namesMeasure } from "../../../analysis/structure/key-outputs.ts";
import { ACROSS, DOWN, isActual } from "../../../analysis/structure/lines.ts";
import { AreaSet } from "../../../analysis/structure/scan.ts";
import { keyOf, saysTotal } from "../../../analysis/structure/sums.ts";
import { type CellAddress, coalesceCells, cornerOf, formatCell } from "../../../formula/address.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { inputsOf, writtenInputs } from "../../evidence/inputs.ts";
import {
  isControl,
  opensTimeline,
  type Series,
  seriesIn,
  standsAlone,
  standsAmongFormulas,
} from "../../evidence/series.ts";
import { entriesOf } from "../../request/entries.ts";
import { defineRule, type Fault, type Log } from "../../rule.ts";
import { derivationsOf, evidenceIn, neighboursOf, type Operand } from "./derivations.ts";
import { Results } from "./repeated-results.ts";
import { strandedBy } from "./stranded-results.ts";
import { typedWorkings } from "./typed-workings.ts";

const MOST_LINES = 300;
const MOST_ASSUMPTIONS = 30;

interface Evidence {
  readonly why: string;
  readonly isWeak?: boolean;
}

/** Equal steps make the axis of a table, or a plan in round figures. */
const isLadder = (values: readonly number[]): boolean =>
  values
    .slice(2)
    .every((value, index) => closeValue(value - (values[index + 1] ?? 0), (values[1] ?? 0) - (values[0] ?? 0)));

/**
 * Typed figures that are the product, ratio or difference of two that stand before them.
 *
 *     Units     540      500
 *     Price     21.5     20
 *     Revenue   11610    10000    11610 is found. Alone, a figure as round as 10000 could match by chance.
 */
function derived(
  change: ChangeSet,
  line: Series,
  assumptions: readonly Operand[],
  follows: (cell: CellAddress) => boolean,
): Evidence | undefined {
  const { scan, written, fills } = change;
  const { cells, values, last, direction, label } = line;
  const isOneFigure = new Set(values).size === 1;
  const isAmongFormulas = cells.every((cell) => standsAmongFormulas(scan, cell));
  const isResult = namesMeasure(label) || says("oftenCalculated", label) || isAmongFormulas;
  if (isOneFigure ? !isResult || says("assumed", label) : evidenceIn(values) < (isResult ? 4 : 7)) return undefined;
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

function evidenceAgainst(
  change: ChangeSet,
  line: Series,
  results: Results,
  assumptions: readonly Operand[],
): Evidence | undefined {
  const { scan, copy } = change;
  // A figure that a check compares with a result is a control, and is typed on purpose.
  const readers = scan.graph.dependents(line.area);
  const isChecked = readers.length > 0 && readers.every((area) => copy.checkAt(cornerOf(area))?.kind === "identity");
  if ((isChecked && !saysTotal(line.label)) || line.cells.every((cell) => isControl(scan, cell))) return undefined;
  let followers: AreaSet | undefined;
  const follows = (cell: CellAddress) => {
    followers ??= new AreaSet(scan.graph.downstream([line.area]));
    return followers.has(cell);
  };
  const why = says("assumed", line.label)
    ? results.carriedBy(line)
    : (results.repeatedBy(line, follows) ?? results.summedBy(line, follows));
  if (why !== undefined) return { why };
  const matched = derived(change, line, assumptions, follows);
  const placed = matched && !matched.isWeak ? undefined : strandedBy(change, line);
  return placed === undefined ? matched : { why: placed };
}

/** Formulas that were replaced by their own results. Other figures in their place may be actuals or an override. */
function frozenFormulas(change: ChangeSet, typed: readonly CellAddress[]): Fault[] {
  const replaced = typed.filter((cell) => {
    const [origin, value] = [change.origin(cell), change.earlierCell(cell)?.value];
    const isResult = typeof value === "number" && value !== 0 && isRoundingOf(change.scan.number(cell) ?? 0, value);
    return (
      isResult && origin && change.earlierCell(cell)?.formula && change.earlier.graph.precedents(origin).length > 0
    );
  });
  const [first] = replaced;
  if (!first) return [];
  const message = `The formula in ${change.name(first)}, ${change.earlierCell(first)?.formula}, was replaced by its result, which will not move with the model.`;
  return [{ severity: isActual(change.scan, first) ? "note" : "warning", areas: coalesceCells(replaced), message }];
}

function pastedValues(change: ChangeSet, log: Log): Fault[] {
  const { scan } = change;
  const typed = writtenInputs(change);
  if (typed.flat().length === 0) return [];
  const columnsIn = (cells: CellAddress[]) => seriesIn(scan, cells, DOWN).filter(({ values }) => values.length > 2);
  const lines = typed
    .flatMap((cells) => [...columnsIn(cells), ...seriesIn(scan, cells, ACROSS)])
    .filter(({ label }) => label !== "");
  // What the user gave is an input, whatever else it happens to equal.
  const asked = entriesOf(change).filter(
    ({ holds, was, isAsked }) => holds.length > 0 || (isAsked && was !== undefined),
  );
  const given = new Set(asked.filter(({ cell }) => !change.earlierCell(cell)?.formula).map(({ cell }) => keyOf(cell)));
  const results = new Results(scan);
  const assumptions = inputsOf(change)
    .inputs.filter(({ cells, first }) => cells.length === 1 && standsAlone(scan, first))
    .slice(0, MOST_ASSUMPTIONS)
    .map(({ first }) => ({ at: () => first, isFixed: true }));
  const faults = lines.slice(0, MOST_LINES).flatMap((line): Fault[] => {
    if (opensTimeline(scan, line.area)) return [];
    const evidence = evidenceAgainst(change, line, results, assumptions);
    if (!evidence) return [];
    const message = `${change.name(cornerOf(line.area))} is typed, and will not move with the model: ${evidence.why}.`;
    const isExcused =
      evidence.isWeak ||
      line.cells.every((cell) => given.has(keyOf(cell))) ||
      isAside(line.label) ||
      isActual(scan, line.last);
    return [{ severity: isExcused ? "note" : "warning", areas: [line.area], message }];
  });
  log.checked.push("Typed numbers, for results pasted in place of formulas.");
  if (lines.length > MOST_LINES)
    log.notChecked.push(`Typed rows beyond the first ${MOST_LINES} were not compared with results.`);
  return [...typed.flatMap((cells) => frozenFormulas(change, cells)), ...faults];
}

/**
 * Numbers that a change typed, and that are results. `typed-number` and `pasted-total` have taken the plainer cases.
 *
 *     Units     540
 *     Price     21.5
 *     Revenue   11610    found, as B1*B2. As "Target revenue", or under "FY24A", it is a note.
 */
export const pastedValue = defineRule({
  name: "pasted-value",
  needs: "change",
  find: (_, { change, log }) => pastedValues(change, log),
  audit: typedWorkings,
});
