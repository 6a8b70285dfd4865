import { numbersIn } from "../../analysis/structure/evaluate.ts";
import { isDate } from "../../analysis/structure/headings.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { addendsOf, areaAt, isOneCell, numberIn } from "../../analysis/structure/term.ts";
import { cornerOf, formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { sweep } from "../../formula/region.ts";
import { type Fault, figure, filledFrom, type Rule } from "../fault.ts";
import { outlierFault, outliersOf } from "../outliers.ts";
import { cellsOf } from "../report.ts";

const SAYS_PLUG = /\bplug\b|\bfudge|\bbalancing (?:figure|item|amount|adj)|\bto balance\b/i;
const LAST_NUMBER = /\s*[+-]\s*[\d.]+\s*$/;
const LAST_REFERENCE = /\s*[+-]\s*(?:'(?:[^']|'')+'|[\w.]+)![$\w]+\s*$/;

function withoutLast(scan: Scan, { first }: Fill, last: RegExp): Pick<Fault, "mend"> {
  const formula = scan.cell(first)?.formula ?? "";
  return last.test(formula) ? { mend: filledFrom(formula.replace(last, ""), first) } : {};
}

/** A total with a number tacked on. Counting days or periods, as in `=B2-B1+1`, is something else. */
function numberInTotal(scan: Scan, fill: Fill): Fault | undefined {
  const addends = addendsOf(fill.formula.term);
  const cells = addends.filter(({ term }) => term.kind === "reference");
  const [amount, ...others] = addends.flatMap(({ sign, term }) =>
    numberIn(term) === undefined ? [] : sign * (numberIn(term) ?? 0),
  );
  if (amount === undefined || [0, 1, 100].includes(Math.abs(amount)) || isDate(scan.cell(fill.first))) return;
  if (cells.length + others.length + 1 < addends.length || (cells.length < 2 && !cells[0]?.summed)) return;
  // A number that leads is what the rest is taken from, as in `=5000-B2-B3`.
  if (addends[0]?.term.kind === "literal") return;
  const message = `${figure(amount)} is typed into this total, where no reader will see it.`;
  return { severity: "warning", areas: [fill.block], message, ...withoutLast(scan, fill, LAST_NUMBER) };
}

/** An amount added from a sheet that Excel's Unhide does not list, or from a cell that calls itself a plug. */
function concealedAddend(scan: Scan, fill: Fill): Fault | undefined {
  const { block, first, formula } = fill;
  const addends = addendsOf(formula.term);
  for (const [index, { term }] of addends.entries()) {
    if (term.kind !== "reference" || !isOneCell(term) || term.sheet === undefined) continue;
    const visibility = scan.sheet(term.sheet)?.visibility;
    if (visibility === "visible" || scan.sheet(first.sheet)?.visibility !== "visible") continue;
    const source = { sheet: term.sheet, ...sweep(term, block) };
    const isNamed = SAYS_PLUG.test(`${term.sheet} ${scan.rowLabel(cornerOf(areaAt(term, first)))}`);
    if ((visibility !== "veryHidden" && !isNamed) || !numbersIn(scan, source).some(Boolean)) continue;
    const { mend } = index > 0 && index === addends.length - 1 ? withoutLast(scan, fill, LAST_REFERENCE) : {};
    const how = visibility === "veryHidden" ? "a sheet that Excel's Unhide does not list" : "a hidden sheet";
    return {
      severity: "warning",
      areas: [block, source],
      message: `This takes an amount from ${formatArea(source)}, on ${how}.`,
      ...(mend && { mend: (cell) => (cell.sheet === first.sheet ? mend(cell) : undefined) }),
    };
  }
  return undefined;
}

function declaredPlug(scan: Scan, { block, first, formula }: Fill): Fault | undefined {
  if (formula.term.kind !== "sum" || sizeOf(block) > 1000 || !SAYS_PLUG.test(scan.rowLabel(first))) return;
  if (cellsOf([block]).every((cell) => Math.abs(scan.number(cell) ?? 0) < 0.001)) return;
  const message = "This line is a balancing figure: it takes up whatever the rest gets wrong.";
  return { severity: "warning", areas: [block], message };
}

export const plug: Rule = {
  name: "plug",
  *find(scan) {
    for (const outlier of outliersOf(scan)) {
      if (outlier.difference.kind === "plug") yield outlierFault(outlier, "A typed number adjusts this formula.");
    }
    yield* scan.fills.flatMap(
      (fill) => concealedAddend(scan, fill) ?? numberInTotal(scan, fill) ?? declaredPlug(scan, fill) ?? [],
    );
  },
};
