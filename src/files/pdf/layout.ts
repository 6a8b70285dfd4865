import { compact, sortBy, sumBy, uniq, unzip } from "es-toolkit";
import { isNoteHeading } from "../../analysis/lexicon/document-words.ts";
import { groupBy } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { type PlacedCell, withCells } from "../../workbook/cells.ts";
import { type Cell, emptySheet, LONGEST_TEXT } from "../../workbook/snapshot.ts";
import type { Way } from "../csv/either.ts";
import { amountFormat, placesFormat } from "../csv/formats.ts";
import { captionOf, continues, titlesOf } from "./captions.ts";
import { decimalMark } from "./decimals.ts";
import type { Figure } from "./figures.ts";
import { areaOf, transformed, turning } from "./geometry.ts";
import { type Grid, gridsOf } from "./grid.ts";
import type { Ink } from "./ink.ts";
import { around, type PageTable, type PdfPage, type Printed, pageName } from "./page.ts";
import type { Phrase } from "./phrases.ts";
import { type Word, wordsOf } from "./words.ts";
import { runTogether } from "./wrapping.ts";

type Frame = Pick<PdfPage, "number" | "width" | "height">;

/** A scanner's or a signing service's stamp has fewer. */
const FEWEST_WORDS = 25;
/** Shares of the page. A logo takes less than either. */
const PICTURED = { scan: 1 / 3, notable: 0.1 };

/** A debit is below zero. In a column that marks only its credits, they go against the rest. */
function negativeSide(column: readonly Figure[]): Figure["side"] {
  const sides = new Set(column.filter(({ isNil }) => !isNil).map(({ side }) => side));
  if (sides.has("debit")) return "debit";
  return sides.has("credit") && sides.has(undefined) ? "credit" : undefined;
}

function figureCell({ readings, isNil, side }: Figure, way: Way, negative: Figure["side"]): Cell {
  const amount = readings[way] ?? readings[0] ?? readings[1];
  if (isNil || !amount) return { value: 0, style: { numberFormat: '#,##0_);(#,##0);"–"_)' } };
  const numberFormat =
    amount.after === "x"
      ? `0${placesFormat(amount.decimals.length)}"x"`
      : amountFormat([amount.after === "%" ? amount : { ...amount, before: "", after: "" }]);
  return {
    value: side && side === negative ? 0 - amount.value : amount.value,
    ...(numberFormat && { style: { numberFormat } }),
  };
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

function fill(frame: Frame, grids: readonly Grid[], words: readonly Word[]): Omit<PdfPage, "isScan"> {
  const figures = grids.map(figuresOf);
  const columns = figures.map((rows) => unzip(rows).map((column) => column.filter((figure) => figure !== undefined)));
  const { way, isGuess } = decimalMark(
    columns.flat(),
    words.map(({ text }) => text),
  );
  const cells: PlacedCell[] = [];
  const printed = new Map<number, Map<number, Printed>>();
  const tables: PageTable[] = [];
  grids.forEach(({ isTable, headings, rows }, index) => {
    const top = printed.size;
    const negatives = columns[index]?.map(negativeSide) ?? [];
    for (const [at, lines] of [...(headings ? [[-1, headings] as const] : []), ...rows.entries()]) {
      const [row, own] = [printed.size, new Map<number, Printed>()];
      printed.set(row, own);
      lines.forEach((cell, column) => {
        if (cell.length === 0) return;
        const [figure, shown] = [figures[index]?.[at]?.[column], printedOf(cell)];
        own.set(column, shown);
        cells.push({ row, column, cell: figure ? figureCell(figure, way, negatives[column]) : { value: shown.text } });
      });
    }
    if (!isTable) return;
    const rect = { top, left: 0, bottom: printed.size - 1, right: (rows[0]?.length ?? 1) - 1 };
    const scale = continues(grids, index) && tables.at(-1)?.scale;
    tables.push({ rect, headerRows: headings ? 1 : 0, ...(scale && { scale }), ...captionOf(grids, index) });
  });
  const notes = [
    ...(isGuess
      ? [`Nothing on the page settles whether 1.234 has decimals. It is read as ${way ? 1234 : 1.234}.`]
      : []),
    ...compact(uniq(columns.flat().map(negativeSide))).map((side) => `Amounts marked as a ${side} are negative.`),
  ];
  const name = pageName(frame.number);
  return {
    ...frame,
    sheet: withCells(emptySheet(name, name), cells),
    printed,
    tables,
    titles: titlesOf(grids, words),
    notes,
  };
}

export function layOut(frame: Frame, { glyphs, invisible, hidden, shapes, pictures, isDamaged }: Ink): PdfPage {
  const pictured = sumBy(pictures, areaOf) / (frame.width * frame.height);
  const isPictured = pictured > PICTURED.scan;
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
  const damage = isDamaged && "This page is damaged, so text may be missing or wrong. Download or save the file again.";
  const picture = pictured > PICTURED.notable && "Part of this page is a picture. Any text in that is not read.";
  const unseen = wordsOf(isRecognised ? hidden : [...hidden, ...invisible]).length;
  const omission = unseen > 0 && `Text that the page does not show is left out: ${counted(unseen, "word")}.`;
  return { ...page, isScan: Boolean(scan), notes: compact([scan || picture, damage, omission, ...page.notes]) };
}
