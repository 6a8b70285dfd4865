import { maxBy, minBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { formatPosition } from "../../formula/address.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import { closeValue, isError } from "../../workbook/snapshot.ts";
import { type Precision, valueText } from "./notation.ts";

/** A peak or trough is worth showing when it passes both ends by this multiple of their size. */
const NOTABLE = 1;
const NOISE = 1e-7;
const MOST_TEXTS = 40;
/** This many rows are records. Their texts are data, and no statement's labels. */
export const FEWEST_RECORDS = 1000;
const MOST_TEXTS_OF_RECORDS = 6;
const SHORT_ROW = 8;
const MOST_PLACES = 3;

interface Figure {
  readonly placed: PlacedCell;
  readonly value: number;
}

export function figuresIn(cells: readonly PlacedCell[]): Figure[] {
  const figures: Figure[] = [];
  for (const placed of cells) {
    if (typeof placed.cell.value === "number") figures.push({ placed, value: placed.cell.value });
  }
  return figures;
}

export function extremesOf(figures: readonly Figure[]): { min: Figure; max: Figure } | undefined {
  const [min, max] = [minBy(figures, ({ value }) => value), maxBy(figures, ({ value }) => value)];
  return min && max && { min, max };
}

export const valueAtText = (placed: PlacedCell, precision: Precision): string =>
  `${valueText(placed.cell, precision)} at ${formatPosition(placed)}`;

/** The lowest and the highest, where the two ends would give a false picture of what lies between. */
function surprises(cells: readonly PlacedCell[], precision: Precision): string[] {
  const figures = figuresIn(cells);
  const extremes = extremesOf(figures);
  if (!extremes) return [];
  const ends = figuresIn([...cells.slice(0, 1), ...cells.slice(-1)]).map(({ value }) => value);
  const margin = Math.max(NOISE, NOTABLE * Math.max(...ends.map(Math.abs)));
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const turnsNegative = low >= 0 && extremes.min.value < -NOISE;
  const dips = extremes.min.value < low - margin || turnsNegative;
  return [
    ...(dips ? [`min ${valueAtText(extremes.min.placed, precision)}`] : []),
    ...(extremes.max.value > high + margin ? [`max ${valueAtText(extremes.max.placed, precision)}`] : []),
  ];
}

/** Each distinct value with its cells, or with its count and first cell when they are many. */
export function tally(cells: readonly PlacedCell[], textOf: (placed: PlacedCell) => string): string[] {
  return [...groupBy(cells, textOf)].map(([text, group]) =>
    group.length > MOST_PLACES
      ? `${text} ×${group.length} from ${formatPosition(group[0])}`
      : `${text} at ${group.map(formatPosition).join(",")}`,
  );
}

const holdsError = ({ cell }: PlacedCell) => isError(cell.value);
const isWord = ({ cell }: PlacedCell) => typeof cell.value !== "number" && !isError(cell.value);

/** Whether the values, which then lie along one row or column, are few or are mostly different words. */
function listsWell(cells: readonly PlacedCell[]): boolean {
  const [first, last] = [cells[0], cells.at(-1)];
  if (cells.length > MOST_TEXTS || (first?.row !== last?.row && first?.column !== last?.column)) return false;
  return cells.length <= 2 || new Set(cells.filter(isWord).map(({ cell }) => cell.value)).size * 3 >= cells.length;
}

/** The telling values of a run: both ends, any surprise between them, every error, and its texts. `all` precedes one that they share. */
export function tellingValues(cells: readonly PlacedCell[], precision: Precision, all = "all "): string {
  const show = ({ cell }: PlacedCell) => valueText(cell, precision);
  const [first, last] = [cells[0], cells.at(-1)];
  if (!first || !last) return "blank";
  const firstText = show(first);
  if (cells.length === 1) return firstText;
  // Figures that only round to the same are not called equal.
  if (cells.every(({ cell }) => closeValue(cell.value, first.cell.value))) return all + firstText;
  // A short row with zeros at both ends, as under a timing flag, has all its meaning in the middle.
  const hidesItsMiddle = cells.length <= SHORT_ROW && first.row === last.row && firstText === "0" && show(last) === "0";
  if (hidesItsMiddle || listsWell(cells)) return cells.map(show).join(" ");
  // Schedules are filled far past their term, with formulas that show nothing there.
  const idle = cells.findLastIndex(({ cell }) => cell.value !== "") + 1;
  const firstIdle = cells[idle];
  if (firstIdle) return `${tellingValues(cells.slice(0, idle), precision)}, "" from ${formatPosition(firstIdle)}`;
  const inner = cells.slice(1, -1).some(({ cell }) => typeof cell.value !== "number") ? cells : [];
  const errors = tally(inner.filter(holdsError), show);
  const words = someOf(
    tally(inner.filter(isWord), show),
    cells.length < FEWEST_RECORDS ? MOST_TEXTS : MOST_TEXTS_OF_RECORDS,
  );
  const details = [...errors, ...surprises(cells, precision), words].filter((text) => text !== "").join(", ");
  return `${firstText}…${show(last)}${details && ` (${details})`}`;
}
