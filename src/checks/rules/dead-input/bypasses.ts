import { isAside, replaceWords, says, stemsOf } from "../../../analysis/lexicon/lexicon.ts";
import { digitsOf } from "../../../analysis/structure/evaluate.ts";
import { ACROSS, isActual } from "../../../analysis/structure/lines.ts";
import { cellsOf, type Formula } from "../../../analysis/structure/scan.ts";
import { linkAt, membersAt } from "../../../analysis/structure/sums.ts";
import { childrenOf, isCall, numberIn } from "../../../analysis/structure/term.ts";
import { cornerOf } from "../../../formula/address.ts";
import { closeValue } from "../../../workbook/snapshot.ts";
import type { ChangeSet } from "../../change-set.ts";
import { type Input, isRate } from "../../evidence/inputs.ts";
import { isCalculated, standsAmongFormulas } from "../../evidence/series.ts";
import { figure } from "../../rule.ts";

// Signs that the work went round an unused assumption, and did not merely leave it for later. Each returns its
// evidence in words.

export interface Suspect {
  readonly change: ChangeSet;
  readonly input: Input;
  /** The work's other typed numbers that formulas do use. */
  readonly used: readonly Input[];
  /** The work wrote it, or took away its last use. Any other needs firmer evidence. */
  readonly isInvolved: boolean;
}

const ROWS_NAMED = 6;
const UNIT_CONVERSIONS = [0, 1, 2, 4, 12, 52, 100, 360, 365, 1000];

const constantsIn = ({ parts }: Formula): number[] =>
  parts
    .filter(
      (part) =>
        !isCall(part, "ROUND", "ROUNDUP", "ROUNDDOWN", "INDEX", "VLOOKUP", "HLOOKUP", "DATE", "SUBTOTAL", "OFFSET"),
    )
    .flatMap(childrenOf)
    .flatMap((operand) => numberIn(operand) ?? []);

function sameConstant({ change, input }: Suspect): string | undefined {
  const value = Math.abs(change.scan.number(input.first) ?? 0);
  const asRate = [1 + value, 1 - value, value / 12, value * 100, value / 100, 1 + value / 100];
  const forms = [value, ...(isRate(change, input) ? asRate : [])].filter((form) => !UNIT_CONVERSIONS.includes(form));
  for (const { first, formula } of change.fills) {
    const constant = constantsIn(formula).find((each) => forms.some((form) => closeValue(Math.abs(each), form)));
    if (constant !== undefined && !change.copy.checkAt(first))
      return `${change.name(first)} has ${figure(constant)} typed into its formula`;
  }
  return undefined;
}

/** "Interest rate on the term loan" is for the line "Interest", and "Bonus pool" for "Bonus". */
function isLineFor(label: string, line: string): boolean {
  const about = stemsOf(replaceWords("qualifier", label, ""));
  const stems = stemsOf(replaceWords("exclusion", line, ""));
  const isNamed =
    stems.includes(about.at(-1) ?? "") || (stems.length === 1 && stems[0] === about[0] && !says("severalKinds", label));
  return isNamed && (!says("ratio", line) || says("ratio", label));
}

function typedAgain({ change, input, used }: Suspect): string | undefined {
  const { scan } = change;
  const value = Math.abs(scan.number(input.first) ?? 0);
  const isBesideFormula = ({ first }: Input) =>
    isCalculated(scan, ACROSS.step(first, 1)) || standsAmongFormulas(scan, first);
  const copy = used.find(
    (other) =>
      value !== 0 &&
      Math.abs(scan.number(other.first) ?? 0) === value &&
      (digitsOf(value) > 2 || other.cells.length > 2 || isLineFor(input.label, other.label) || isBesideFormula(other)),
  );
  return copy && `the same number is typed again in ${change.name(copy.first)}, and that is what the formulas read`;
}

/** The line that it should drive is there, with formulas. */
function lineWithout({ change, input, isInvolved }: Suspect): string | undefined {
  const { scan } = change;
  const line = change.fills
    .flatMap(({ block }) =>
      cellsOf([{ ...block, right: block.left, bottom: Math.min(block.bottom, block.top + ROWS_NAMED) }]),
    )
    .filter((cell) => !isActual(scan, cell) && !says("helper", scan.rowLabel(cell)))
    .filter(({ sheet, row }) => sheet !== input.first.sheet || row !== input.first.row)
    .filter((cell) => !linkAt(scan, cell) && (isInvolved || !membersAt(scan, cell)))
    .find((cell) => [scan.rowLabel(cell), scan.columnLabel(cell)].some((label) => isLineFor(input.label, label)));
  return line && `${change.name(line)} is worked out without it`;
}

/** A limit or a dated figure may be there only to be read. A rate is there to be applied. */
export const isForReading = ({ label }: Input): boolean =>
  (isAside(label) && !says("appliedRate", label)) || says("dated", label);

/**
 * A sign that the change went round an unused input, and did not merely leave it for later.
 *
 *     Growth    6%
 *     Revenue   =B5*1.06    its number is typed into a formula
 *     Churn     2%          no sign, if no row is named for it
 */
export function bypassOf(suspect: Suspect): string | undefined {
  const { scan, copy } = suspect.change;
  // What a check reads may be a control figure, which is rightly compared and not used.
  const isChecked = scan.graph.dependents(suspect.input.area).some((area) => copy.checkAt(cornerOf(area)));
  if (isChecked) return suspect.isInvolved ? typedAgain(suspect) : undefined;
  return (
    sameConstant(suspect) ?? (isForReading(suspect.input) ? undefined : (typedAgain(suspect) ?? lineWithout(suspect)))
  );
}
