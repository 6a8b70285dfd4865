import { maxBy, minBy, range, sortBy } from "es-toolkit";
import { monthOf } from "../../analysis/lexicon/figure-words.ts";
import { splitWhere } from "../../base/lists.ts";
import { type Column, columnsUnder, holdsFigures } from "./columns.ts";
import { isYear } from "./figures.ts";
import { type Extent, middleOf, overlap, widthOf } from "./geometry.ts";
import { around, type Box } from "./page.ts";
import { type Line, type Phrase, phraseOf } from "./phrases.ts";
import { gapBetween } from "./words.ts";
import { sizeOf } from "./wrapping.ts";

/** In points. A thicker shape is a shading. */
const THICKEST_RULE = 2.5;
/** In the font's size. */
const ORDINARY_SPACE = 0.36;
const TIGHT_LEADING = 1.25;

/** Each column with the signs of its figures, and the headings found so far, from the top. */
interface Slot extends Column {
  readonly headings: Phrase[];
}

/** The rule that underlines this phrase and no other of its line. */
function ruleUnder(phrase: Phrase, line: readonly Phrase[], shapes: readonly Box[]): Extent | undefined {
  const size = sizeOf(phrase);
  const below = shapes.filter(
    ({ top, bottom }) =>
      bottom - top < THICKEST_RULE && top > phrase.bottom - size / 4 && top < phrase.bottom + 0.8 * size,
  );
  let reach = -Infinity;
  const rules = splitWhere(sortBy(below, ["left"]), (before, next) => {
    reach = Math.max(reach, before.right);
    return next.left > reach + 0.5;
  }).map(around);
  const rule = rules.find(({ left, right }) => left < middleOf(phrase) && middleOf(phrase) < right);
  return rule && line.every((other) => other === phrase || overlap(other, rule) <= 0) ? rule : undefined;
}

/** Headings of narrow columns stand as close as words do. They part at a wider gap that lies between two columns. */
function parted(phrase: Phrase, slots: readonly Slot[]): Phrase[] {
  if (columnsUnder(slots, phrase).length < 2) return [phrase];
  const parts = splitWhere(phrase.words, (before, next) => {
    const gap = { left: before.right, right: next.left };
    const isBetween = slots.every((slot) => middleOf(gap) > slot.right - next.size / 2 || middleOf(gap) < slot.left);
    return (
      isBetween &&
      (gapBetween(before, next) > ORDINARY_SPACE ||
        (!next.followsSpace &&
          next.font === before.font &&
          gapBetween(before, next) > ORDINARY_SPACE / 2 &&
          phrase.words.some((word) => word.followsSpace)))
    );
  }).map(phraseOf);
  return parts.length > 1 && parts.every((part) => columnsUnder(slots, part).length === 1) ? parts : [phrase];
}

const namesPeriod = (text: string): boolean =>
  text.split(/[\s,.]+/).some((word) => isYear(word) || monthOf(word.toLowerCase()) !== undefined);

const textBelow = ({ headings }: Slot): string => headings.map(({ text }) => text).join(" ");

const areAligned = (a: Phrase, b: Phrase): boolean =>
  [middleOf, ({ right }: Extent) => right, ({ left }: Extent) => left].some(
    (edge) => Math.abs(edge(a) - edge(b)) < sizeOf(a) / 2,
  );

/** It is the first line of one column's heading, as "Net" is over "income". */
function startsHeading(phrase: Phrase, [slot, another]: readonly Slot[]): boolean {
  const below = slot?.headings[0];
  if (!below || another || namesPeriod(phrase.text) || namesPeriod(below.text)) return false;
  return areAligned(phrase, below) && below.bottom - phrase.bottom < TIGHT_LEADING * sizeOf(phrase);
}

/** With as many headings as the headings below repeat, each has its share of the columns, however it is aligned. */
function evenShares(phrases: readonly Phrase[], slots: readonly Slot[]): Slot[][] | undefined {
  for (let width = 2; phrases.length > 1 && width * phrases.length <= slots.length; width++) {
    for (let first = 0; first + width * phrases.length <= slots.length; first++) {
      const shares = phrases.map((_, index) => slots.slice(first + index * width, first + (index + 1) * width));
      const shapes = shares.map((share) => share.map((slot) => textBelow(slot).replace(/\d+/g, "#") || NaN).join("|"));
      const fits = (share: Slot[], index: number) => {
        const under = columnsUnder(slots, phrases[index] as Phrase);
        const before = slots[slots.indexOf(share[0] as Slot) - 1]?.right ?? -Infinity;
        const middle = middleOf(phrases[index] as Phrase);
        return (
          under.every((slot) => share.includes(slot as Slot)) && middle > before && middle < (share.at(-1)?.right ?? 0)
        );
      };
      if (new Set(shapes).size === 1 && !shapes[0]?.includes("NaN") && shares.every(fits)) return shares;
    }
  }
  return undefined;
}

/** The widest run of columns that the phrase is centred on, and that no other heading of its line stands over. */
function centredOver(phrase: Phrase, line: readonly Phrase[], slots: readonly Slot[]): Slot[] | undefined {
  const isFree = (slot: Slot) => line.every((other) => other === phrase || overlap(other, slot) <= 0);
  const runs = slots.flatMap((_, first) => range(first + 2, slots.length + 1).map((end) => slots.slice(first, end)));
  const centred = runs.filter((run) => {
    const [first, second, last] = [run[0], run[1], run.at(-1)] as [Slot, Slot, Slot];
    // Figures keep to the right of their cells, so the first cell starts somewhere left of them.
    const [from, to] = [Math.min(first.left, 2 * first.right - second.right), first.left].map(
      (left) => (left + last.right) / 2,
    ) as [number, number];
    const slack = sizeOf(phrase);
    const isDistinct = new Set(run.map(textBelow)).size === run.length;
    return isDistinct && run.every(isFree) && middleOf(phrase) > from - slack && middleOf(phrase) < to + slack;
  });
  return maxBy(centred, ({ length }) => length);
}

function spanOf(phrase: Phrase, line: readonly Phrase[], slots: readonly Slot[], shapes: readonly Box[]): Slot[] {
  const under = columnsUnder(slots, phrase) as Slot[];
  const nearest = minBy(
    slots,
    (slot) => -overlap(slot, phrase) - (slot.left > phrase.left && holdsFigures(slot) ? sizeOf(phrase) : 0),
  ) as Slot;
  const rule = ruleUnder(phrase, line, shapes);
  const ruled = slots.filter((slot) => rule && overlap(slot, rule) > widthOf(slot) / 2);
  // A word's own underlining, or a rule across the whole table, says nothing.
  const isTelling = rule && widthOf(rule) > widthOf(phrase) + 1 && rule.left > (slots[0]?.left ?? 0) + sizeOf(phrase);
  if (isTelling && ruled.length > 0) return ruled;
  if (under[0] === slots[0] && under[0]) return [under[0]];
  const below = nearest.headings[0];
  if (!below) return under.length > 1 ? under : [nearest];
  const sharing = slots.filter(({ headings }) => headings[0] === below);
  const isStacked = areAligned(phrase, below);
  if (isStacked && sharing.length > 1) return sharing;
  const isOverPeriods = slots.filter((slot) => namesPeriod(textBelow(slot))).length > 1;
  const maySpan =
    !isStacked ||
    under.length > 1 ||
    (line.length === 1 && (namesPeriod(phrase.text) || isOverPeriods)) ||
    isYear(phrase.text);
  return (maySpan && centredOver(phrase, line, slots.slice(1))) || (under.length > 1 ? under : [nearest]);
}

/** For each column, the headings that stand over it, from the top. One that spans several is in each. */
export function headingsOf(head: readonly Line[], columns: readonly Column[], shapes: readonly Box[]): Phrase[][] {
  const slots = columns.map((column): Slot => {
    const whole = holdsFigures(column) ? around(column.phrases.filter(({ figure }) => figure)) : column;
    return { ...column, left: whole.left, right: whole.right, headings: [] };
  });
  for (const line of head.toReversed()) {
    const phrases = line.phrases.flatMap((phrase) => {
      const rule = ruleUnder(phrase, line.phrases, shapes);
      const isOne = rule && line.phrases.length > 1 && overlap(rule, phrase) >= widthOf(phrase) - 1;
      return isOne ? phrase : parted(phrase, slots);
    });
    const overFigures = phrases.filter(
      (phrase) => phrase.left > (slots[0]?.right ?? 0) || columnsUnder(slots, phrase)[0] !== slots[0],
    );
    const shares = evenShares(overFigures, slots.slice(1));
    const spans = phrases.map((phrase) => {
      const span = spanOf(phrase, phrases, slots, shapes);
      const isSettled = span.length > 1 ? ruleUnder(phrase, phrases, shapes) : startsHeading(phrase, span);
      return (!isSettled && shares?.[overFigures.indexOf(phrase)]) || span;
    });
    for (const [index, phrase] of [...phrases.entries()].reverse())
      for (const slot of spans[index] ?? []) slot.headings.unshift(phrase);
  }
  return slots.map(({ headings }) => headings);
}

/** Columns that have a heading and nothing under it, as "Paid in" on a page with only payments. */
export function emptyColumns(head: readonly Line[], columns: readonly Column[]): Column[] {
  const last = head.at(-1)?.phrases ?? [];
  const isOver = (phrase: Phrase, column: Column) =>
    last.every((other) => overlap(other, column) <= overlap(phrase, column));
  const isHeaded = columns.slice(1).every((column) => last.some((phrase) => overlap(phrase, column) > -sizeOf(phrase)));
  return last
    .filter(
      (phrase) =>
        isHeaded &&
        columns.every((column) => overlap(phrase, column) <= 0 && !(isOver(phrase, column) && column !== columns[0])),
    )
    .filter(({ left }) => left > (columns[0]?.right ?? 0))
    .map(({ left, right }) => ({ left, right, phrases: [] }));
}
