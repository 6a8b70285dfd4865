import { digitsOf } from "../../analysis/audit/evaluate.ts";
import { figure } from "../../analysis/audit/fault.ts";
import { isActual } from "../../analysis/audit/items.ts";
import { cellsOf } from "../../analysis/audit/report.ts";
import { linkAt } from "../../analysis/audit/sums.ts";
import { childrenOf, isCall, numberIn } from "../../analysis/audit/term.ts";
import { someOf } from "../../analysis/reading/notation.ts";
import { type Area, cornerOf } from "../../formula/address.ts";
import { heightOf, sizeOf } from "../../formula/rect.ts";
import { closeValue } from "../../workbook/value.ts";
import type { Fact } from "../examiner.ts";
import { type Input, isRate } from "./inputs.ts";
import { fact, type Subject } from "./subject.ts";
import { ASIDE, stemsOf } from "./vocabulary.ts";

const MOST_NAMED = 6;
const DEEPEST_ECHO = 3;
/** Lines that exist only to be used by others. */
const HELPER = /\b(?:factor|indexation|(?:inflation|price|cost|growth) index|flag)\b/i;
const UNIT_CONVERSIONS = [0, 1, 2, 4, 12, 52, 100, 360, 365, 1000];
/** Inputs whose names do not say which line they drive. */
const DRIVES: readonly (readonly [input: RegExp, line: RegExp])[] = [
  [
    /^(?:annual |monthly |yearly )?growth(?: rate)?\b[^a-z]*(?:p\.?a\.?|per \w+)?\W*$/i,
    /revenue|sales|volume|units|customers|users|noi|rent|income/i,
  ],
  [/^(?:annual |cost |general )?(?:inflation|escalation)/i, /cost|expense|opex|salar|wage|rent/i],
  [/discount rate|wacc|cost of capital/i, /npv|present value|\bpv\b|discount/i],
  [/^(?:unit |selling |average )?price\b|\barpu\b|^(?:sales )?volume|^units\b|occupancy/i, /revenue|^sales/i],
  [/gross margin|unit cost|cost per unit|\bcogs\b/i, /gross profit|cost of (?:sales|goods)|\bcogs\b|variable cost/i],
  [/interest rate|^(?:loan )?(?:term|tenor)\b|^(?:annual )?rate\b/i, /payment|instal|debt service/i],
  [/useful life|asset life/i, /depreciation/i],
  [/churn|attrition/i, /customers|subscribers|users|lost|leavers/i],
  [
    /(?:terminal|perpetu\w+|long.term) growth|exit (?:multiple|cap|yield)/i,
    /terminal value|exit (?:value|price)|sale price/i,
  ],
  [/\bdso\b|debtor days/i, /receivable|debtors/i],
  [/\bltv\b|loan.to.value/i, /^loan/i],
  [/^net debt|^shares\b/i, /equity value|per share/i],
];

/** Read by a formula that does more than show it again. */
function isUsed(subject: Subject, area: Area, depth = 0): boolean {
  const { scan } = subject;
  return scan.graph.dependents(area).some((readers) => {
    const first = cornerOf(readers);
    const isEcho = sizeOf(readers) === 1 && linkAt(scan, first) && scan.formula(first)?.term.kind === "reference";
    const passesOn = isEcho || HELPER.test(scan.rowLabel(first));
    return !passesOn || depth === DEEPEST_ECHO || isUsed(subject, readers, depth + 1);
  });
}

function typedIntoFormula(subject: Subject, input: Input): string | undefined {
  const value = subject.scan.number(input.first) ?? 0;
  const forms =
    isRate(subject, input) || Math.abs(value) < 1
      ? [value, 1 + value, 1 - value, value / 12, value * 100, value / 100, 1 + value / 100]
      : [value];
  const telling = forms.filter((form) => !UNIT_CONVERSIONS.includes(Math.abs(form)));
  for (const { first, formula } of subject.fills) {
    const constants = formula.parts
      .filter(
        (part) =>
          !isCall(part, "ROUND", "ROUNDUP", "ROUNDDOWN", "INDEX", "VLOOKUP", "HLOOKUP", "DATE", "SUBTOTAL", "OFFSET"),
      )
      .flatMap(childrenOf)
      .flatMap((operand) => numberIn(operand) ?? []);
    const constant = constants.find(
      (each) => value !== 0 && telling.some((form) => closeValue(Math.abs(each), Math.abs(form))),
    );
    if (constant !== undefined) return `${subject.name(first)} has ${figure(constant)} typed into its formula instead`;
  }
  return undefined;
}

/** What the input is an input for: "interest" in "Interest rate on the term loan". */
const headOf = (label: string): string | undefined =>
  stemsOf(label.split(/\s(?:of|on|per|as|for|in|to)\s|[,(%]/i)[0] ?? "").at(-1);

const isKnownToDrive = (label: string, line: string): boolean =>
  DRIVES.some(([input, driven]) => input.test(label) && driven.test(line));

function isLineFor(label: string, line: string): boolean {
  const head = headOf(label);
  const about = line.replace(/(?:before|pre|excluding|ex)[ -].*/i, "");
  return (head !== undefined && stemsOf(about).includes(head)) || isKnownToDrive(label, line);
}

function bypassingLine(subject: Subject, input: Input, inputs: readonly Input[]): string | undefined {
  const { scan } = subject;
  const value = scan.number(input.first) ?? 0;
  const copy = inputs.find(
    (other) =>
      other !== input &&
      other.isOwn &&
      scan.number(other.first) === value &&
      (digitsOf(value) > 2 || isLineFor(input.label, other.label)) &&
      isUsed(subject, other.area),
  );
  if (copy) return `the same number is typed again in ${subject.name(copy.first)}, and that is what the formulas read`;
  const pasted = inputs.filter(
    (other) =>
      other !== input && other.isOwn && digitsOf(scan.number(other.first) ?? 0) >= 5 && other.cells.length === 1,
  );
  const calculated = subject.fills.flatMap(({ block }) =>
    cellsOf([{ ...block, right: block.left, bottom: Math.min(block.bottom, block.top + MOST_NAMED) }]),
  );
  const line = [...calculated, ...pasted.map(({ first }) => first)].find(
    (cell) =>
      !isActual(scan, cell) &&
      !HELPER.test(scan.rowLabel(cell)) &&
      [scan.rowLabel(cell), scan.columnLabel(cell)].some((label) =>
        linkAt(scan, cell) ? isKnownToDrive(input.label, label) : isLineFor(input.label, label),
      ),
  );
  return line && `${subject.name(line)} is worked out without it`;
}

/** An assumption stands alone beside its label, or is a row of rates. Anything else may be a record. */
function isAssumption(subject: Subject, input: Input): boolean {
  const { scan } = subject;
  const { first, area, label } = input;
  const neighbours = [area.left - 1, area.right + 1].map((column) => scan.cell({ ...first, column })?.value);
  const note = `${label} | ${scan.columnLabel(first)} | ${neighbours.filter((value) => typeof value === "string").join(" | ")}`;
  const standsAlone = neighbours.every((value) => typeof value !== "number") && heightOf(area) === 1;
  return (
    standsAlone &&
    scan.rowLabel(first) !== "" &&
    (sizeOf(area) === 1 || isRate(subject, input)) &&
    !ASIDE.test(note.replace(/\b(?:min|max|minimum|maximum|target)\b/gi, ""))
  );
}

/**
 * Assumptions that the work wrote and nothing uses. That is a fault only where the work also built the line that one
 * should drive. Otherwise it may be waiting for the next step.
 */
export function deadInputFacts(subject: Subject, inputs: readonly Input[]): Fact[] {
  const hasHiddenReads = subject.scan.graph.computedBlocks().length > 0;
  const dead = inputs.filter(
    (input) => input.isOwn && subject.fills.length > 0 && isAssumption(subject, input) && !isUsed(subject, input.area),
  );
  const judged = dead.map((input) => {
    const isLimit = ASIDE.test(input.label) || /\b(?:19|20)\d\d\b|\bFY ?\d/i.test(input.label);
    const evidence = hasHiddenReads
      ? undefined
      : (typedIntoFormula(subject, input) ?? (isLimit ? undefined : bypassingLine(subject, input, inputs)));
    return { input, evidence };
  });
  const idle = judged.filter(({ evidence }) => !evidence).map(({ input }) => input);
  const names = someOf(
    idle.map(({ first }) => subject.name(first)),
    MOST_NAMED,
  );
  return [
    ...judged.flatMap(({ input, evidence }) =>
      evidence
        ? [fact("dead-input", "judgment", [input.area], `${subject.name(input.first)} drives nothing: ${evidence}.`)]
        : [],
    ),
    ...(idle.length > 0
      ? [
          fact(
            "dead-input",
            "suspicion",
            idle.map(({ area }) => area),
            `No formula uses ${names}.`,
          ),
        ]
      : []),
  ];
}
