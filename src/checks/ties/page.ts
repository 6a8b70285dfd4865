import { maxBy, once } from "es-toolkit";
import { isDate } from "../../analysis/structure/headings.ts";
import { type Labels, labelsAt } from "../../analysis/ties/labels.ts";
import type { Place } from "../../analysis/ties/record.ts";
import { groupBy } from "../../base/lists.ts";
import type { Rect } from "../../formula/rect.ts";
import { cellsIn, entriesBetween } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { type Figure, figuresIn, sizesOf } from "../claims/figures.ts";
import { FIT, Likeness } from "./likeness.ts";

/** Of a sentence, the characters on each side of a figure that stand for its line. */
const AROUND = { before: 60, after: 30 };
const MOST_HEADINGS = 60;
/** A number that a long list holds more often than this is looked for only among the lines of the cell's own name. */
const MOST_CANDIDATES = 100;

/** Whatever its sign, and without the noise that scaling leaves. */
const sizeKey = (value: number): number => Math.abs(Number.isInteger(value) ? value : Number(value.toPrecision(14)));

type Spot = Pick<Place, "row" | "column" | "value"> & { readonly sentence?: string };

/** "$2.5 million" may be entered as 2.5 or in full, and "4%" only as a fraction. Brackets in prose are mostly asides. */
export function valuesIn(figure: Figure): number[] {
  const sizes = [...sizesOf(figure), ...(figure.kind === "percent" ? [] : figure.readings.map(({ digits }) => digits))];
  const signs = { minus: [-1], brackets: [1, -1], plus: [1], none: [1] }[figure.sign];
  return [...new Set(sizes)].flatMap((size) => signs.map((sign) => sign * Number(size.toPrecision(15))));
}

function wordsAround(text: string, { start, end }: Figure): string {
  const from = text.lastIndexOf(" ", Math.max(start - AROUND.before, 0)) + 1;
  const to = text.indexOf(" ", end + AROUND.after);
  return text.slice(Math.min(from, start), Math.min(to < 0 ? text.length : to, end + 2 * AROUND.after));
}

/** A page of a document, or a range of an attached table, for finding figures in. */
export class Page {
  readonly likeness = new Likeness();

  /** @param headingAt the document's own idea of a column's heading, where it has one */
  constructor(
    readonly sheet: Sheet,
    readonly rect: Rect,
    private readonly date1904 = false,
    private readonly headingAt?: (row: number, column: number) => string | undefined,
  ) {}

  /** A figure within a text is under no heading, unless the text has a label and is a field of a table. */
  place({ row, column, value, sentence }: Spot): Place {
    const { line, heading } = labelsAt(this.sheet, row, column, this.date1904);
    if (sentence !== undefined && line === "") return { row, column, value, line: sentence, heading: "" };
    return { row, column, value, line, heading: this.headingAt?.(row, column) ?? heading };
  }

  private figuresInRow(row: number): Spot[] {
    return [...cellsIn(this.sheet, { ...this.rect, top: row, bottom: row })].flatMap(({ column, cell }) =>
      typeof cell.value === "number" && !isDate(cell) ? { row, column, value: cell.value } : [],
    );
  }

  /** The headings over the figures of some rows. */
  headingsOver(rows: Iterable<number>): string[] {
    const headings = [...new Set(rows)].flatMap((row) =>
      this.figuresInRow(row).map((spot) => this.place(spot).heading),
    );
    return [...new Set(headings)].filter(Boolean).slice(0, MOST_HEADINGS);
  }

  /** Reads the page once, and gives the way to find each of the numbers there, with either sign and in sentences too. */
  search(numbers: readonly number[]): (number: number, labels: Labels) => Place[] {
    const spots = new Map(numbers.map((number) => [sizeKey(number), [] as Spot[]]));
    for (const { row, column, cell } of cellsIn(this.sheet, this.rect)) {
      const { value } = cell;
      if (typeof value === "number") spots.get(sizeKey(value))?.push({ row, column, value });
      if (typeof value !== "string" || !/\d/.test(value)) continue;
      for (const figure of figuresIn(value)) {
        const sentence = wordsAround(value, figure);
        for (const own of valuesIn(figure)) spots.get(sizeKey(own))?.push({ row, column, value: own, sentence });
      }
    }
    return (number, labels) => {
      const all = spots.get(sizeKey(number)) ?? [];
      const rows = new Set(all.length > MOST_CANDIDATES ? this.linesNamed(labels) : []);
      const own = all.filter(({ row }) => rows.has(row));
      return (own.length > 0 ? own : all).slice(0, MOST_CANDIDATES).map((spot) => this.place(spot));
    };
  }

  private readonly lines = once(() => {
    const lines = [...entriesBetween(this.sheet.rows, this.rect.top, this.rect.bottom)].flatMap(([row]) => {
      const last = this.figuresInRow(row).at(-1);
      return last ? { row, line: this.place(last).line } : [];
    });
    const entries = lines.flatMap((own) => [...this.likeness.words(own.line)].map((word) => ({ word, ...own })));
    return groupBy(entries, ({ word }) => word);
  });

  /** The rows whose label has every word of the cell's, and of those the ones that have no others. */
  private linesNamed(labels: Labels): number[] {
    const candidates = this.likeness.lineNames(labels).flatMap((label) => {
      const lists = [...this.likeness.words(label)].map((word) => this.lines().get(word) ?? []);
      const rarest = maxBy(lists, ({ length }) => -length) ?? [];
      return rarest.map(({ row, line }) => ({ row, fit: this.likeness.fit(label, line) }));
    });
    const best = Math.max(maxBy(candidates, ({ fit }) => fit)?.fit ?? 0, FIT.within);
    return candidates.flatMap(({ row, fit }) => (fit === best ? row : []));
  }

  /** The figures on the lines that the cell's labels name, or failing those on the given row. */
  figuresNamed(labels: Labels, otherwise?: number): Place[] {
    const named = this.linesNamed(labels).slice(0, MOST_CANDIDATES);
    const rows = named.length > 0 || otherwise === undefined ? named : [otherwise];
    return rows.flatMap((row) => this.figuresInRow(row).map((spot) => this.place(spot)));
  }
}
