import { sumBy, takeWhile } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { formatRect } from "../../formula/address.ts";
import { heightOf, type Rect, widthOf } from "../../formula/rect.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { invisibleFormat } from "../invisible.ts";
import { isDate } from "../structure/headings.ts";
import { columnLabel } from "../structure/labels.ts";
import { addressed, fragmentOver } from "./lines.ts";
import { labelNote, numberText, wrap } from "./notation.ts";
import { extremesOf, FEWEST_RECORDS, figuresIn, tally, valueAtText } from "./results.ts";
import { exactText, LONGEST_LIST, regularValues, typedFragments } from "./typed.ts";

const DIGITS = 7;
/** More distinct texts than this go to the end of the result, so that they do not bury the sheet's structure. */
const MOST_TEXTS_IN_PLACE = 100;
/** In characters: for the texts of all the columns of a table of records, and for a few of one column. */
const ROOM_FOR_TEXTS = 2400;
const ROOM_FOR_EXAMPLES = 100;

export interface Profile {
  readonly top: number;
  readonly lines: string[];
  readonly appendix: string[];
  /** The typed cells that the profile does not stand for: the sample rows, and the odd ones out. */
  readonly shown: PlacedCell[];
}

/** The column's heading, as it follows an address. */
export function headingNote(sheet: Sheet, { top, left }: Rect, date1904: boolean): string {
  return labelNote(columnLabel(sheet, top, left, date1904));
}

function describeFigures(cells: readonly PlacedCell[], date1904: boolean): string[] {
  const figures = figuresIn(cells);
  const extremes = extremesOf(figures);
  if (!extremes) return [];
  const [min, max] = [extremes.min, extremes.max].map(({ placed }) =>
    valueAtText(placed, { digits: DIGITS, date1904 }),
  );
  if (isDate(extremes.min.placed.cell)) return [`${counted(figures.length, "date")}, min ${min}, max ${max}`];
  const sum = sumBy(figures, ({ value }) => value);
  return [`${counted(figures.length, "number")}, min ${min}, max ${max}, sum ${numberText(sum, DIGITS)}`];
}

/** As many of the texts as fit, and how many there are. */
function firstTexts(distinct: readonly string[], room: number): string[] {
  let used = 0;
  const fitting = takeWhile(distinct, (text) => {
    used += text.length + 2;
    return used <= room;
  });
  const rest = distinct.length - fitting.length;
  return rest === 0 ? fitting : [...fitting, `${counted(rest, "more distinct text")} (search finds any)`];
}

function describeColumn(sheet: Sheet, table: Rect, cells: readonly PlacedCell[], date1904: boolean) {
  const [first, last] = [cells[0], cells.at(-1)];
  const rect = { ...table, left: first?.column ?? 0 };
  const title = addressed(fragmentOver(cells, headingNote(sheet, rect, date1904)));
  const isSolid = first && last && last.row - first.row + 1 === cells.length;
  const regular = isSolid && regularValues(cells, date1904);
  if (regular) return { lines: [`${title} ${regular}`], appendix: [], exact: true };
  const words = cells.filter(({ cell }) => typeof cell.value !== "number");
  const distinct = tally(words, (word) => exactText(sheet, word, date1904));
  if (heightOf(table) >= FEWEST_RECORDS) {
    // Where nearly every text is another, as with names and numbers of invoices, a few more would tell nothing.
    const room = distinct.length > MOST_TEXTS_IN_PLACE ? ROOM_FOR_EXAMPLES : ROOM_FOR_TEXTS / widthOf(table);
    const parts = [...describeFigures(cells, date1904), ...firstTexts(distinct, Math.max(room, ROOM_FOR_EXAMPLES))];
    return { lines: wrap([title, ...wrap(parts, ", ")]), appendix: [], exact: false };
  }
  const repeats = distinct.length * 4 <= words.length || words.length * 2 < cells.length;
  const texts = repeats ? distinct : typedFragments(sheet, words, date1904).map(addressed);
  const postponed = distinct.length > MOST_TEXTS_IN_PLACE;
  const parts = postponed ? [`${distinct.length} distinct texts, listed at the end`] : texts;
  return {
    lines: wrap([title, ...wrap([...describeFigures(cells, date1904), ...parts], ", ")]),
    appendix: postponed ? wrap([title, ...wrap(texts, ", ")]) : [],
    exact: false,
  };
}

/** A line for each typed column of a long table: its distinct texts, and the spread of its numbers. */
export function profileTable(sheet: Sheet, table: Rect, typed: readonly PlacedCell[], date1904: boolean): Profile {
  const byColumn = [...groupBy(typed, ({ column }) => column)].sort(([a], [b]) => a - b);
  const columns = byColumn.map(([, cells]) => {
    // A few typed cells in a column of formulas or blanks are what a reader is looking for.
    if (cells.length * 5 < heightOf(table) && cells.length <= LONGEST_LIST) return { shown: cells };
    if (cells.length * 5 < heightOf(table) && cells.length <= MOST_TEXTS_IN_PLACE)
      return { lines: wrap(typedFragments(sheet, cells, date1904).map(addressed)), shown: [] };
    const { lines, appendix, exact } = describeColumn(sheet, table, cells, date1904);
    const inSample = (row: number) => !exact && (row <= table.top + 1 || row === table.bottom);
    const shown = cells.filter(({ row, cell }) => inSample(row) || invisibleFormat(cell) !== undefined);
    return { lines, appendix, shown, sampled: !exact };
  });
  const notice = `${formatRect(table)}: ${heightOf(table)} rows of data, profiled by column and sampled. values: true gives every row.`;
  return {
    top: table.top,
    lines: [
      ...(columns.some(({ sampled }) => sampled) ? [notice] : []),
      ...columns.flatMap(({ lines }) => lines ?? []),
    ],
    appendix: columns.flatMap(({ appendix }) => appendix ?? []),
    shown: columns.flatMap(({ shown }) => shown),
  };
}
