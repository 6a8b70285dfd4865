import { sumBy } from "es-toolkit";
import { CLAUSE_BREAK, reads } from "../../analysis/lexicon/figure-words.ts";
import { cornerOf, formatArea } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { valueAt } from "../../workbook/cells.ts";
import { findSheet, isError } from "../../workbook/snapshot.ts";
import { type Claim, type Tie, wordsOf } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { hasSignOf, isRatio, sizeTest } from "./facts.ts";
import { roundsTo, sizeOfFigure } from "./figures.ts";
import { underOtherHeading } from "./misattributed.ts";
import {
  confirmed,
  distance,
  heldBefore,
  isComparable,
  isCount,
  isInTable,
  isStale,
  isStated,
  isSupposed,
  type Ruling,
  refuted,
} from "./ruling.ts";

function withoutNumber({ sources: { now } }: Evidence, { area, claims: [claim], isTight }: Tie): Ruling | undefined {
  if (!isTight || sizeOf(area) > 1 || sizeOfFigure(claim.figure) === 0 || isSupposed(claim)) return undefined;
  const value = valueAt(now, cornerOf(area));
  const truth = !findSheet(now, area.sheet)
    ? "is on no sheet of this workbook"
    : isError(value)
      ? `shows ${value.error}`
      : value === null && !reads("past", claim.opening) && "is empty";
  return truth ? { is: "false", cells: [formatArea(area)], truth: `${formatArea(area)} ${truth}` } : undefined;
}

/** What a reference settles. A figure that it is not given for is left to be judged as uncited. */
export function judgeTie(evidence: Evidence, tie: Tie, all: readonly Claim[]): [Claim, Ruling | undefined][] {
  const { area, claims, isTight } = tie;
  const facts = evidence.within(area);
  const [first] = facts;
  if (!first) return [[claims[0], withoutNumber(evidence, tie)]];
  const claim = (isTight ? undefined : claims.find((each) => isComparable(each.figure, first))) ?? claims[0];
  const { figure, lead, trail } = claim;
  const held = claims.flatMap((each): [Claim, Ruling][] => {
    const fits = sizeTest(each.figure);
    const fact = facts.find((other) => fits(other) && hasSignOf(each, other));
    return fact ? [[each, confirmed(each.figure, fact)]] : [];
  });
  const isCell = sizeOf(area) === 1;
  const misdated = isCell && held[0]?.[0] === claim && underOtherHeading(evidence, claim, facts);
  if (misdated) return [[claim, misdated]];
  if (held[0]?.[0] === claim || (held.length > 0 && !(isTight && isCell))) return held;
  const fits = sizeTest(figure);
  const total = sumBy(facts, ({ value }) => value);
  const extents = [heightOf(area), heightOf(area) - 1, widthOf(area), sizeOf(area)];
  const isOfRange =
    !isCell && (fits(first, total) || fits(first, total / facts.length) || extents.some(roundsTo(figure)));
  const old = heldBefore(evidence, figure, facts);
  const isOtherCase =
    evidence.isTried(figure) &&
    (reads("whatIf", claim.sentence) ||
      all.some((other) => other !== claim && other.sentenceStart === claim.sentenceStart));
  if (
    isOfRange ||
    isOtherCase ||
    evidence.isChangeIn(figure, facts) ||
    old.some((fact) => !isStale(evidence, claim, fact, all))
  )
    return [[claim, confirmed(figure)]];
  // In "8% over 5 years (B1)" the reference reaches past the count.
  const [, next, ...further] = claims;
  if (isTight && next && isCount(figure) && !isComparable(figure, first))
    return judgeTie(evidence, { area, claims: [next, ...further], isTight: false }, all);
  if (isSupposed(claim) || !isCell || reads("history", `${lead} ${trail}`)) return [];
  const isAbout = old.length > 0 || fits(first) || isComparable(figure, first);
  if (figure.kind === "year")
    return isTight && distance(figure, first) < 1.1 ? [[claim, refuted(evidence, figure, facts)]] : [];
  const isWorded = reads("by", lead) || reads("negative", `${lead} ${trail}`);
  if (isWorded && !fits(first) && evidence.isComparisonOf(figure, facts)) return [];
  if (reads("past", lead) && !evidence.sources.before && evidence.rowThrough(first).some((fact) => fits(fact)))
    return [];
  if (isTight) {
    // In "500 after rent (B3)" the reference is for the rent.
    const words = trail.split("§")[0] ?? "";
    const isForWords = !isInTable(claim) && (wordsOf(words).length > 1 || evidence.mentionsIn(words)(first));
    if (
      isForWords &&
      !isCount(figure) &&
      old.length === 0 &&
      evidence.facts.some((fact) => fact !== first && fits(fact))
    )
      return held;

    // In "the total of 3 shops (B5)" a small number counts something else.
    const isValue =
      isStated(claim) ||
      (isInTable(claim) && claims.length === 1) ||
      (wordsOf(words).length === 1 && evidence.namedIn(words).includes(first));
    const isOtherKind =
      figure.kind === "percent"
        ? !isRatio(first)
        : (isCount(figure) && !isValue) || held.length > 0 || wordsOf(trail).length > 1;
    const isPoints = figure.kind === "percent" && reads("by", lead);
    return isPoints || (isOtherKind && !isAbout) ? [] : [[claim, refuted(evidence, figure, facts)]];
  }
  // The reference may only say where to look, so a figure that has a source of its own stands.
  const mentions = evidence.mentionsIn(`${lead} ${trail}`);
  const hasSource =
    evidence.facts.some(
      (fact) =>
        fact !== first && fits(fact) && (mentions(fact) || !mentions(first)) && !(isCount(figure) && mentions(first)),
    ) || evidence.isTold(figure);
  const isLoose = hasSource || (!mentions(first) && (isCount(figure) || evidence.isComparisonOf(figure, facts)));
  // In "B1 shows the return at 10% growth" the figure describes something else.
  const rest = claim.sentence.slice(figure.end - claim.sentenceStart);
  const isInClause =
    (rest.includes("§") && !CLAUSE_BREAK.test(rest.slice(0, rest.indexOf("§")))) ||
    (lead.includes("§") && !/\p{L}/u.test(trail));
  return isAbout && isInClause && !isLoose && !reads("by", lead) ? [[claim, refuted(evidence, figure, facts)]] : [];
}
