import { CLAUSE_BREAK, reads, unitsIn } from "../../analysis/lexicon/figure-words.ts";
import { type Area, parseArea } from "../../formula/address.ts";
import { referenceFinder } from "../../formula/prose-references.ts";
import { blank, type Figure, figuresIn } from "./figures.ts";

interface Citation {
  readonly start: number;
  readonly end: number;
  readonly area: Area;
}

/** A figure with what surrounds it. In these texts a cell reference reads §§§. */
export interface Claim {
  readonly figure: Figure;
  /** Where its sentence, or its row of a table, starts. */
  readonly sentenceStart: number;
  readonly sentence: string;
  /** The sentence up to the figure. */
  readonly opening: string;
  /** The words of its clause since the last figure. In a table, the row's first cell. */
  readonly lead: string;
  /** All since the last figure, as "Rent and food are" is in "Rent and food are 500 and 300". */
  readonly sinceLast: string;
  /** The words of its clause up to the next figure. In a table, the column's heading. */
  readonly trail: string;
  /** Shared by the figures of a table's column, of a list with the line that leads into it, or of a sentence. */
  readonly series: string;
  /** The references in its sentence. */
  readonly citations: readonly Citation[];
}

const SENTENCE = /(?:[^\n.!?;。；！？]|[.!?;](?!\s|$)|\.(?= +[\p{Ll}\p{Sc}(§]))+/gu;
const CODE = /```[\s\S]*?```|`=[^`\n]*`|(?<=\s)=[\w'($]\S*[-+*/(]\S*|\w+:\/\/\S+|\*+|`/g;
const LIST_ITEM = /^\s*(?:[-*+•]|\d+[.)]) /;

export const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .match(
      /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\d])+/gu,
    ) ?? [];

export const sentencesIn = (text: string): string[] => text.replace(CODE, blank).match(SENTENCE) ?? [];

export const areasCitedIn = (text: string, sheets: readonly string[]): Area[] =>
  referenceFinder(sheets)(text).flatMap(({ address }) => (address && parseArea(address)) || []);

/** Every figure of a Markdown text. */
export function claimsIn(markdown: string, sheets: readonly string[]): Claim[] {
  // Blanks keep every offset as it is in the original.
  let text = markdown.replace(CODE, blank).replace(/[（）]/g, (bracket) => (bracket === "（" ? "(" : ")"));
  const citations = referenceFinder(sheets)(text).flatMap(({ start, text: found, address }) => {
    const area = address === undefined ? undefined : parseArea(address);
    return area ? [{ start, end: start + found.length, area }] : [];
  });
  for (const { start, end } of citations) text = text.slice(0, start) + "§".repeat(end - start) + text.slice(end);
  // A reference with no sheet could be read as an amount in dollars.
  const figures = figuresIn(text.replace(/\$?[A-Z]{1,3}\$\d+:|\$[A-Z]{1,3}\$\d+/g, blank));
  const claims: Claim[] = [];
  let block = { start: 0, heading: "", caption: "" };
  let previous = "";
  for (const { 0: line, index: lineStart } of text.matchAll(/.+/g)) {
    const isRow = /\|.*\||\S \| \S/.test(line);
    const isItem = LIST_ITEM.test(markdown.slice(lineStart, lineStart + line.length));
    if (isRow ? !previous.includes("|") : !isItem) block = { start: lineStart, heading: line, caption: previous };
    previous = line;
    for (const { 0: sentence, index } of line.matchAll(isRow ? /.+/g : SENTENCE)) {
      const sentenceStart = lineStart + index;
      const isWithin = ({ start }: { start: number }) =>
        start >= sentenceStart && start < sentenceStart + sentence.length;
      const own = figures.filter(isWithin);
      const shared = { sentenceStart, sentence, citations: citations.filter(isWithin) };
      const declared = unitsIn(isRow || isItem ? `${block.caption} ${block.heading} ${sentence}` : sentence);
      for (const [place, figure] of own.entries()) {
        const opening = text.slice(sentenceStart, figure.start);
        const column = opening.split("|").length - 1;
        const next = own[place + 1];
        const lead = text.slice(own[place - 1]?.end ?? sentenceStart, figure.start);
        const trail = text.slice(figure.end, next?.start ?? sentenceStart + sentence.length);
        // "From 2.3 to 3.4m" and a heading "€ thousands" lend their scale to a figure that has none.
        const lent =
          figure.scales[0] === 1 ? [...declared, ...(wordsOf(trail).length < 2 ? (next?.scales ?? []) : [])] : [];
        const isInTable = isRow && column > 1;
        claims.push({
          ...shared,
          figure: { ...figure, scales: [...new Set([...figure.scales, ...lent])] },
          opening,
          sinceLast: isInTable ? "" : lead,
          lead:
            (isInTable ? line.split("|").find((cell) => /\p{L}/u.test(cell)) : lead.split(CLAUSE_BREAK).at(-1)) ?? "",
          trail: (isInTable ? block.heading.split("|")[column] : trail.split(CLAUSE_BREAK)[0]) ?? "",
          series: isRow
            ? `${block.start}|${column}`
            : String(isItem || /:\s*$/.test(sentence) ? block.start : sentenceStart),
        });
      }
    }
  }
  return claims;
}

/** The figures that a reference may be given for, the likeliest first. */
export interface Tie {
  readonly area: Area;
  readonly claims: readonly [Claim, ...Claim[]];
  /** The layout leaves no doubt that it is the first. */
  readonly isTight: boolean;
}

/** Ties each reference in a sentence to its figures, by where they stand. */
export function tiesIn(sentence: readonly Claim[]): Tie[] {
  const [{ citations = [], sentence: text = "", sentenceStart = 0 } = {}] = sentence;
  const between = (from: number, to: number) => text.slice(from - sentenceStart, to - sentenceStart);
  const isBeside = ({ figure }: Claim, { start }: Citation) =>
    /^[^,:|]*(?:[([—–]|\s-)\s*$|^\s*$/.test(between(figure.end, start)) &&
    wordsOf(between(figure.end, start)).length < 3;
  return citations.flatMap((citation, index): Tie | [] => {
    const [previous, next] = [citations[index - 1], citations[index + 1]];
    const before = sentence
      .filter(({ figure }) => figure.end <= citation.start && figure.start >= (previous?.end ?? 0))
      .reverse();
    const after = sentence.filter(
      ({ figure }) => figure.start >= citation.end && figure.end <= (next?.start ?? Infinity),
    );
    const { area } = citation;
    const [nearest] = before;
    // In "10 and 12 (B2, C2)" only the order says which is whose.
    const isListed = (a?: Citation, b?: Citation) => a && b && /^[\s,/]*\p{L}{0,3}\s*$/u.test(between(a.end, b.start));
    if (isListed(previous, citation) || isListed(citation, next)) return [];
    if (nearest && nearest.figure.kind !== "year" && isBeside(nearest, citation))
      return { area, claims: [nearest, ...before.slice(1), ...after], isTight: true };
    const isAside = /[([]\s*$/.test(between(sentenceStart, citation.start));
    const free = after.filter((claim) => !next || !isBeside(claim, next));
    // In "B1 went from 7 to 9" and "| B1 | 7 | 9 |" the cell holds the later one.
    const isMove = free.length === 2 && reads("to", free[1]?.lead ?? "");
    if (isMove || text.includes("|")) free.reverse();
    const stated = before.filter(({ figure }) => figure.kind !== "year");
    const [first, ...others] = previous && !isAside ? [...free, ...stated] : [...stated, ...free];
    if (!first) return [];
    const gap = between(citation.end, first.figure.start);
    const isStated = first === free[0] && wordsOf(gap).length < 3 && !/.[,(]/.test(gap);
    const isTight = others.length === 0 ? isStated || text.includes("|") : isMove && stated.length === 0;
    return { area, claims: [first, ...others], isTight };
  });
}
