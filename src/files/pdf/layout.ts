import { sortBy, sumBy, unzip } from "es-toolkit";
import { isNoteHeading } from "../../analysis/lexicon/document-words.ts";
import { groupBy } from "../../base/lists.ts";
import { type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, emptySheet, LONGEST_TEXT } from "../../workbook/snapshot.ts";
import type { Way } from "../csv/either.ts";
import { amountFormat, placesFormat } from "../csv/formats.ts";
import { decimalMark } from "./decimals.ts";
import type { Figure } from "./figures.ts";
import { areaOf, transformed, turning } from "./geometry.ts";
import { type Grid, gridsOf } from "./grid.ts";
import type { Ink } from "./ink.ts";
import { around, type PageTable, type PdfPage, type Printed, pageName } from "./page.ts";
import type { Phrase } from "./phrases.ts";
import { scaleIn } from "./scale.ts";
import { type Word, wordsOf } from "./words.ts";
import { runTogether } from "./wrapping.ts";

type Frame = Pick<PdfPage, "number" | "width" | "height">;

/** A scanner's or a signing service's stamp has fewer. */
const FEWEST_WORDS = 25;
const LONGEST_TITLE = 120;
/** How many paragraphs above a table may be its caption. */
const CAPTION_LINES = 5;

function figureCell({ readings, isNil }: Figure, way: Way): Cell {
  const amount = readings[way] ?? readings[0] ?? readings[1];
  if (isNil || !amount) return { value: 0, style: { numberFormat: '#,##0_);(#,##0);"–"_)' } };
  const numberFormat =
    amount.after === "x"
      ? `0${placesFormat(amount.decimals.length)}"x"`
      : amountFormat([amount.after === "%" ? amount : { ...amount, before: "", after: "" }]);
  return { value: amount.value, ...(numberFormat && { style: { numberFormat } }) };
}

function printedOf(lines: readonly Phrase[]): Printed {
  const words = lines
    .flatMap((line) => line.words)
    .map((word) => ({ text: word.text, box: transformed(word, turning(word.turns)) }));
  const marks = lines.flatMap((line) => line.marks);
  const turns = lines[0]?.words[0]?.turns ?? 0;
  const box = transformed(around(lines.map(({ core }) => core)), turning(turns));
  return { text: runTogether(lines).slice(0, LONGEST_TEXT), box, words, ...(marks.length > 0 && { marks }) };
}

/** The figure of each cell that has one. A column of references to notes has none. */
function figuresOf({ isTable, headings, rows }: Grid): (Figure | undefined)[][] {
  const isReference = (headings ?? []).map((lines) => isNoteHeading(lines.at(-1)?.text ?? ""));
  return rows.map((cells) =>
    cells.map(([first, second], column) => (isTable && !second && !isReference[column] ? first?.figure : undefined)),
  );
}

/** The table's own words for its title and scale, or those just above it. */
function captionOf(grids: readonly Grid[], index: number): Pick<PageTable, "title" | "scale"> {
  const { headings = [], rows } = grids[index] as Grid;
  const before = grids.slice(0, index);
  const above = before
    .slice(before.findLastIndex(({ isTable }) => isTable) + 1)
    .slice(-CAPTION_LINES)
    .map((grid) => runTogether(grid.rows.flat(2)));
  const opening = rows
    .slice(0, 2)
    .flatMap(([label = [], ...rest]) => (rest.flat().length > 0 ? [] : runTogether(label)));
  const scale = [...headings.map(runTogether), ...opening, ...above.toReversed()].map(scaleIn).find(Boolean);
  const short = above.slice(above.findLastIndex(({ length }) => length > LONGEST_TITLE) + 1);
  const title = (short.length > 0 ? short.slice(-3) : above.slice(-1)).join(" · ");
  return { ...(title && { title }), ...(scale && { scale }) };
}

function fill(frame: Frame, grids: readonly Grid[], words: readonly Word[]): Omit<PdfPage, "isScan"> {
  const figures = grids.map(figuresOf);
  const columns = figures.flatMap((rows) =>
    unzip(rows).map((column) => column.filter((figure) => figure !== undefined)),
  );
  const { way, isGuess } = decimalMark(
    columns,
    words.map(({ text }) => text),
  );
  const cells: PlacedCell[] = [];
  const printed = new Map<number, Map<number, Printed>>();
  const tables: PageTable[] = [];
  grids.forEach(({ isTable, headings, rows }, index) => {
    const top = printed.size;
    for (const [at, lines] of [...(headings ? [[-1, headings] as const] : []), ...rows.entries()]) {
      const [row, own] = [printed.size, new Map<number, Printed>()];
      printed.set(row, own);
      lines.forEach((cell, column) => {
        if (cell.length === 0) return;
        const [figure, shown] = [figures[index]?.[at]?.[column], printedOf(cell)];
        own.set(column, shown);
        cells.push({ row, column, cell: figure ? figureCell(figure, way) : { value: shown.text } });
      });
    }
    if (!isTable) return;
    const rect = { top, left: 0, bottom: printed.size - 1, right: (rows[0]?.length ?? 1) - 1 };
    tables.push({ rect, headerRows: headings ? 1 : 0, ...captionOf(grids, index) });
  });
  const reading = way === 1 ? "thousands, as other figures in their columns are whole" : "decimals";
  const notes = isGuess
    ? [`Figures such as 1.234 are read as having ${reading}. Nothing else on the page shows which they have.`]
    : [];
  const name = pageName(frame.number);
  return { ...frame, sheet: withCells(emptySheet(name, name), cells), printed, tables, notes };
}

export function layOut(frame: Frame, { glyphs, invisible, shapes, pictures }: Ink): PdfPage {
  const isPictured = sumBy(pictures, areaOf) > (frame.width * frame.height) / 3;
  const isRecognised = isPictured && invisible.length > glyphs.length;
  const all = wordsOf(isRecognised ? [...glyphs, ...invisible] : glyphs);
  // A font that does not say which letters its shapes are.
  const isGarbled =
    all.filter(({ text }) => /[\p{Cc}\p{Co}\ufffd].|.[\p{Cc}\p{Co}\ufffd]/u.test(text)).length > all.length / 4;
  const words = isGarbled ? [] : all;
  const directions = sortBy([...groupBy(words, ({ turns }) => turns)], [([, { length }]) => -length]);
  const grids = directions.flatMap(([turns, own]) =>
    gridsOf(
      own,
      shapes.map((shape) => transformed(shape, turning(-turns))),
    ),
  );
  const page = fill(frame, grids, words);
  const isBare =
    words.length === 0
      ? pictures.length + shapes.length > 0
      : isPictured && words.length < FEWEST_WORDS && page.tables.length === 0;
  const scan = [
    isGarbled && "This page's fonts do not say which letters they draw, so it has no text that can be read.",
    isRecognised && "This page is a scan. Its text comes from character recognition, and may differ from the picture.",
    isBare && "This page is a scan or a picture, with no text in it that can be read.",
  ].find(Boolean);
  return { ...page, isScan: Boolean(scan), notes: scan ? [scan, ...page.notes] : page.notes };
}
