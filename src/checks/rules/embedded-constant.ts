import { tokenize, tokenTypes } from "@borgar/fx";
import { isAside, stemsOf } from "../../analysis/lexicon/lexicon.ts";
import { digitsOf } from "../../analysis/structure/evaluate.ts";
import { isPercentage } from "../../analysis/structure/lines.ts";
import { cached, type Fill, type Formula, type Scan } from "../../analysis/structure/scan.ts";
import { addendsOf, isCall, numberIn } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { areaOf, type CellAddress } from "../../formula/address.ts";
import { sizeOf, widthOf } from "../../formula/rect.ts";
import { closeValue } from "../../workbook/snapshot.ts";
import { assumptionsOf, isSingle } from "../evidence/assumptions.ts";
import { constantsIn, fillsByConstant, financeArguments, spellingsOf } from "../evidence/constants.ts";
import { standsAlone } from "../evidence/series.ts";
import { defineRule, filledFrom, listed, place } from "../rule.ts";

const RATE_DIGITS = 4;
const FEWEST_PERIODS = 3;
const MOST_INPUTS = 50;
const FEWEST_COEFFICIENTS = 3;
/** A number in more rows than this is a constant of the trade, such as a unit's size. */
const MOST_PLACES = 6;

type Inputs = ReadonlyMap<number | undefined, readonly CellAddress[]>;

/** Typed numbers that stand alone beside a label, by value. */
function inputsOf(scan: Scan): Inputs {
  const inputs = scan
    .cellsWhere(({ value, formula }) => typeof value === "number" && formula === undefined)
    .filter((cell) => standsAlone(scan, cell));
  return groupBy(inputs, (cell) => scan.number(cell));
}

/** The formula reading the input in place of the constant, wherever that stands for it as it is or as `1+rate`. */
function withInput(scan: Scan, { first }: Fill, constant: number, input: CellAddress): string | undefined {
  const address = place(areaOf(input), first).replace(/([A-Z]+)(\d+)$/, "$$$1$$$2");
  const spelt = [address, `(1+${address})`, `(1-${address})`][spellingsOf(scan.number(input) ?? 0).indexOf(constant)];
  const tokens = tokenize(scan.cell(first)?.formula ?? "");
  const isConstant = (at: number) =>
    tokens[at]?.type === tokenTypes.NUMBER &&
    closeValue(Number(tokens[at].value) / (tokens[at + 1]?.value === "%" ? 100 : 1), constant);
  const texts = tokens.map(({ value }, at) =>
    isConstant(at) ? spelt : value === "%" && isConstant(at - 1) ? "" : value,
  );
  return spelt && tokens.some((_, at) => isConstant(at)) ? texts.join("") : undefined;
}

/** The typed figures that a constant may stand for. */
const inputsFor = (inputs: Inputs, constant: number): CellAddress[] =>
  [constant, ...(constant > 0 && constant < 2 ? [Number(Math.abs(constant - 1).toPrecision(12))] : [])].flatMap(
    (form) => inputs.get(form)?.slice(0, MOST_INPUTS) ?? [],
  );

/** A score or a fitted curve has several numbers, which belong to the formula and match an input only by chance. */
const hasCoefficients = (formula: Formula): boolean => constantsIn(formula).length >= FEWEST_COEFFICIENTS;

/** The input that is named for the formula's line, and holds one of its constants. */
function namesake(scan: Scan, inputs: Inputs, fill: Fill, constants: readonly number[]) {
  const stems = hasCoefficients(fill.formula) ? [] : stemsOf(scan.rowLabel(fill.first));
  const matches = constants.flatMap((constant) => inputsFor(inputs, constant).map((input) => ({ constant, input })));
  return matches.find(({ input }) => stemsOf(scan.rowLabel(input)).some((stem) => stems.includes(stem)));
}

/** A labelled input that nothing reads, or a fraction, which one of the constants repeats as it is or as `1+rate`. */
function bypassedInput(scan: Scan, inputs: Inputs, constants: readonly number[]) {
  return constants
    .flatMap((constant) => inputsFor(inputs, constant))
    .find(
      (cell) =>
        scan.rowLabel(cell) !== "" &&
        !isAside(scan.rowLabel(cell)) &&
        (!scan.graph.isReferenced(cell) || !Number.isInteger(scan.number(cell))),
    );
}

/** The model has one input for this very rate, whatever it is called. */
function isRateOfModel(scan: Scan, constant: number): boolean {
  const [only, other] = ratesOf(scan).get(constant) ?? [];
  return only !== undefined && !other;
}

const ratesOf = cached((scan: Scan) => {
  const rates = assumptionsOf(scan).filter((input) => isSingle(input) && isPercentage(scan, input.first));
  return groupBy(
    rates.flatMap(({ value }) => spellingsOf(value)),
    (form) => form,
  );
});

/** A rate or a price that multiplies the model's figures: in each of several periods, or in several places. */
function drives(scan: Scan, { block, formula }: Fill, constant: number): boolean {
  if (hasCoefficients(formula)) return false;
  const isDiscount =
    constant > 0 && constant < 1 && financeArguments(formula).some((term) => numberIn(term) === constant);
  const isPower = formula.calls.some((call) => isCall(call, "^") && numberIn(call.operands[1]) === constant);
  if (isDiscount || (!isPower && isRateOfModel(scan, constant) && scan.graph.readers(block).length > 0)) return true;
  const factors = formula.calls
    .filter((call) => isCall(call, "*"))
    .flatMap(({ operands }) => operands.flatMap(addendsOf));
  // A figure with many digits converts a unit, or is data.
  if (!factors.some(({ term }) => numberIn(term) === constant) || digitsOf(constant) > RATE_DIGITS) return false;
  const places = new Set(
    fillsByConstant(scan)
      .get(constant)
      ?.map(({ fill }) => `${fill.first.row} ${fill.first.sheet}`),
  );
  const isRate = Math.abs(constant) < 2 && widthOf(block) === sizeOf(block) && widthOf(block) >= FEWEST_PERIODS;
  const isRepeated = places.size > 1 && places.size <= MOST_PLACES && digitsOf(constant) > 1;
  const hasFigures = formula.references.some(({ rows }) => rows[0].relative);
  return hasFigures && (isRate || isRepeated) && scan.graph.readers(block).length > 0;
}

/**
 * An assumption typed into arithmetic. It is a warning where it drives the model, or goes round an input.
 *
 *     Tax rate   25%
 *     Tax        =B5*0.25    found, with B1 as the fix
 *     Monthly    =B5/12      left, as are powers of ten and years
 */
export const embeddedConstant = defineRule({
  name: "embedded-constant",
  needs: "values",
  *find(scan, { change, isAudit }) {
    let inputs: Inputs | undefined;
    const byFormula = groupBy(scan.fills, (fill) => fill.formula);
    const driven = [...byFormula.values()].filter(
      ([fill]) => isAudit && constantsIn(fill.formula).some((each) => drives(scan, fill, each)),
    );
    // Where the whole forecast is written so, that is its author's way, and the notes say it.
    const exceptions = new Set(driven.length > MOST_PLACES ? [] : driven);
    for (const [formula, fills] of byFormula) {
      const constants = constantsIn(formula);
      const [constant] = constants;
      if (constant === undefined) continue;
      inputs ??= inputsOf(scan);
      const [fill] = fills;
      const { input, constant: repeated = constant } = namesake(scan, inputs, fill, constants) ?? {};
      const fixed = input && withInput(scan, fill, repeated, input);
      const bypassed = input ?? (change || exceptions.has(fills) ? bypassedInput(scan, inputs, constants) : undefined);
      const remedy = bypassed
        ? `${place(areaOf(bypassed), fill.first)} holds the same number, and changing it will not move this`
        : "An assumption belongs in a labelled cell of its own";
      yield {
        severity: isAudit && (fixed || exceptions.has(fills)) ? "warning" : "note",
        // With a fix, a labelled input holds this very number and the formula goes round it.
        ifNew: fixed || (bypassed && !input) ? "warning" : "note",
        areas: fills.map(({ block }) => block),
        message: `${listed(constants.map(String))} is typed into the formula. ${remedy}.`,
        ...(fixed && { fix: filledFrom(fixed, fill.first) }),
      };
    }
  },
});
