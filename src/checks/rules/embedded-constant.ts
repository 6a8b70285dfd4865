import { tokenize, tokenTypes } from "@borgar/fx";
import { isAside, stemsOf } from "../../analysis/lexicon/lexicon.ts";
import { isYear } from "../../analysis/structure/headings.ts";
import type { Fill, Formula, Scan } from "../../analysis/structure/scan.ts";
import { childrenOf, isCall, numberIn, operandsIn, type Term } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { areaOf, type CellAddress } from "../../formula/address.ts";
import { standsAlone } from "../evidence/series.ts";
import { defineRule, filledFrom, listed, place } from "../rule.ts";

/** Counts of the calendar and the clock, and halves. Powers of ten are ordinary too. */
const ORDINARY = new Set([0, 0.5, 2, 3, 4, 6, 7, 12, 24, 30, 52, 60, 360, 365, 365.25, 366, 1440, 3600, 8760, 86400]);

const LARGEST_TOLERANCE = 0.01;

function isOrdinary(number: number): boolean {
  const size = Math.abs(number);
  const isUnit = Number.isInteger(Math.log10(size)) && (size >= 1 || size < 0.01);
  return isUnit || ORDINARY.has(size) || isYear(size);
}

/** Numbers in arithmetic. Those that are arguments, such as a column number or decimals, are not assumptions. */
function constantsIn({ parts, isConstant }: Formula): number[] {
  const operands = isConstant ? [] : operandsIn(parts);
  const compares = parts.some((part) => isCall(part, "<", "<=", ">", ">="));
  const added = parts.filter((part) => part.kind === "sum").flatMap(childrenOf);
  const isTolerance = (term: Term) =>
    compares && added.includes(term) && Math.abs(numberIn(term) ?? 1) <= LARGEST_TOLERANCE;
  const numbers = operands.filter((operand) => !isTolerance(operand)).flatMap((operand) => numberIn(operand) ?? []);
  return [...new Set(numbers)].filter((number) => !isOrdinary(number));
}

/** Typed numbers that stand alone beside a label, by value. */
function inputsOf(scan: Scan): Map<number | undefined, CellAddress[]> {
  const inputs = scan
    .cellsWhere(({ value, formula }) => typeof value === "number" && formula === undefined)
    .filter((cell) => standsAlone(scan, cell));
  return groupBy(inputs, (cell) => scan.number(cell));
}

function withInput(scan: Scan, { first }: Fill, constant: number, input: CellAddress): string | undefined {
  const address = place(areaOf(input), first).replace(/([A-Z]+)(\d+)$/, "$$$1$$$2");
  const tokens = tokenize(scan.cell(first)?.formula ?? "");
  const index = tokens.findIndex(
    ({ type, value }, at) =>
      type === tokenTypes.NUMBER && Number(value) / (tokens[at + 1]?.value === "%" ? 100 : 1) === constant,
  );
  const texts = tokens.map(({ value }) => value);
  return index < 0 ? undefined : texts.toSpliced(index, texts[index + 1] === "%" ? 2 : 1, address).join("");
}

/** A labelled input that nothing reads, or a fraction, which one of the constants repeats as it is or as `1+rate`. */
function bypassedInput(scan: Scan, inputs: ReturnType<typeof inputsOf>, constants: readonly number[]) {
  const forms = constants.flatMap((constant) =>
    [constant, Number(Math.abs(constant - 1).toPrecision(12))].slice(0, constant < 2 ? 2 : 1),
  );
  return forms
    .flatMap((form) => inputs.get(form)?.slice(0, 50) ?? [])
    .find(
      (cell) =>
        scan.rowLabel(cell) !== "" &&
        !isAside(scan.rowLabel(cell)) &&
        (!scan.graph.isReferenced(cell) || !Number.isInteger(scan.number(cell))),
    );
}

/**
 * An assumption typed into arithmetic.
 *
 *     Tax rate   25%
 *     Tax        =B5*0.25    found, with B1 as the fix
 *     Monthly    =B5/12      left, as are powers of ten and years
 */
export const embeddedConstant = defineRule({
  name: "embedded-constant",
  needs: "values",
  *find(scan, { change }) {
    let inputs: ReturnType<typeof inputsOf> | undefined;
    for (const [formula, fills] of groupBy(scan.fills, (fill) => fill.formula)) {
      const constants = constantsIn(formula);
      const [constant] = constants;
      if (constant === undefined) continue;
      inputs ??= inputsOf(scan);
      const [fill] = fills;
      const stems = stemsOf(scan.rowLabel(fill.first));
      const input = inputs
        .get(constant)
        ?.slice(0, 50)
        .find((cell) => stemsOf(scan.rowLabel(cell)).some((stem) => stems.includes(stem)));
      const fixed = input && withInput(scan, fill, constant, input);
      const bypassed = input ?? (change && bypassedInput(scan, inputs, constants));
      const remedy = bypassed
        ? `${place(areaOf(bypassed), fill.first)} holds the same number, and changing it will not move this`
        : "An assumption belongs in a labelled cell of its own";
      yield {
        severity: "note",
        // With a fix, a labelled input holds this very number and the formula goes round it.
        ifNew: fixed || (bypassed && !input) ? "warning" : "note",
        areas: fills.map(({ block }) => block),
        message: `${listed(constants.map(String))} is typed into the formula. ${remedy}.`,
        ...(fixed && { fix: filledFrom(fixed, fill.first) }),
      };
    }
  },
});
