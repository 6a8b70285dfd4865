import { minBy } from "es-toolkit";
import { reads } from "../../analysis/lexicon/figure-words.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { formatCell } from "../../formula/address.ts";
import type { Claim } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { type Fact, inTermsOf, isRatio, sizeTest } from "./facts.ts";
import { type Figure, figuresIn, roundsTo, sizeOfFigure } from "./figures.ts";

export type Ruling =
  /** `value` is the figure before it was rounded. */
  | { readonly is: "true"; readonly value: number; readonly fact?: Fact }
  | { readonly is: "false"; readonly cells: readonly string[]; readonly truth: string }
  | { readonly is: "unknown" };

/** A loosely tied figure further than this factor from the cell is about something else. */
const SAME_ORDER = 4;
/** A whole number up to this could count anything. */
const SMALL_COUNT = 31;

export function confirmed(figure: Figure, fact?: Fact, value = fact?.value): Ruling {
  const exact = fact && inTermsOf(figure, fact, value).find(roundsTo(figure));
  return { is: "true", value: Math.abs(exact ?? sizeOfFigure(figure)), fact };
}

/** How many times larger one of the two is. */
export const distance = (figure: Figure, fact: Fact): number =>
  Math.min(
    ...inTermsOf(figure, fact).flatMap((value) =>
      figure.scales
        .map((scale) => figure.readings[0].digits * scale)
        .map((size) => Math.max(Math.abs(value) / size, size / Math.abs(value))),
    ),
  );

const isSameKind = ({ kind }: Figure, fact: Fact) =>
  kind === "percent" ? isRatio(fact) : !fact.cell.style?.numberFormat?.includes("%");
export const isComparable = (figure: Figure, fact: Fact) =>
  isSameKind(figure, fact) && distance(figure, fact) < SAME_ORDER;
export const isCount = (figure: Figure) => figure.kind === "whole" && sizeOfFigure(figure) <= SMALL_COUNT;
/** An amount with three digits of its own is no rule of thumb and no count. */
export const isSpecific = ({ kind, readings: [{ digits }], isApproximate }: Figure) =>
  (kind === "amount" || (kind === "whole" && digits > 999)) &&
  !isApproximate &&
  /[1-9].+[1-9]/.test(String(digits).replace(".", ""));

export const isInTable = ({ series }: Claim): boolean => series.includes("|");

/** It is what its subject is, with nothing after it to qualify that: "Staff: 9", "The total is 50". */
export const isStated = ({ lead, trail }: Claim): boolean =>
  reads("becomes", lead.replace(/[§()]+\s*$/, "")) && !/\p{L}/u.test(trail);

/** The words put it forward as a bound, a proposal or another case. */
export const isSupposed = ({ opening, lead, trail }: Claim) =>
  reads("bound", lead) ||
  reads("otherCase", `${opening} ${trail}`) ||
  reads("instruction", opening.replace(/^[\s\d.>-]+/, ""));

/** Gives the value as the cell shows it, unless that would not tell the reader how the figure is wrong. */
export function refuted({ sources }: Evidence, figure: Figure, facts: readonly Fact[]): Ruling | undefined {
  const fact = minBy(facts, (each) => (isSameKind(figure, each) ? Math.min(distance(figure, each), 1e20) : 1e30));
  if (!fact) return undefined;
  const { value } = fact;
  let shown = shownIn(sources.now, fact, value);
  const looksRight =
    value > 0 && figure.sign !== "minus" && figuresIn(shown)[0]?.readings[0].digits === figure.readings[0].digits;
  const isPercent = figure.kind === "percent" && Math.abs(value) < 10;
  if (isPercent && (looksRight || !shown.includes("%"))) shown = `${Number((value * 100).toPrecision(4))}%`;
  else if (looksRight) shown = String(Number(value.toPrecision(9)));
  const unit = looksRight && !fact.isUnitless ? `, in units of ${fact.units.at(-1)?.toLocaleString("en-US")}` : "";
  return { is: "false", cells: [formatCell(fact)], truth: `${formatCell(fact)} shows ${shown}${unit}` };
}

/** A value from before the work is fairly quoted as the past, or in a text that also gives the present one. */
export function isStale(evidence: Evidence, claim: Claim, fact: Fact, all: readonly Claim[]): boolean {
  const givesPresent = all.some(({ figure }) => figure !== claim.figure && sizeTest(figure)(fact));
  return !givesPresent && !reads("past", `${claim.opening} ${claim.trail}`) && evidence.was(fact) !== fact.value;
}

export function heldBefore(evidence: Evidence, figure: Figure, facts: readonly Fact[]): Fact[] {
  const fits = sizeTest(figure);
  return facts.filter((fact) => evidence.was(fact) !== undefined && fits(fact, evidence.was(fact)));
}
