import { digitsOf } from "../../analysis/structure/evaluate.ts";
import { isActual } from "../../analysis/structure/items.ts";
import { ACROSS } from "../../analysis/structure/lines.ts";
import type { Formula } from "../../analysis/structure/scan.ts";
import { linkAt, membersAt } from "../../analysis/structure/sums.ts";
import { childrenOf, isCall, numberIn } from "../../analysis/structure/term.ts";
import { type CellAddress, cornerOf } from "../../formula/address.ts";
import { closeValue } from "../../workbook/value.ts";
import { figure } from "../fault.ts";
import { cellsOf } from "../report.ts";
import { type Input, isRate } from "./inputs.ts";
import { isCalculated, standsAmongFormulas } from "./lines.ts";
import type { Subject } from "./subject.ts";
import { ASIDE, HELPER, stemsOf } from "./vocabulary.ts";

// Signs that the work went round an unused assumption, and did not merely leave it for later. Each returns its
// evidence in words.

export interface Suspect {
  readonly subject: Subject;
  readonly input: Input;
  /** The work's other typed numbers that formulas do use. */
  readonly used: readonly Input[];
  /** The work wrote it, or took away its last use. Any other needs firmer evidence. */
  readonly isInvolved: boolean;
}

const ROWS_NAMED = 6;
const UNIT_CONVERSIONS = [0, 1, 2, 4, 12, 52, 100, 360, 365, 1000];
const RATIO = /%|\b(?:per|margin|ratio|share|growth|cover|multiple)\b/i;
/** Inputs whose names do not say which line they drive. */
const DRIVES: readonly (readonly [input: RegExp, line: RegExp])[] = [
  [
    /^(?:annual |monthly |yearly )?growth(?: rate)?\b[^a-z]*(?:p\.?a\.?|per \w+)?\W*$/i,
    /revenue|sales|volume|units|customers|users|noi|rent|income/i,
  ],
  [/^(?:annual |cost |general )?(?:inflation|escalation)/i, /cost|expense|opex|overhead|salar|wage|rent/i],
  [/discount rate|wacc|cost of capital/i, /npv|present value|\bpv\b|discount/i],
  [/^(?:unit |selling |average )?price\b|\barpu\b|^(?:sales )?volume|^units\b|occupancy/i, /revenue|^sales/i],
  [/gross margin|unit cost|cost per unit|\bcogs\b/i, /gross profit|cost of (?:sales|goods)|\bcogs\b|variable cost/i],
  [/interest rate|^(?:loan )?(?:term|tenor)\b|^(?:annual )?rate\b/i, /payment|instal|debt service/i],
  [/useful life|asset life|residual|salvage/i, /depreciation/i],
  [/churn|attrition/i, /customers|subscribers|users|lost|leavers/i],
  [
    /(?:terminal|perpetu\w+|long.term) growth|exit (?:multiple|cap|yield)/i,
    /terminal value|exit (?:value|price)|sale (?:price|proceeds)/i,
  ],
  [/\bdso\b|debtor days/i, /receivable|debtors/i],
  [/\bltv\b|loan.to.value/i, /^loan/i],
  [/^net debt|^shares\b/i, /equity value|per share/i],
  [/\btax\b/i, /^net (?:income|profit)|after.tax|nopat/i],
  [/^fixed costs?|^overheads?/i, /^(?:operating |net )?profit|break-?even|ebit/i],
];

const constantsIn = ({ parts }: Formula): number[] =>
  parts
    .filter(
      (part) =>
        !isCall(part, "ROUND", "ROUNDUP", "ROUNDDOWN", "INDEX", "VLOOKUP", "HLOOKUP", "DATE", "SUBTOTAL", "OFFSET"),
    )
    .flatMap(childrenOf)
    .flatMap((operand) => numberIn(operand) ?? []);

function sameConstant({ subject, input }: Suspect): string | undefined {
  const value = Math.abs(subject.scan.number(input.first) ?? 0);
  const asRate = [1 + value, 1 - value, value / 12, value * 100, value / 100, 1 + value / 100];
  const forms = [value, ...(isRate(subject, input) ? asRate : [])].filter((form) => !UNIT_CONVERSIONS.includes(form));
  for (const { first, formula } of subject.fills) {
    const constant = constantsIn(formula).find((each) => forms.some((form) => closeValue(Math.abs(each), form)));
    if (constant !== undefined && !subject.copy.checkAt(first))
      return `${subject.name(first)} has ${figure(constant)} typed into its formula`;
  }
  return undefined;
}

const isKnownToDrive = (label: string, line: string): boolean =>
  DRIVES.some(([input, driven]) => input.test(label) && driven.test(line));

/** "Interest rate on the term loan" is for the line "Interest", and "Bonus pool" for "Bonus". */
function isLineFor(label: string, line: string): boolean {
  const about = stemsOf(label.split(/\s(?:of|on|per|as|for|in|to)\s|[,(%]/i)[0] ?? "");
  const stems = stemsOf(line.replace(/(?:before|pre|excluding|ex)[ -].*/i, ""));
  const isNamed =
    stems.includes(about.at(-1) ?? "") ||
    (stems.length === 1 && stems[0] === about[0] && !/interest|tax|fee/i.test(label));
  return (isNamed && (!RATIO.test(line) || RATIO.test(label))) || isKnownToDrive(label, line);
}

function typedAgain({ subject, input, used }: Suspect): string | undefined {
  const { scan } = subject;
  const value = Math.abs(scan.number(input.first) ?? 0);
  const isBesideFormula = ({ first }: Input) =>
    isCalculated(scan, ACROSS.step(first, 1)) || standsAmongFormulas(scan, first);
  const copy = used.find(
    (other) =>
      value !== 0 &&
      Math.abs(scan.number(other.first) ?? 0) === value &&
      (digitsOf(value) > 2 || other.cells.length > 2 || isLineFor(input.label, other.label) || isBesideFormula(other)),
  );
  return copy && `the same number is typed again in ${subject.name(copy.first)}, and that is what the formulas read`;
}

/** The line that it should drive is there, with formulas. */
function lineWithout({ subject, input, isInvolved }: Suspect): string | undefined {
  const { scan } = subject;
  const isFor = (cell: CellAddress) => (label: string) =>
    (linkAt(scan, cell) ? isKnownToDrive : isLineFor)(input.label, label);
  const line = subject.fills
    .flatMap(({ block }) =>
      cellsOf([{ ...block, right: block.left, bottom: Math.min(block.bottom, block.top + ROWS_NAMED) }]),
    )
    .filter((cell) => !isActual(scan, cell) && !HELPER.test(scan.rowLabel(cell)))
    .filter(({ sheet, row }) => sheet !== input.first.sheet || row !== input.first.row)
    .filter((cell) => isInvolved || !(membersAt(scan, cell) ?? linkAt(scan, cell)))
    .find((cell) => [scan.rowLabel(cell), scan.columnLabel(cell)].some(isFor(cell)));
  return line && `${subject.name(line)} is worked out without it`;
}

/** A limit or a dated figure may be there only to be read. A rate is there to be applied. */
export const isForReading = ({ label }: Input): boolean =>
  (ASIDE.test(label) && !/\brate\b/i.test(label)) || /\b(?:19|20)\d\d\b|\bFY ?\d/i.test(label);

export function bypassOf(suspect: Suspect): string | undefined {
  const { scan, copy } = suspect.subject;
  // What a check reads may be a control figure, which is rightly compared and not used.
  const isChecked = scan.graph.dependents(suspect.input.area).some((area) => copy.checkAt(cornerOf(area)));
  if (isChecked) return suspect.isInvolved ? typedAgain(suspect) : undefined;
  return (
    sameConstant(suspect) ?? (isForReading(suspect.input) ? undefined : (typedAgain(suspect) ?? lineWithout(suspect)))
  );
}
