import { isDateFormat } from "numfmt";
import { splitWhere } from "../../base/lists.ts";
import { displayText } from "../../workbook/display.ts";
import type { Cell, Row } from "../../workbook/snapshot.ts";
import { says } from "../lexicon/lexicon.ts";

const FIRST_YEAR = 1900;
const LAST_YEAR = 2200;
const LONGEST_STRIDE = 10;
const FEWEST_STRIDES = 3;
const FEWEST_PERIODS = 3;

/** The cell's text without its indentation or line breaks, if it holds any. */
export function textOf(cell: Cell | undefined): string | undefined {
  return (typeof cell?.value === "string" && cell.value.trim().replace(/\s+/g, " ")) || undefined;
}

/** Text that stands in for a value, such as "n/a" or "-", and so names nothing. */
export const isPlaceholder = (text: string): boolean => says("placeholder", text) && !/\d\d/.test(text);

const dateFormats = new Map<string, boolean>();

export function isDate(cell: Cell | undefined): boolean {
  const format = cell?.style?.numberFormat;
  if (format === undefined || typeof cell?.value !== "number") return false;
  const known = dateFormats.get(format) ?? isDateFormat(format);
  dateFormats.set(format, known);
  return known;
}

export function isYear(value: Cell["value"] | undefined): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= FIRST_YEAR && value <= LAST_YEAR;
}

/** A heading as its reader sees it. */
export function headingText(cell: Cell, date1904: boolean): string {
  return textOf(cell) ?? displayText(cell.value, cell.style?.numberFormat, date1904).trim();
}

/** Whether the cell is a year, and is not formatted as an amount would be. */
const showsYear = (cell: Cell | undefined): boolean =>
  isYear(cell?.value) && !/[,.%$€£]/.test(cell.style?.numberFormat ?? "");

/** A long-range plan goes up by five or ten years at a time, often from an odd base year. */
const isStride = (step: number): boolean => step > 0 && step <= LONGEST_STRIDE;

/** Years, or periods counted from 0 or 1. A year may repeat, as it does over months or quarters. */
function isTimeline(cells: readonly Cell[]): boolean {
  const numbers = cells.map(({ value }) => Number(value));
  const steps = numbers.slice(1).map((number, index) => number - (numbers[index] ?? 0));
  if (steps.length >= FEWEST_STRIDES && cells.every(showsYear) && steps.every(isStride)) return true;
  if (numbers.every(isYear)) return steps.some((step) => step !== 0) && steps.every((step) => Math.abs(step) <= 1);
  const isCount = steps.length >= 2 && steps.every((step) => step === 1);
  return isCount && (numbers[0] === 0 || numbers[0] === 1);
}

/** Neighbouring cells of a row that head their columns. */
export interface HeadingRun {
  readonly cells: readonly (readonly [column: number, cell: Cell])[];
  /** Dates, years or counted periods. */
  readonly timeline: boolean;
}

function adjacentCells(row: Row): [number, Cell][][] {
  const runs: [number, Cell][][] = [];
  let last = Number.NaN;
  for (const entry of row) {
    if (entry[1].value === null || entry[1].value === "") continue;
    if (entry[0] === last + 1) runs.at(-1)?.push(entry);
    else runs.push([entry]);
    last = entry[0];
  }
  return runs;
}

/** Most rows of a table fail this at their first figure, which spares them the test of a timeline. */
const mayBePeriod = (value: number, isFirst: boolean): boolean =>
  isFirst ? value === 0 || value === 1 || isYear(value) : Number.isInteger(value);

function asHeadings(run: readonly [number, Cell][]): HeadingRun | undefined {
  const numbers: Cell[] = [];
  let dates = 0;
  for (const [, cell] of run) {
    if (isDate(cell)) dates++;
    else if (typeof cell.value === "number" && mayBePeriod(cell.value, numbers.length === 0)) numbers.push(cell);
    else if (typeof cell.value !== "string") return undefined;
  }
  if (numbers.length > 0 && !isTimeline(numbers)) return undefined;
  const timeline = numbers.length > 0 || dates > 1;
  // One date beside a label is an input, and one word repeated along a row is a flag.
  if (dates === 1 && !timeline) return undefined;
  if (!timeline && run.length > 3 && new Set(run.slice(1).map(([, cell]) => cell.value)).size === 1) return undefined;
  const cells = run.filter(([, cell]) => typeof cell.value !== "string" || !isPlaceholder(cell.value.trim()));
  return cells.length > 0 ? { cells, timeline } : undefined;
}

/** Years or dates with a spacer column between each and the next are one header. */
function withSpacedPeriods(runs: [number, Cell][][]): [number, Cell][][] {
  if (runs.length < 2) return runs;
  const isPeriod = (run: readonly [number, Cell][]) =>
    run.length === 1 && (showsYear(run[0]?.[1]) || isDate(run[0]?.[1]));
  const isNext = (one: readonly [number, Cell][], next: readonly [number, Cell][]) =>
    isPeriod(one) && isPeriod(next) && next[0]?.[0] === (one[0]?.[0] ?? 0) + 2;
  return splitWhere(runs, (one, next) => !isNext(one, next)).map((group) => group.flat());
}

/**
 * The stretches of a row that read as headings: words, dates, years or periods, with no figure among them. What leads
 * up to the figures of its own row is their label, their unit or their dates:
 *
 *     Revenue      USD      1 Jan 26   31 Dec 30      120   140   160
 *
 * Before another block's label, words that stand over figures in the row `below` are headings still:
 *
 *              Now   Target       Beta   1.2
 *     Debt     2%    30%
 */
export function headingRuns(row: Row, below?: Row): HeadingRun[] {
  const found: HeadingRun[] = [];
  let leadsToFigures = false;
  let hasLabel = false;
  const standsOverFigures = ({ cells }: HeadingRun) =>
    cells.length > 1 && cells.every(([at, cell]) => textOf(cell) && typeof below?.get(at)?.value === "number");
  for (const cells of withSpacedPeriods(adjacentCells(row)).reverse()) {
    const run = asHeadings(cells);
    const first = cells[0]?.[1];
    if (!run) leadsToFigures = textOf(first) === undefined || says("unit", textOf(first) ?? "");
    else if (!leadsToFigures || run.cells.length >= FEWEST_PERIODS || (hasLabel && standsOverFigures(run))) {
      found.push(run);
      leadsToFigures = false;
    }
    hasLabel = leadsToFigures && run !== undefined;
  }
  return found.reverse();
}
