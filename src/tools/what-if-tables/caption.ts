import { partition, sumBy, takeWhile } from "es-toolkit";
import { isTyped } from "../../analysis/reading/typed.ts";
import { IN_DOUBT, OUT_OF_DATE, textLiteral } from "../../analysis/saved/captions.ts";
import { counted } from "../../base/wording.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  coalesceCells,
  formatArea,
  formatCell,
} from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { findSheet, isError, type Snapshot, type Value } from "../../workbook/snapshot.ts";

/** Excel takes 255 characters in a formula's text, and 8,192 in the formula. */
const LONGEST_TEXT = 200;
const LONGEST_SUM = 1_500;
const MOST_SWITCHES = 5;
/** Of a sum's own size. It only has to allow for a literal's 15 digits and the order of adding. */
const SUM_NOISE = 1e-13;

export type Figure = CellAddress & { readonly value: Value };

/** What a snapshot rests on. */
export interface Watched {
  /** All that its outputs are calculated from. */
  readonly reads: readonly Area[];
  /** The cells that it sets for itself, so that it still holds when they change. */
  readonly varied: readonly Area[];
  /** Conditions that hold while the outputs are as they were. */
  readonly agreements: readonly string[];
  /** The typed figures of its own that the results rest on. */
  readonly own?: readonly Figure[];
}

export const captionText = (text: string): string =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;

const literal = (value: number, digits: number) => String(Number(value.toPrecision(digits))).toUpperCase();

const near = (subject: string, value: number, tolerance: number) =>
  `ABS(${subject}${value < 0 ? "+" : "-"}${literal(Math.abs(value), 15)})<${literal(tolerance, 1)}`;

/** Wide enough that IRR and loops never outdate a table by themselves. */
export const toleranceFor = ({ calculation }: Snapshot, value: number): number =>
  Number(((calculation.iterate ? 1e-4 : 1e-6) * Math.max(1, Math.abs(value))).toPrecision(1));

/** A condition that holds while the cell has this value. */
export function stillIs(snapshot: Snapshot, { value, ...cell }: Figure): string {
  const subject = formatCell(cell);
  if (typeof value === "number") return near(subject, value, toleranceFor(snapshot, value));
  if (isError(value)) return `ISERROR(${subject})`;
  if (typeof value === "boolean") return `${subject}=${value ? "TRUE" : "FALSE"}`;
  const text = value ?? "";
  return text.length > 40 ? `LEFT(${subject},40)=${textLiteral(text.slice(0, 40))}` : `${subject}=${textLiteral(text)}`;
}

/** Text counts only in a cell that is read by itself, as a switch is. */
function typedIn(snapshot: Snapshot, areas: readonly Area[]): Figure[] {
  const found = new Map<string, Figure>();
  for (const area of areas) {
    const sheet = findSheet(snapshot, area.sheet);
    for (const { row, column, cell } of sheet ? cellsIn(sheet, area) : []) {
      const figure = { sheet: area.sheet, row, column, value: cell.value };
      if (isTyped(cell) && (typeof cell.value === "number" || sizeOf(area) === 1))
        found.set(`${row} ${column} ${area.sheet}`, figure);
    }
  }
  return [...found.values()];
}

/** One checksum for the numbers, which keeps the formula short enough to read. */
function unchanged(snapshot: Snapshot, figures: readonly Figure[]): { conditions: string[]; leftOut: number } {
  const [numbers, switches] = partition(figures, ({ value }) => typeof value === "number");
  let length = 0;
  const areas = takeWhile(coalesceCells(numbers), (area) => {
    length += formatArea(area).length + 1;
    return length <= LONGEST_SUM;
  });
  const summed = numbers.filter((cell) => areas.some((area) => areasOverlap(area, areaOf(cell))));
  const [sum, size] = [
    sumBy(summed, ({ value }) => Number(value)),
    sumBy(summed, ({ value }) => Math.abs(Number(value))),
  ];
  const tolerance = SUM_NOISE * Math.max(1, size) * Math.max(1, Math.sqrt(summed.length / 100));
  const conditions = [
    ...(areas.length > 0 ? [near(`SUM(${areas.map(formatArea).join(",")})`, sum, tolerance)] : []),
    ...switches.slice(0, MOST_SWITCHES).map((figure) => stillIs(snapshot, figure)),
  ];
  return { conditions, leftOut: numbers.length - summed.length + Math.max(switches.length - MOST_SWITCHES, 0) };
}

/**
 * A snapshot's caption, as a formula that warns once the model has moved. It watches the inputs as well as the outputs,
 * since an input that the base case does not feel, such as the rate on an undrawn loan, may move the other cases.
 */
export function watchingCaption(snapshot: Snapshot, caption: string, { reads, varied, agreements, own = [] }: Watched) {
  const isVaried = (cell: CellAddress) => varied.some((area) => areasOverlap(area, areaOf(cell)));
  const [base, others] = partition(typedIn(snapshot, reads), isVaried);
  const given = (conditions: readonly string[], then: string, warning: string) => {
    const all = conditions.length > 1 ? `AND(${conditions.join(",")})` : conditions[0];
    return all === undefined ? then : `IF(${all},${then},${textLiteral(warning)})`;
  };
  const [baseCase, inputs] = [unchanged(snapshot, base), unchanged(snapshot, [...own, ...others])];
  // Once the base case has moved, the outputs say nothing of whether a formula has changed too.
  const outputs = given(baseCase.conditions, given(agreements, '""', OUT_OF_DATE), IN_DOUBT);
  const warning = given(inputs.conditions, outputs, OUT_OF_DATE);
  const unwatched = `The caption has no room to watch ${counted(inputs.leftOut, "typed cell")}, and sees a change there only if it moves the present outputs.`;
  return {
    content: { formula: `=IFERROR(${warning},${textLiteral(OUT_OF_DATE)})&${textLiteral(caption)}` },
    notes: inputs.leftOut > 0 ? [unwatched] : [],
  };
}
