import { maxBy, sortBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import type { Grid } from "./grid.ts";
import type { PageTable } from "./page.ts";
import { isWordy } from "./paragraphs.ts";
import { scaleIn } from "./scale.ts";
import type { Word } from "./words.ts";
import { runTogether, sizeOf } from "./wrapping.ts";

const LONGEST_TITLE = 120;
/** How many paragraphs above a table may be its caption. */
const CAPTION_LINES = 5;

/** The table's own words for its title and scale, or those just above it. */
export function captionOf(grids: readonly Grid[], index: number): Pick<PageTable, "title" | "scale"> {
  const { headings = [], rows } = grids[index] as Grid;
  const before = grids.slice(0, index);
  const above = before
    .slice(before.findLastIndex(({ isTable }) => isTable) + 1)
    .slice(-CAPTION_LINES)
    .map((grid) => runTogether(grid.rows.flat(2)));
  const opening = rows
    .slice(0, 2)
    .flatMap(([label = [], ...rest]) => (rest.flat().length > 0 ? [] : runTogether(label)));
  const [corner = [], ...overColumns] = headings.map((lines) => lines.map(({ text }) => text));
  const texts = [corner.join(" "), ...corner, ...opening, ...above.toReversed(), ...overColumns.flat()];
  const scale = texts.map(scaleIn).find(Boolean);
  const short = above.slice(above.findLastIndex(({ length }) => length > LONGEST_TITLE) + 1);
  const title = (short.length > 0 ? short.slice(-3) : above.slice(-1)).join(" · ");
  return { ...(title && { title }), ...(scale && { scale }) };
}

/** It is the next part of the table above, as liabilities are after assets: no sentence and no new headings come between. */
export function continues(grids: readonly Grid[], index: number): boolean {
  const last = grids.findLastIndex(({ isTable }, at) => isTable && at < index);
  const [above, own] = [grids[last], grids[index]];
  const shape = (grid?: Grid) => grid?.headings?.slice(1).map(runTogether).join("|");
  return (
    above?.rows[0]?.length === own?.rows[0]?.length &&
    (!own?.headings || shape(own) === shape(above)) &&
    !grids.slice(last + 1, index).some(({ rows }) => rows.flat(2).some(isWordy))
  );
}

/** Short lines that stand out from the page's text, by their font or their size. */
export function titlesOf(grids: readonly Grid[], words: readonly Word[]): string[] {
  const styleOf = ({ font, size }: Word) => `${font} ${Math.round(size)}`;
  const [usual] = maxBy([...groupBy(words, styleOf).values()], ({ length }) => length) ?? [];
  const standsOut = (word: Word) => usual && styleOf(word) !== styleOf(usual) && word.size > usual.size - 0.5;
  const lines = grids.flatMap(({ isTable, rows }) => (isTable ? [] : [rows.flat(2)]));
  return sortBy(
    lines.filter((own) => own.every((line) => line.words.every(standsOut))),
    [([first]) => -Math.round(first ? sizeOf(first) : 0)],
  )
    .map(runTogether)
    .filter((text) => text.length < LONGEST_TITLE && /\p{L}{2}/u.test(text));
}
