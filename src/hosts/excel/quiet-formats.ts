import { memoize, sumBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import type { Area } from "../../formula/address.ts";
import { coalesce, covers, gridOf, heightOf, positionsIn, type Rect, widthOf } from "../../formula/rect.ts";
import { cellAt } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { CELL_FACETS, COLUMN_FACET, type Facet, type Look, ROW_FACET } from "./facets.ts";
import { unlessRefused, whole } from "./failure.ts";
import type { CellQuestion, Queries } from "./queries.ts";
import { cutColumns, cutRows } from "./ranges.ts";
import type { Formats } from "./read-formats.ts";
import type { SheetReading } from "./read-sheets.ts";
import { pause } from "./waiting.ts";

/** For one read. It keeps a scan to about a dozen round trips on the web. */
const MOST_QUESTIONS = 24_000;
const BYTES_PER_QUESTION = 1400;
const PARTS_PER_CUT = 16;

export interface Wanted {
  readonly reading: SheetReading;
  readonly area: Area;
}

interface Open {
  readonly facet: Facet;
  readonly rect: Rect;
}

interface Search extends Wanted {
  open: Open[];
  isRefused?: true;
  readonly found: (Open & { readonly look: Look })[];
}

/** Blocks of cells of one kind and number format, which mostly share their other formats too. */
function likeCells(sheet: Sheet, rect: Rect): Rect[] {
  const kinds = groupBy(positionsIn(rect), ({ row, column }) => {
    const { value = null, formula, style } = cellAt(sheet, row, column) ?? {};
    return `${formula ? "formula" : typeof value} ${style?.numberFormat}`;
  });
  return [...kinds.values()].flatMap((positions) => coalesce(positions));
}

/** Formats run along rows, so rows are parted first. */
function cut(rect: Rect): Rect[] {
  return heightOf(rect) > 1
    ? cutRows(rect, Math.ceil(heightOf(rect) / PARTS_PER_CUT))
    : cutColumns(rect, Math.ceil(widthOf(rect) / PARTS_PER_CUT));
}

async function askOpen(questions: Queries, search: Search): Promise<void> {
  const { reading, area, open } = search;
  const ask = ({ facet, rect }: Open) =>
    questions.askRange(reading.sheet.id, rect, (range) => facet(range, rect), BYTES_PER_QUESTION);
  const looks = await unlessRefused(Promise.all(open.map(ask)));
  const firstCut = memoize((rect: Rect) => likeCells(reading.sheet, rect));
  if (!looks) search.isRefused = true;
  search.open = (looks ? open : []).flatMap(({ facet, rect }, index) => {
    const look = looks?.[index];
    if (look) search.found.push({ facet, rect, look });
    if (look) return [];
    const parts = rect === area && firstCut(rect).length > 1 ? firstCut(rect) : cut(rect);
    return parts.map((part) => ({ facet, rect: part }));
  });
}

/** Equal formats are one object. */
async function painted({ area, found }: Search): Promise<Omit<Formats, "numberFormats">> {
  const cells = gridOf(area, (): Excel.CellProperties => NOTHING);
  const [rows, columns]: [Excel.RowProperties[], Excel.ColumnProperties[]] = [[], []];
  for (const { facet, rect, look } of found) {
    await pause();
    const added = memoize((cell: Excel.CellProperties) =>
      memoize((part: object): Excel.CellProperties => ({ format: { ...cell.format, ...part } })),
    );
    for (const { row, column } of positionsIn(rect)) {
      const [line = [], across] = [cells[row - area.top], column - area.left];
      if (facet === ROW_FACET) rows[row - area.top] = look(row, column);
      else if (facet === COLUMN_FACET) columns[across] = look(row, column);
      else line[across] = added(line[across] ?? NOTHING)(look(row, column));
    }
  }
  return { area, cells, rows, columns };
}

const NOTHING: Excel.CellProperties = {};

const NUMBER_FORMATS: CellQuestion<{ piece: Area; grid: string[][] }> = {
  bytesPerCell: 20,
  queue(range, piece) {
    range.load("numberFormat");
    return () => ({ piece, grid: whole(range.numberFormat) });
  },
};

async function numberFormatsOf(questions: Queries, { reading, area }: Wanted): Promise<string[][] | undefined> {
  if (reading.blocks.some((block) => covers(block, area))) return undefined;
  const formats: string[][] = gridOf(area, () => "General");
  for (const { piece, grid } of await questions.askCells(reading.sheet.id, area, NUMBER_FORMATS))
    for (const [down, row] of grid.entries())
      formats[piece.top - area.top + down]?.splice(piece.left - area.left, row.length, ...row);
  return formats;
}

/**
 * Reads formats by calls that leave the user's undo history alone, and that a read-only file allows. Those give a
 * setting of a range only if all its cells share it, so a range is cut up until they do. When the questions run out,
 * the most varied areas are left unread.
 */
export async function readQuietly(questions: Queries, wanted: readonly Wanted[]) {
  const searches = wanted.map(({ reading, area }): Search => {
    const lines = [
      { facet: ROW_FACET, rect: { ...area, right: area.left } },
      { facet: COLUMN_FACET, rect: { ...area, bottom: area.top } },
    ];
    return { reading, area, found: [], open: [...CELL_FACETS.map((facet) => ({ facet, rect: area })), ...lines] };
  });
  const search = async () => {
    for (let [going, left] = [searches, MOST_QUESTIONS]; going.length > 0; ) {
      going = going.filter(({ open }) => open.length > 0).sort((a, b) => a.open.length - b.open.length);
      while (sumBy(going, ({ open }) => open.length) > left) going.pop();
      left -= sumBy(going, ({ open }) => open.length);
      await Promise.all(going.map((one) => askOpen(questions, one)));
    }
  };
  const askNumbers = (one: Wanted) => unlessRefused(numberFormatsOf(questions, one).then((grid) => ({ grid })));
  const [numbers] = await Promise.all([Promise.all(wanted.map(askNumbers)), search()]);
  const results: (Formats | "refused" | "too varied")[] = [];
  for (const [index, one] of searches.entries()) {
    const numberFormats = numbers[index]?.grid;
    if (one.isRefused || !numbers[index]) results.push("refused");
    else results.push(one.open.length > 0 ? "too varied" : { ...(await painted(one)), numberFormats });
  }
  return results;
}
