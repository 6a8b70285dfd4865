import { range } from "es-toolkit";
import { stemsOf } from "../../analysis/lexicon/lexicon.ts";
import { digitsOf, isRoundingOf } from "../../analysis/structure/evaluate.ts";
import { isYear, textOf } from "../../analysis/structure/headings.ts";
import { rowLabelCell } from "../../analysis/structure/labels.ts";
import { ACROSS, between, isHeading, isUnderPeriod } from "../../analysis/structure/lines.ts";
import { cached, type Scan } from "../../analysis/structure/scan.ts";
import { linkAt } from "../../analysis/structure/sums.ts";
import { isCall } from "../../analysis/structure/term.ts";
import { splitWhere } from "../../base/lists.ts";
import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { isFilled } from "../../workbook/cells.ts";
import { standsAlone } from "./series.ts";

const SHORTEST_ROW = 3;
const WIDEST_TABLE = 4;
/** A sheet with more is a list of records with one figure each. */
const MOST_ON_SHEET = 600;
/** A value with more copies than this tells nothing. */
const MOST_COPIES = 40;
const TITLE_REACH = 15;
const APPLYING = /^(?:[*/^]|[IP]?PMT|[FP]V|X?NPV|SLN|NPER|RATE|POWER|PRODUCT)$/;
const FEWEST_APPLIED = 2;
/** As a share of the labelled figures that are read. */
const LEAST_APPLIED = 0.15;
const UNITS = [1e3, 1e6, 1e-3, 1e-6];
/** So many digits are the same figure, even in thousands or as a result. */
export const TELLING_DIGITS = 5;

/** A labelled input. */
export interface Assumption {
  readonly area: Area;
  readonly first: CellAddress;
  readonly label: string;
  /** Of a series, its last. */
  readonly value: number;
  /**
   *     Tax rate   25%                  lone
   *     Tax rate   25%   25%    25%     level
   *     Growth     8%    6%     5%      series, under periods
   *     Loan       400   6.5%           tabled, each under a heading such as "Amount" or "Rate"
   *     Debt       400   =B9    =C9     entry, for one period of a row
   */
  readonly shape: "lone" | "level" | "series" | "tabled" | "entry";
}

/** Tables often have an empty column between their figures. A list beside this one has its label there. */
export const isApart = (scan: Scan, cell: CellAddress): boolean =>
  standsAlone(scan, cell) &&
  [-1, 1].every(
    (by) => isFilled(scan.cell(ACROSS.step(cell, by))) || scan.number(ACROSS.step(cell, 2 * by)) === undefined,
  );

/** One of a few figures of different kinds in its row. */
function isTabled(scan: Scan, cell: CellAddress): boolean {
  const figures = range(-WIDEST_TABLE, WIDEST_TABLE + 1).filter(
    (by) => scan.number(ACROSS.step(cell, by)) !== undefined,
  );
  return figures.length <= WIDEST_TABLE && scan.columnLabel(cell) !== "" && !isUnderPeriod(scan, cell);
}

function assumptionsIn(scan: Scan, cells: readonly CellAddress[]): Assumption[] {
  const [first, last] = [cells[0], cells.at(-1)];
  const label = first ? scan.rowLabel(first) : "";
  if (!first || !last || !/\p{L}/u.test(label) || isHeading(scan, first)) return [];
  const of = (shape: Assumption["shape"], from: CellAddress, to = from) => ({
    area: between(from, to),
    first: from,
    label,
    value: scan.number(to) ?? 0,
    shape,
  });
  if (cells.length === 1 && isApart(scan, first)) return [of("lone", first)];
  if (cells.length === 1 && isUnderPeriod(scan, first)) return [of("entry", first)];
  if (cells.length >= SHORTEST_ROW) {
    if (cells.every((cell) => scan.number(cell) === scan.number(first))) return [of("level", first, last)];
    if (isUnderPeriod(scan, last)) return [of("series", first, last)];
  }
  return cells.length > WIDEST_TABLE
    ? []
    : cells.filter((cell) => isTabled(scan, cell) && !isHeading(scan, cell)).map((cell) => of("tabled", cell));
}

const labelledFigures = (scan: Scan): Assumption[] =>
  scan.snapshot.sheets.flatMap(({ name: sheet, rows }) => {
    const found: Assumption[] = [];
    for (const [row, line] of rows) {
      const typed: CellAddress[] = [];
      for (const [column, { value, formula }] of line) {
        if (typeof value !== "number" || (formula && /[a-z]/i.test(formula))) continue;
        if (scan.typedNumber({ sheet, row, column }) !== undefined) typed.push({ sheet, row, column });
      }
      for (const cells of splitWhere(typed, (a, b) => b.column > a.column + 1))
        found.push(...assumptionsIn(scan, cells));
      if (found.length > MOST_ON_SHEET) return [];
    }
    return found;
  });

/** Something is multiplied or otherwise worked out with it, or with a link to it. A report only adds its figures up. */
export function isApplied(scan: Scan, area: Area, links = 2): boolean {
  return scan.graph.readers(area).some(({ block, rect }) => {
    const calls = scan.formula(cornerOf(block))?.calls ?? [];
    const isLink = links > 0 && linkAt(scan, cornerOf(block)) !== undefined;
    // A record's own extension, such as price times quantity, makes no assumption of it.
    if (block.sheet === area.sheet && rect.top === area.top && block.left === block.right) return false;
    if (calls.some(({ name }) => APPLYING.test(name))) return true;
    return isLink && isApplied(scan, { ...rect, sheet: block.sheet }, links - 1);
  });
}

/** Some formula reads it. Asking of its first cell is the quicker, and nearly always settles it. */
export const isRead = (scan: Scan, { first, area }: Assumption): boolean =>
  scan.graph.isReferenced(first) || (area.left < area.right && scan.graph.readers(area).length > 0);

/** One figure with a line to itself, however often it is typed along it. */
export const isSingle = ({ shape }: Assumption): boolean => shape === "lone" || shape === "level";

/** The assumptions of a whole workbook, in reading order. One that applies next to none is a report, and has none. */
export const assumptionsOf = cached((scan: Scan): readonly Assumption[] => {
  const figures = labelledFigures(scan);
  const read = figures.filter((input) => isSingle(input) && isRead(scan, input));
  const applied = read.filter(({ area }) => isApplied(scan, area)).length;
  return applied >= Math.max(FEWEST_APPLIED, LEAST_APPLIED * read.length) ? figures : [];
});

/** With INDIRECT in a workbook, the graph cannot show that one cell does not feed another. */
export const mayReadAnything = (scan: Scan): boolean =>
  scan.graph
    .computedBlocks()
    .some((block) => !scan.formula(cornerOf(block))?.calls.some((call) => isCall(call, "OFFSET")));

const formsOf = (value: number): number[] => [
  value,
  ...(digitsOf(value) >= TELLING_DIGITS ? UNITS.map((unit) => Number((value * unit).toPrecision(12))) : []),
];

/** A figure is filed with those that it may be a rounding of, whatever its sign. */
const fileOf = (value: number): number => (Math.abs(value) >= 100 ? Math.round(Math.abs(value)) : Math.abs(value));

const cellsByValue = cached((scan: Scan) => {
  const wanted = assumptionsOf(scan).flatMap(({ value }) => (value === 0 ? [] : formsOf(value)));
  const cells = new Map(wanted.map((value): [number, CellAddress[]] => [fileOf(value), []]));
  for (const { name: sheet, rows } of cells.size > 0 ? scan.snapshot.sheets : []) {
    for (const [row, line] of rows) {
      for (const [column, { value }] of line) {
        const copies = typeof value === "number" ? cells.get(fileOf(value)) : undefined;
        const previous = copies?.at(-1);
        // One cell stands for its row.
        if (copies && copies.length < MOST_COPIES && (previous?.row !== row || previous.sheet !== sheet))
          copies.push({ sheet, row, column });
      }
    }
  }
  return cells;
});

/** The cells of other rows, typed or calculated, that hold the assumption's figure, or what it was rounded from. */
export const copiesOf = (scan: Scan, { first, value }: Assumption): CellAddress[] =>
  formsOf(value)
    .flatMap((form) =>
      (cellsByValue(scan).get(fileOf(form)) ?? []).filter((cell) =>
        isRoundingOf(Math.abs(form), Math.abs(scan.number(cell) ?? 0)),
      ),
    )
    .filter(({ sheet, row }) => sheet !== first.sheet || row !== first.row);

export function sharesWord(scan: Scan, { label }: Assumption, cell: CellAddress): boolean {
  const stems = stemsOf(scan.rowLabel(cell) || scan.columnLabel(cell));
  return stemsOf(label).some((stem) => stems.includes(stem));
}

/** The words above a cell's label that have no figure beside them, as titles have none. The nearest come first. */
export function titlesOver(scan: Scan, cell: CellAddress): string[] {
  const sheet = scan.sheet(cell.sheet);
  const column = (sheet && rowLabelCell(sheet, cell.row, cell.column)?.column) ?? cell.column;
  return range(cell.row - 1, cell.row - TITLE_REACH - 1, -1).flatMap((row) => {
    const title = [0, 1, 2].map((by) => textOf(scan.cell({ ...cell, row, column: column - by }))).find(Boolean);
    const figure = scan.number({ ...cell, row });
    return title !== undefined && (figure === undefined || isYear(figure)) ? title : [];
  });
}
