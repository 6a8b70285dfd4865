import { isAside, stemsOf } from "../../analysis/lexicon/lexicon.ts";
import { digitsOf } from "../../analysis/structure/evaluate.ts";
import { DOWN, isAmount, isUnderPeriod } from "../../analysis/structure/lines.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { keyOf } from "../../analysis/structure/sums.ts";
import { groupBy } from "../../base/lists.ts";
import type { CellAddress } from "../../formula/address.ts";
import {
  type Assumption,
  assumptionsOf,
  copiesOf,
  isApart,
  isRead,
  sharesWord,
  TELLING_DIGITS,
} from "../evidence/assumptions.ts";
import { isCalculated, isDataSheet } from "../evidence/series.ts";
import { defineRule, type Fault, figure, named } from "../rule.ts";

/** Inputs this near one another are a list, whose lines may well agree. */
const LIST_REACH = 6;
/** A figure that is typed more often belongs to each of many parts. */
const MOST_COPIES = 3;

interface Named extends Assumption {
  readonly stems: readonly string[];
}

const isPartOf = (one: Named, other: Named): boolean =>
  one.stems.length > 0 && one.stems.every((stem) => other.stems.includes(stem));

/** Blocks and sheets that are laid out alike each have their own inputs. */
function standsApart({ first: a, label }: Named, { first: b, label: other }: Named): boolean {
  if (a.sheet === b.sheet && Math.abs(a.row - b.row) <= LIST_REACH && a.column === b.column) return false;
  const isLevel =
    a.sheet === b.sheet ? a.row === b.row || a.column === b.column : a.row === b.row && a.column === b.column;
  return !(isLevel && label === other);
}

const isInTimeline = (scan: Scan, cell: CellAddress): boolean =>
  isUnderPeriod(scan, cell) &&
  [-1, 1].some((by) => isAmount(scan, DOWN.step(cell, by)) && !isApart(scan, DOWN.step(cell, by)));

function* typedTwice(scan: Scan, inputs: readonly Named[]): Generator<Fault> {
  const byStem = groupBy(
    inputs.flatMap((input) => input.stems.map((stem) => ({ stem, input }))),
    ({ stem }) => stem,
  );
  for (const one of inputs) {
    const namesakes = (byStem.get(one.stems[0] ?? "") ?? [])
      .map(({ input }) => input)
      .filter((input) => isPartOf(one, input));
    // Where a namesake has another figure, the name is of a kind of input and not of one.
    const isOneThing = namesakes.length <= MOST_COPIES && namesakes.every(({ value }) => value === one.value);
    const twin = isOneThing && namesakes.find((other) => other !== one && standsApart(one, other));
    if (!twin) continue;
    const message = `${figure(one.value)} is typed both in ${named(scan, one.first)} and in ${named(scan, twin.first)}. Formulas read each, so changing one leaves the other.`;
    yield { severity: "warning", ifNew: "note", areas: [one.area, twin.area], message };
  }
}

/** A figure of several digits that is typed again under a like name, away from the list or statement that has it. */
function retyped(scan: Scan, input: Named, others: ReadonlySet<string>): Fault | undefined {
  if (digitsOf(input.value) < TELLING_DIGITS) return undefined;
  const { sheet } = input.first;
  const sources = copiesOf(scan, input).filter(
    (cell) =>
      !others.has(keyOf(cell)) && sharesWord(scan, input, cell) && !(cell.sheet === sheet && isDataSheet(scan, sheet)),
  );
  const source = sources.find((cell) => !isCalculated(scan, cell));
  const message = source && `This is typed, and will not follow ${named(scan, source)}, which has the same figure.`;
  return message ? { severity: "warning", ifNew: "note", areas: [input.area], message } : undefined;
}

/**
 * One assumption typed in two places, both of which formulas read.
 *
 *     Inputs!Tax rate    21%
 *     WACC!Tax           21%    found. With a third tax of 19% they are left, as are twin blocks.
 */
export const duplicateInput = defineRule({
  name: "duplicate-input",
  needs: "values",
  *find(scan) {
    const inputs = assumptionsOf(scan)
      // One period's figure in a sparse row is an entry of that row, and no assumption of the model.
      .filter(({ shape, first }) => shape === "level" || (shape === "lone" && !isInTimeline(scan, first)))
      .filter((input) => input.value !== 0 && !isAside(input.label) && isRead(scan, input))
      .map((input) => ({ ...input, stems: stemsOf(input.label) }));
    yield* typedTwice(
      scan,
      inputs.filter(({ value }) => Math.abs(value) !== 1),
    );
    const places = new Set(inputs.map(({ first }) => keyOf(first)));
    yield* inputs.flatMap((input) => retyped(scan, input, places) ?? []);
  },
});
