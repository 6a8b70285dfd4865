import { CLAUSE_BREAK, reads } from "../../analysis/lexicon/figure-words.ts";
import { Wording } from "../request/request.ts";
import { type Claim, wordsOf } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { type Fact, sizeTest, stemsIn } from "./facts.ts";
import { figuresIn } from "./figures.ts";
import { heldBefore, isInTable, isStated, isSupposed, type Ruling, refuted } from "./ruling.ts";

/** The words that say which column a figure is from: its table's heading, or the "in 2026" that ends its clause. */
function columnWords(claim: Claim): string {
  const { figure, sentence, sentenceStart, trail } = claim;
  if (isInTable(claim)) return trail;
  const [rest = ""] = sentence.slice(figure.end - sentenceStart).split(CLAUSE_BREAK);
  const [first = "", ...others] = wordsOf(rest);
  const isAlone = figuresIn(rest).every(({ kind }) => kind === "year");
  return reads("during", first) && others.length === 1 && isAlone ? others.join(" ") : "";
}

/** What comes before the figure, less its row's label: the "Rent" of "Rent total 50". */
function besideLabel({ lead }: Claim, holders: readonly Fact[]): string {
  const label = new Set(holders.flatMap((fact) => stemsIn(fact.label)));
  return wordsOf(lead)
    .filter((word) => !stemsIn(word).some((stem) => label.has(stem)))
    .join(" ");
}

/** The cell of the row that the figure is said to be from, if the figure is that of another cell of the row. */
export function underOtherHeading(evidence: Evidence, claim: Claim, holders: readonly Fact[]): Ruling | undefined {
  const words = columnWords(claim) || besideLabel(claim, holders);
  const wording = new Wording(words);
  if (words.trim() === "" || holders.some(({ heading }) => wording.mentions(heading)) || isSupposed(claim)) return;
  const named = holders
    .flatMap((fact) => evidence.rowThrough(fact))
    .filter(({ heading }) => wording.names(heading) && new Wording(heading).names(words));
  return heldBefore(evidence, claim.figure, named).length > 0 ? undefined : refuted(evidence, claim.figure, named);
}

/** The row that is the figure's subject, if the figure is that of another row in its column. */
export function inOtherRow(evidence: Evidence, claim: Claim, subject: readonly Fact[]): Ruling | undefined {
  const { figure, lead, trail } = claim;
  const [fits, wording] = [
    sizeTest(figure),
    new Wording(`${claim.sinceLast} ${lead} ${isInTable(claim) ? "" : trail}`),
  ];
  const holders = evidence.facts.filter((fact) => fits(fact));
  const own = subject.filter(({ columnKey }) => holders.some((holder) => holder.columnKey === columnKey));
  if (
    own.length === 0 ||
    holders.some(
      ({ label }) => wording.mentions(label) && !subject.some((each) => new Wording(each.label).mentions(label)),
    )
  )
    return;
  if (isSupposed(claim) || reads("by", lead) || reads("past", lead) || evidence.isTried(figure)) return;
  const isOfColumn = isInTable(claim) && own.some(({ heading }) => new Wording(trail).names(heading));
  // "Sales rose 70" may give a change that another row happens to hold.
  const mayFollow =
    evidence.isChangeIn(figure, subject) ||
    heldBefore(evidence, figure, subject).length > 0 ||
    (!isOfColumn && !isStated(claim) && evidence.isComparisonOf(figure, subject));
  const isPlain = isInTable(claim) ? isOfColumn : !/\p{L}/u.test(trail);
  return isPlain && !mayFollow ? refuted(evidence, figure, own) : undefined;
}
