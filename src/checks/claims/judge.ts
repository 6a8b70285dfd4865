import { minBy, sumBy } from "es-toolkit";
import { reads } from "../../analysis/lexicon/figure-words.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { cornerOf, formatArea, formatCell } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { valueAt } from "../../workbook/cells.ts";
import { findSheet, isError } from "../../workbook/snapshot.ts";
import { followsFrom } from "./arithmetic.ts";
import type { Claim, Tie } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { type Fact, hasSignOf, inTermsOf, isRatio, sizeTest } from "./facts.ts";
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
/** In a workbook with no more numbers than this, the work is about all of them. */
const SMALL_WORKBOOK = 200;

export function confirmed(figure: Figure, fact?: Fact, value = fact?.value): Ruling {
  const exact = fact && inTermsOf(figure, fact, value).find(roundsTo(figure));
  return { is: "true", value: Math.abs(exact ?? sizeOfFigure(figure)), fact };
}

/** How many times larger one of the two is. */
const distance = (figure: Figure, fact: Fact): number =>
  Math.min(
    ...inTermsOf(figure, fact).flatMap((value) =>
      figure.scales
        .map((scale) => figure.readings[0].digits * scale)
        .map((size) => Math.max(Math.abs(value) / size, size / Math.abs(value))),
    ),
  );

const isSameKind = ({ kind }: Figure, fact: Fact) =>
  kind === "percent" ? isRatio(fact) : !fact.cell.style?.numberFormat?.includes("%");
const isComparable = (figure: Figure, fact: Fact) => isSameKind(figure, fact) && distance(figure, fact) < SAME_ORDER;
const isCount = (figure: Figure) => figure.kind === "whole" && sizeOfFigure(figure) <= SMALL_COUNT;
/** An amount with three digits of its own is no rule of thumb and no count. */
const isSpecific = ({ kind, readings: [{ digits }], isApproximate }: Figure) =>
  (kind === "amount" || (kind === "whole" && digits > 999)) &&
  !isApproximate &&
  /[1-9].+[1-9]/.test(String(digits).replace(".", ""));

/** The words put it forward as a bound, a proposal or another case. */
const isSupposed = ({ opening, lead, trail }: Claim) =>
  reads("bound", lead) ||
  reads("otherCase", `${opening} ${trail}`) ||
  reads("instruction", opening.replace(/^[\s\d.>-]+/, ""));

/** Gives the value as the cell shows it, unless that would not tell the reader how the figure is wrong. */
function refuted({ sources }: Evidence, figure: Figure, facts: readonly Fact[]): Ruling | undefined {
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
function isStale(evidence: Evidence, claim: Claim, fact: Fact, all: readonly Claim[]): boolean {
  const givesPresent = all.some(({ figure }) => figure !== claim.figure && sizeTest(figure)(fact));
  return !givesPresent && !reads("past", `${claim.opening} ${claim.trail}`) && evidence.was(fact) !== fact.value;
}

function heldBefore(evidence: Evidence, figure: Figure, facts: readonly Fact[]): Fact[] {
  const fits = sizeTest(figure);
  return facts.filter((fact) => evidence.was(fact) !== undefined && fits(fact, evidence.was(fact)));
}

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
  const [claim] = claims;
  const { figure, lead, trail } = claim;
  const facts = evidence.within(area);
  const [first] = facts;
  if (!first) return [[claim, withoutNumber(evidence, tie)]];
  const held = claims.flatMap((each): [Claim, Ruling][] => {
    const fits = sizeTest(each.figure);
    const fact = facts.find((other) => fits(other) && hasSignOf(each, other));
    return fact ? [[each, confirmed(each.figure, fact)]] : [];
  });
  const isCell = sizeOf(area) === 1;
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
  if (isSupposed(claim) || !isCell) return [];
  const isAbout = old.length > 0 || fits(first) || isComparable(figure, first);
  if (figure.kind === "year")
    return isTight && distance(figure, first) < 1.1 ? [[claim, refuted(evidence, figure, facts)]] : [];
  const isWorded = reads("by", lead) || reads("negative", `${lead} ${trail}`);
  if (isWorded && !fits(first) && evidence.isComparisonOf(figure, facts)) return [];
  if (reads("past", lead) && !evidence.sources.before && evidence.rowThrough(first).some((fact) => fits(fact)))
    return [];
  if (isTight) {
    const isOtherKind = figure.kind === "percent" ? !isRatio(first) : isCount(figure) || held.length > 0;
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
  const isInClause = trail.includes("§") || (lead.includes("§") && !/\p{L}/u.test(trail));
  return isAbout && isInClause && !isLoose && !reads("by", lead) ? [[claim, refuted(evidence, figure, facts)]] : [];
}

/** Looks for the figure itself. One that has a row for its subject is held to that row. */
export function findFigure(evidence: Evidence, claim: Claim, all: readonly Claim[]): Ruling | undefined {
  const { figure, lead, trail, sentence } = claim;
  const fits = sizeTest(figure);
  const subject = evidence.subjectOf(claim);
  const own = subject.filter((fact) => fits(fact));
  const signed = own.find((fact) => hasSignOf(claim, fact));
  if (signed) return confirmed(figure, signed);
  if (own.length > 0)
    return claim.series.includes("|") && figure.sign !== "none" ? confirmed(figure) : refuted(evidence, figure, own);
  const holders = evidence.facts.filter((fact) => fits(fact));
  const mentions = evidence.mentionsIn(`${lead} ${trail}`);
  const named = holders.find(mentions);
  if (named) return confirmed(figure, named);
  const old = heldBefore(evidence, figure, holders.length > 0 ? subject : evidence.touched());
  const stale = old.filter((fact) => mentions(fact) && isStale(evidence, claim, fact, all));
  if (
    stale.length > 0 &&
    stale.length === old.length &&
    !isSupposed(claim) &&
    !isCount(figure) &&
    !evidence.isChangeIn(figure, evidence.touched())
  )
    return refuted(evidence, figure, stale);
  if (old[0]) return confirmed(figure, old[0], evidence.was(old[0]));
  if (evidence.isTold(figure) || evidence.isTried(figure)) return confirmed(figure);
  if (subject.some((fact) => isComparable(figure, fact)) && !isCount(figure)) return undefined;
  const holder =
    holders.find(evidence.mentionsIn(sentence)) ?? holders[0] ?? evidence.earlier.find((fact) => fits(fact));
  return holder || evidence.isWritten(figure) ? confirmed(figure, holder) : undefined;
}

/** For a figure that stands in no cell. `near` holds the true figures around it, the nearest first. */
export function deriveFigure(evidence: Evidence, claim: Claim, near: readonly number[]): Ruling {
  const { figure, sentence, citations, lead, trail } = claim;
  const fits = sizeTest(figure);
  const subject = evidence.subjectOf(claim).filter((fact) => isComparable(figure, fact));
  const isHeld = subject.length > 0 && !isCount(figure);
  const named = [...evidence.namedIn(sentence), ...citations.flatMap(({ area }) => evidence.within(area))];
  const worked = evidence.facts.length <= SMALL_WORKBOOK ? evidence.facts : evidence.touched();
  const mentions = evidence.mentionsIn(sentence);
  const about = isHeld ? named : [...named, ...worked, ...evidence.facts.filter(mentions)];
  const isTrue =
    followsFrom(figure, roundsTo(figure), near) ||
    evidence.isChangeIn(figure, about) ||
    evidence.isTotalOf(figure, about) ||
    evidence.isComparisonOf(figure, isHeld ? subject : named, isHeld ? [] : near) ||
    (isHeld && evidence.earlier.some((fact) => fits(fact) && mentions(fact)));
  if (isTrue) return confirmed(figure);
  if (isSupposed(claim) || (reads("past", lead) && !evidence.sources.before)) return { is: "unknown" };
  // Words after it, as in "Rent is 40 a day", may give it in other terms than its row does.
  if (isHeld && (isSpecific(figure) || claim.series.includes("|") || !/\p{L}/u.test(trail)))
    return refuted(evidence, figure, subject) ?? { is: "unknown" };
  // Among so many pairs one may fit by chance, so this proves nothing either way.
  if (!isSpecific(figure) || evidence.sources.hasPictures || evidence.isComparisonOf(figure, about))
    return { is: "unknown" };
  const likely = evidence.namedIn(lead).filter((fact) => isComparable(figure, fact));
  // A saving may be against a case that no cell holds.
  if (likely.length === 0 && reads("saving", `${lead} ${trail}`)) return { is: "unknown" };
  return refuted(evidence, figure, likely) ?? { is: "false", cells: [], truth: "no cell holds this figure" };
}
