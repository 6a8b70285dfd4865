import { isPlaceholder } from "../../analysis/lexicon/document-words.ts";
import { type Column, columnsOf, columnsUnder, holdsFigures } from "./columns.ts";
import { hasCells, isJustified, rowsWithFigures, withReferencesAsText } from "./figure-rows.ts";
import { middleOf, overlap } from "./geometry.ts";
import { around } from "./page.ts";
import { isWordy } from "./paragraphs.ts";
import { isAmount, type Line, type Phrase } from "./phrases.ts";
import { isSameFont, LEADING } from "./wrapping.ts";

/** A table, or lines of running text. */
export type Block =
  | { readonly kind: "table"; readonly head: readonly Line[]; readonly body: readonly Line[] }
  | { readonly kind: "text"; readonly lines: readonly Line[] };

// Gaps between lines, in the font's size.
const WITHIN_HEAD = 1.6;
const WITHIN_TABLE = 5;
/** Enough to show where the columns are. */
const TELLING_ROWS = 60;

const gapAbove = (line: Line, above: Line): number => (line.top - above.bottom) / line.size;

const figureColumns = (columns: readonly Column[]): Column[] => columns.slice(1).filter(holdsFigures);

/** Where the table that starts at `start` ends: before text that stands where its figures do, as a sentence or new headings. */
function endOfBody(lines: readonly Line[], start: number, rows: ReadonlySet<Line>): number {
  const body = lines.slice(start, start + 1);
  let end = start + 1;
  for (let index = end; index < lines.length; index++) {
    const [line, above] = [lines[index] as Line, lines[index - 1] as Line];
    if (gapAbove(line, above) > WITHIN_TABLE) break;
    if (rows.has(line) || isRowOfWords(line, body.at(-1) as Line, above)) {
      body.push(line);
      end = index + 1;
      continue;
    }
    const all = columnsOf(body.slice(-TELLING_ROWS));
    const columns = figureColumns(all);
    // A heading that is centred in a wide column may miss its figures.
    const isAstray = (phrase: Phrase) =>
      phrase !== line.phrases[0] && gapAbove(line, above) > 0.5 && columnsUnder(all, phrase).length === 0;
    const inside = line.phrases.filter((phrase) => columnsUnder(columns, phrase).length > 0 || isAstray(phrase));
    const isFlush = ({ core }: Phrase) => columns.some(({ right }) => Math.abs(right - core.right) < line.size);
    // A total with no label, where a page's number is not.
    if (
      inside.length > 0 &&
      inside.every((phrase) => isAmount(phrase) && isFlush(phrase)) &&
      gapAbove(line, above) < WITHIN_HEAD
    )
      end = index + 1;
    else if (inside.length > 0 && !isLongLabel(line, lines[index + 1], rows, columns)) break;
    else if (inside.length === 0 && end === index && isTail(line, above)) end = index + 1;
  }
  return end;
}

/** A section's name may run on over the empty columns, but not over them all. */
const isLongLabel = (
  line: Line,
  next: Line | undefined,
  rows: ReadonlySet<Line>,
  columns: readonly Column[],
): boolean =>
  line.phrases.length === 1 &&
  next !== undefined &&
  line.left < (columns[0]?.left ?? 0) &&
  line.right < (columns.at(-1)?.left ?? 0) &&
  Math.abs(line.left - next.left) < 3 * line.size &&
  (rows.has(next) || next.right < (columns[0]?.left ?? 0));

/** It has words where the row above has figures, as "n/a" or "Yes", and is not set apart as new headings are. */
function isRowOfWords(line: Line, row: Line, above: Line): boolean {
  const [label, ...cells] = line.phrases as [Phrase, ...Phrase[]];
  const [first, ...others] = row.phrases as [Phrase, ...Phrase[]];
  if (!hasCells(line) || overlap(label, others[0] ?? first) > 0) return false;
  const isAlike = (cell: Phrase) =>
    !/\d{4}/.test(cell.text) && others.some((other) => isSameFont(other, cell) && overlap(other, cell) > 0);
  return (
    cells.every(({ text }) => isPlaceholder(text)) ||
    (above === row && gapAbove(line, row) < 1 && overlap(label, first) > 0 && cells.every(isAlike))
  );
}

/** The rest of the last row's text. */
const isTail = (line: Line, above: Line): boolean =>
  gapAbove(line, above) < LEADING - 1 &&
  Math.abs(line.size - above.size) < 0.5 &&
  (line.left > above.left + 3 * line.size ||
    /^\p{Ll}/u.test(line.phrases[0]?.text ?? "") ||
    gapAbove(line, above) < -0.1);

/** The headings over a body, and the names of sections that come between. Neither starts before `least`. */
function startOfTable(
  lines: readonly Line[],
  least: number,
  first: number,
  end: number,
): { head: number; body: number } {
  const body = lines.slice(first, end);
  const columns = columnsOf(body.filter(hasCells));
  const whole = around(body);
  const zone = { left: columns[1]?.left ?? whole.left, right: whole.right };
  const figures = { left: figureColumns(columns)[0]?.left ?? zone.left, right: whole.right };
  const labels = columns[0] ?? whole;
  const isLabel = (line: Line) =>
    line.phrases.length === 1 && overlap(line, figures) <= 0 && line.left < zone.left - 2 * line.size;
  const startsCell = ({ phrases: [phrase, another] }: Line) =>
    phrase &&
    !another &&
    body[0]?.phrases
      .slice(1)
      .some((cell) => !cell.figure && Math.abs(cell.left - phrase.left) < 0.5 && isSameFont(phrase, cell));
  const isTitle = (line: Line) =>
    line.phrases.length === 1 &&
    Math.abs(middleOf(line) - middleOf(whole)) < line.size &&
    labels.right - labels.left > 4 * line.size;
  const runsAcross = (phrase: Phrase) => phrase.left < middleOf(labels) && overlap(phrase, figures) > 0;
  const isHeading = (line: Line) =>
    !isLabel(line) && !isTitle(line) && !isJustified(line) && !line.phrases.some(runsAcross);
  const isNear = (index: number, gap: number) =>
    index >= least && gapAbove(lines[index + 1] as Line, lines[index] as Line) < gap;

  let start = first;
  while (isNear(start - 1, WITHIN_TABLE / 2) && [isLabel, startsCell].some((test) => test(lines[start - 1] as Line)))
    start--;
  let head = start;
  for (let index = start - 1; isNear(index, head === start ? WITHIN_TABLE / 2 : WITHIN_HEAD); index--) {
    const line = lines[index] as Line;
    if (isHeading(line)) head = index;
    // The labels' own heading may have lines between those of the others.
    else if (!isLabel(line) || gapAbove(lines[index + 1] as Line, line) > 0) break;
  }
  if (head < start) return { head, body: start };
  // With no headings, only the start of the first label belongs to it.
  const own =
    start < first &&
    gapAbove(lines[first] as Line, lines[first - 1] as Line) < 0.5 &&
    !isWordy((lines[first - 1] as Line).phrases[0] as Phrase)
      ? first - 1
      : first;
  return { head: own, body: own };
}

/** Tables of words, such as a list of terms, and the text around them. */
function otherBlocks(lines: readonly Line[]): Block[] {
  const blocks: Block[] = [];
  let from = 0;
  for (let start = 0; start < lines.length; start++) {
    const second = hasCells(lines[start] as Line) && lines[start]?.phrases[1];
    if (!second) continue;
    let [end, edge] = [start + 1, second.left];
    for (let index = end; index < lines.length; index++) {
      const [line, above] = [lines[index] as Line, lines[index - 1] as Line];
      if (gapAbove(line, above) > WITHIN_TABLE) break;
      if (hasCells(line)) edge = Math.min(edge, line.phrases[1]?.left ?? edge);
      else if (line.left < edge - line.size && line.right > edge) break;
      if (hasCells(line) || line.left >= edge - line.size || (end === index && gapAbove(line, above) < 0.5))
        end = index + 1;
    }
    // A label that is centred on its text comes after that text's first lines.
    while (
      start > from &&
      Math.abs((lines[start - 1] as Line).left - edge) < 1 &&
      gapAbove(lines[start] as Line, lines[start - 1] as Line) < 0.5
    )
      start--;
    blocks.push(
      { kind: "text", lines: lines.slice(from, start) },
      { kind: "table", head: [], body: lines.slice(start, end) },
    );
    from = end;
    start = end - 1;
  }
  return [...blocks, { kind: "text", lines: lines.slice(from) }];
}

export function blocksOf(all: readonly Line[]): Block[] {
  const lines = withReferencesAsText(all);
  const rows = rowsWithFigures(lines);
  const blocks: Block[] = [];
  let from = 0;
  for (const [first, line] of lines.entries()) {
    if (first < from || !rows.has(line)) continue;
    const end = endOfBody(lines, first, rows);
    const { head, body } = startOfTable(lines, from, first, end);
    blocks.push(...otherBlocks(lines.slice(from, head)), {
      kind: "table",
      head: lines.slice(head, body),
      body: lines.slice(body, end),
    });
    from = end;
  }
  return [...blocks, ...otherBlocks(lines.slice(from))];
}
