import { says } from "../../analysis/lexicon/lexicon.ts";
import { type Area, parseArea } from "../../formula/address.ts";
import { referenceFinder } from "../../formula/prose-references.ts";
import { type Figure, figuresIn } from "./figures.ts";

/** A text's statement that a cell holds a figure. */
export interface Claim {
  readonly area: Area;
  readonly figure: Figure;
  /** The other figures in the clause. Where the tie is loose, the cell may be meant for one of those. */
  readonly others: readonly Figure[];
  /** The words leave no doubt which figure the cell is cited for. */
  readonly isTight: boolean;
  /** The words give the figure as a change, which only a cell that holds a change can contradict. */
  readonly isChange?: boolean;
  readonly sentence: string;
}

interface Citation {
  readonly start: number;
  readonly end: number;
  readonly area: Area;
}

const SENTENCE = /(?:[^\n.!?;]|[.!?;](?!\s|$))+/g;
const LONGEST_GAP = 45;

const blank = (text: string) => " ".repeat(text.length);

function claimOf(
  { area }: Citation,
  figure: Figure,
  figures: readonly Figure[],
  isTight: boolean,
  sentence: string,
): Claim {
  return { area, figure, others: figures.filter((other) => other !== figure), isTight, sentence };
}

/** The figure is stated after the cell, as in "Returns!C20 is 8.79%", or "went from 8.79% to 10.40%". */
function statedAfter(text: string, citation: Citation, figures: readonly Figure[]): Figure | undefined {
  const gap = (figure: Figure) => text.slice(citation.end, figure.start).replace(/ {2,}/g, " ");
  const [first, second] = figures;
  if (first && second && says("movedAfter", gap(second)) && says("fromTo", text.slice(first.end, second.start)))
    return second;
  const isInBrackets = first?.sign === "either" && gap(first).trim() === "";
  const isReported =
    first && says("reportedAfter", gap(first)) && /^\s*(?:[.,;]|$)/m.test(text.slice(first.end, first.end + 3));
  return first &&
    (isInBrackets || isReported || says("statedAfter", gap(first)) || (!second && says("movedAfter", gap(first))))
    ? first
    : undefined;
}

function claimsInSentence(
  text: string,
  sentence: string,
  citations: readonly Citation[],
  figures: readonly Figure[],
): Claim[] {
  const isValue = (figure: Figure) =>
    !says("notTheValue", text.slice(Math.max(0, figure.start - 30), figure.start)) &&
    !(says("past", text.slice(Math.max(0, figure.start - 30), figure.start)) && says("contrast", sentence)) &&
    !says("changeAfter", text.slice(figure.end, figure.end + 30));
  const gapBefore = (citation: Citation, figure: Figure) =>
    text.slice(figure.end, citation.start).replace(/ {2,}/g, " ");
  const taken = new Set<Figure>();
  return citations.flatMap((citation, index) => {
    const [previous, next] = [citations[index - 1], citations[index + 1]];
    const before = figures.filter(
      (figure) => figure.end <= citation.start && figure.start >= (previous?.end ?? 0) && !taken.has(figure),
    );
    const after = figures.filter((figure) => figure.start >= citation.end && figure.end <= (next?.start ?? Infinity));
    const nearest = before.at(-1);
    // In "10 and 12 (B2, C2)" the order says which is whose, and any of them will do.
    const isListed = next !== undefined && says("listJoint", text.slice(citation.end, next.start));
    if (nearest && !isYear(nearest) && isValue(nearest) && says("citedAfter", gapBefore(citation, nearest)))
      return [claimOf(citation, nearest, before, !isListed, sentence)];
    const isChange =
      nearest &&
      !isYear(nearest) &&
      says("changeBefore", text.slice(Math.max(0, nearest.start - 30), nearest.start)) &&
      /^\s*\($/.test(gapBefore(citation, nearest));
    if (isChange) return [{ ...claimOf(citation, nearest, before, !isListed, sentence), isChange }];
    const stated = statedAfter(text, citation, after);
    const belongsToNext = stated && next && stated === after.at(-1) && /^\s*\($/.test(gapBefore(next, stated));
    if (stated && !belongsToNext) {
      for (const figure of after.slice(0, after.indexOf(stated) + 1)) taken.add(figure);
      return isValue(stated) ? [claimOf(citation, stated, after, true, sentence)] : [];
    }
    const loose = before.findLast((figure) => !isYear(figure) && isValue(figure));
    const isNear =
      loose && gapBefore(citation, loose).length <= LONGEST_GAP && says("looselyCited", gapBefore(citation, loose));
    return loose && isNear ? [claimOf(citation, loose, figures, false, sentence)] : [];
  });
}

export const isYear = ({ kind, digits }: Figure): boolean => kind === "whole" && digits >= 1900 && digits <= 2200;

/** A row that cites one cell, in a column of its own or beside the label, states its value in another column. */
function claimsInRow(text: string, row: string, citations: readonly Citation[], figures: readonly Figure[]): Claim[] {
  const [citation] = citations;
  const isAlone = ({ start, end }: Figure) =>
    /[|→]\s*$/.test(text.slice(0, start)) && /^\s*(?:\w+\s*)?(?:\||$)/m.test(text.slice(end));
  const values = figures.filter((figure) => isAlone(figure) && !isYear(figure));
  const last = values.at(-1);
  return citation && last && citations.length === 1 ? [claimOf(citation, last, values, values.length === 1, row)] : [];
}

/** Every figure that a Markdown text ties to a cell. */
export function claimsIn(markdown: string, sheets: readonly string[]): Claim[] {
  // Blanks keep every offset as it is in the original.
  const plain = markdown.replace(/```[\s\S]*?```|`=[^`\n]*`|(?<=\s)=[\w'($]\S*[-+*/(]\S*|\*+|`/g, blank);
  const citations = referenceFinder(sheets)(plain).flatMap(({ start, text, address }) => {
    const area = address === undefined ? undefined : parseArea(address);
    return area ? [{ start, end: start + text.length, area }] : [];
  });
  const text = citations.reduce(
    (masked, { start, end }) => masked.slice(0, start) + "§".repeat(end - start) + masked.slice(end),
    plain,
  );
  const figures = figuresIn(text);
  const within = <Item extends { start: number }>(items: readonly Item[], start: number, length: number) =>
    items.filter((item) => item.start >= start && item.start < start + length);
  return [...text.matchAll(/.+/g)].flatMap(({ 0: line, index: lineStart }) => {
    const stated = [...line.matchAll(SENTENCE)].flatMap(({ 0: sentence, index }) => {
      const start = lineStart + index;
      return claimsInSentence(
        text,
        sentence,
        within(citations, start, sentence.length),
        within(figures, start, sentence.length),
      );
    });
    if (stated.length > 0 || !line.includes("|")) return stated;
    return claimsInRow(text, line, within(citations, lineStart, line.length), within(figures, lineStart, line.length));
  });
}
