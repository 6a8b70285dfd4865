import { sumBy } from "es-toolkit";
import { reads } from "../../analysis/lexicon/figure-words.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { groupBy } from "../../base/lists.ts";
import { formatCell } from "../../formula/address.ts";
import { followsFrom } from "./arithmetic.ts";
import type { Claim } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { type Fact, hasSignOf, sizeTest, stemsIn } from "./facts.ts";
import { roundsTo } from "./figures.ts";
import { inOtherRow, underOtherHeading } from "./misattributed.ts";
import {
  confirmed,
  heldBefore,
  isComparable,
  isCount,
  isInTable,
  isSpecific,
  isStale,
  isStated,
  isSupposed,
  type Ruling,
  refuted,
} from "./ruling.ts";

/** In a workbook with no more numbers than this, the work is about all of them. */
const SMALL_WORKBOOK = 200;

/** The cells of its subject that the figure could be. A small count or a slipped nought must be stated outright. */
function heldTo(evidence: Evidence, claim: Claim): Fact[] {
  const { figure } = claim;
  const fits = sizeTest(figure);
  const isSlipped = (fact: Fact) => isStated(claim) && [10, 0.1].some((factor) => fits(fact, fact.value * factor));
  const subject = isCount(figure) && !isStated(claim) ? [] : evidence.subjectOf(claim);
  return subject.filter((fact) => isComparable(figure, fact) || isSlipped(fact));
}

/** Looks for the figure itself. One that has a row for its subject is held to that row. */
export function findFigure(evidence: Evidence, claim: Claim, all: readonly Claim[]): Ruling | undefined {
  const { figure, lead, trail, sentence } = claim;
  const fits = sizeTest(figure);
  const subject = evidence.subjectOf(claim);
  const own = subject.filter((fact) => fits(fact));
  const signed = own.find((fact) => hasSignOf(claim, fact));
  if (signed) return underOtherHeading(evidence, claim, own) ?? confirmed(figure, signed);
  if (own.length > 0)
    return isInTable(claim) && figure.sign !== "none" ? confirmed(figure) : refuted(evidence, figure, own);
  // A label that several rows share names a group, whose figure is their total.
  const groups = [...groupBy(subject, ({ columnKey, label }) => `${columnKey}|${label}`).values()];
  if (
    groups.some(
      (group) =>
        group[1] &&
        fits(
          group[1],
          sumBy(group, ({ value }) => value),
        ),
    )
  )
    return confirmed(figure);
  const swapped = subject.length > 0 && inOtherRow(evidence, claim, subject);
  if (swapped) return swapped;
  const holders = evidence.facts.filter((fact) => fits(fact));
  const mentions = evidence.mentionsIn(`${lead} ${trail}`);
  const named = holders.find(mentions) ?? holders.find(evidence.mentionsIn(claim.sinceLast));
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
  const isHeld = heldTo(evidence, claim).length > 0;
  // That the user asked for a figure does not show that its row has it.
  if ((evidence.isTold(figure) && !(isHeld && isStated(claim))) || evidence.isTried(figure)) return confirmed(figure);
  if (isHeld) return undefined;
  const holder =
    holders.find(evidence.mentionsIn(sentence)) ?? holders[0] ?? evidence.earlier.find((fact) => fits(fact));
  return holder || evidence.isWritten(figure) ? confirmed(figure, holder) : undefined;
}

/** Words after a figure, as in "Rent is 40 a day", may give it in other terms than its row does. */
const isPlain = (claim: Claim) => isInTable(claim) || !/\p{L}/u.test(claim.trail);

/** The cells that a claim's sentence names or cites. */
const namedBy = (evidence: Evidence, { sentence, citations }: Claim): Fact[] => [
  ...evidence.namedIn(sentence),
  ...citations.flatMap(({ area }) => evidence.within(area)),
];

/** The cells that a figure with no row of its own may have been worked out from. */
function inScope(evidence: Evidence, claim: Claim): Fact[] {
  const worked = evidence.facts.length <= SMALL_WORKBOOK ? evidence.facts : evidence.touched();
  return [...namedBy(evidence, claim), ...worked, ...evidence.facts.filter(evidence.mentionsIn(claim.sentence))];
}

function followsFromScope(evidence: Evidence, claim: Claim, scope: Fact[], near: readonly number[]): boolean {
  const { figure } = claim;
  return (
    followsFrom(figure, roundsTo(figure), near) ||
    evidence.isChangeIn(figure, scope) ||
    evidence.isTotalOf(figure, scope) ||
    evidence.isComparisonOf(figure, namedBy(evidence, claim), near)
  );
}

function followsFromRow(evidence: Evidence, claim: Claim, row: Fact[], near: readonly number[]): boolean {
  const { figure, sentence, lead } = claim;
  const named = namedBy(evidence, claim);
  const isRowValue = isPlain(claim) && !isInTable(claim) && figure.kind !== "percent" && !reads("by", lead);
  if (!isRowValue && followsFrom(figure, roundsTo(figure), near)) return true;
  if (evidence.isChangeIn(figure, named)) return true;
  const [fits, mentions] = [sizeTest(figure), evidence.mentionsIn(sentence)];
  if (evidence.earlier.some((fact) => fits(fact) && mentions(fact) && !evidence.stillHolds(fact))) return true;
  // Among small whole numbers, some pair always gives another.
  if (isCount(figure)) return false;
  // "The total is 50" and "Total 50" give the row's own figure, where "Sales rose 70" compares it with another.
  const last = stemsIn(lead).at(-1);
  if (isRowValue && (isStated(claim) || row.some(({ label }) => stemsIn(label).at(-1) === last)))
    return evidence.isTotalOf(figure, row, "rows");
  return evidence.isTotalOf(figure, named) || evidence.isComparisonOf(figure, row, []);
}

/** For a figure that stands in no cell. `near` holds the true figures around it, the nearest first. */
export function deriveFigure(evidence: Evidence, claim: Claim, near: readonly number[]): Ruling {
  const { figure, lead, trail } = claim;
  const subject = heldTo(evidence, claim);
  const isHeld = subject.length > 0;
  const about = isHeld ? namedBy(evidence, claim) : inScope(evidence, claim);
  if (isHeld ? followsFromRow(evidence, claim, subject, near) : followsFromScope(evidence, claim, about, near))
    return confirmed(figure);
  if (isSupposed(claim) || (reads("past", lead) && !evidence.sources.before)) return { is: "unknown" };
  if (isHeld && (isSpecific(figure) || isPlain(claim))) return refuted(evidence, figure, subject) ?? { is: "unknown" };
  // Among so many pairs one may fit by chance, so this proves nothing either way.
  if (!isSpecific(figure) || evidence.sources.hasPictures || evidence.isComparisonOf(figure, about))
    return { is: "unknown" };
  const likely = evidence.namedIn(lead).filter((fact) => isComparable(figure, fact));
  // A saving may be against a case that no cell holds.
  if (likely.length === 0 && reads("saving", `${lead} ${trail}`)) return { is: "unknown" };
  return refuted(evidence, figure, likely) ?? { is: "false", cells: [], truth: "no cell holds this figure" };
}

/** For a figure with no source that is said to have become a cell's value. */
export function falseStart(evidence: Evidence, claim: Claim, fact: Fact): Ruling | undefined {
  const was = evidence.was(fact);
  if (was === undefined || was === fact.value || isSupposed(claim) || !isComparable(claim.figure, fact))
    return undefined;
  const cell = formatCell(fact);
  return { is: "false", cells: [cell], truth: `${cell} showed ${shownIn(evidence.sources.now, fact, was)} before` };
}
