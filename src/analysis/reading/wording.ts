import { isRange, parseA1Ref, tokenize } from "@borgar/fx";
import { type Area, type CellAddress, cornerOf, parseArea } from "../../formula/address.ts";
import { sizeOf, widthOf } from "../../formula/rect.ts";
import { cellAt, isFilled } from "../../workbook/cells.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { says } from "../lexicon/lexicon.ts";
import { columnLabel, namesLittle, rowLabel } from "../structure/labels.ts";
import { headingRows } from "../structure/stacks.ts";
import { formulaText, shortQuote } from "./notation.ts";

export const LONGEST_LABEL = 60;
/** A label with none of the marks that a formula or this notation uses. */
const PLAIN = /^[\p{L}\p{N}][\p{L}\p{N} '’%.]*$/u;

export const word = (label: string): string =>
  label.length <= LONGEST_LABEL && PLAIN.test(label) ? label : shortQuote(label, LONGEST_LABEL);

/** A figure stands beside it, or past a spacer column. */
export const isInSeries = (sheet: Sheet, row: number, column: number): boolean =>
  [-1, 1].some((side) => {
    const next = cellAt(sheet, row, column + side);
    return typeof (isFilled(next) ? next : cellAt(sheet, row, column + 2 * side))?.value === "number";
  });

/** "USD m" or "$000" over a column says what its figures are in, and not when. */
const isUnit = (heading: string): boolean =>
  namesLittle(heading) && (!/\d/.test(heading) || says("thousands", heading) || says("millions", heading));

/** Whether a $ holds the first and the last column of a reference. */
export function heldColumns(text: string): [boolean, boolean] {
  const parsed = parseA1Ref(text);
  return parsed && "range" in parsed ? [parsed.range.$left === true, parsed.range.$right === true] : [false, false];
}

/** Names cells by their row's label, or in a list of records by their column's. */
export class Wording {
  private readonly home: CellAddress;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly run: Area,
    private readonly byColumn: boolean,
  ) {
    this.home = cornerOf(run);
  }

  labels({ sheet: name, row, column }: CellAddress): { line?: string; period?: string } {
    const sheet = findSheet(this.snapshot, name);
    if (!sheet) return {};
    const [across, down] = [rowLabel, columnLabel].map((label) => label(sheet, row, column, this.snapshot.date1904));
    if (this.byColumn && name === this.home.sheet && row === this.home.row) return { line: down ?? across };
    if (across === undefined) return { line: down };
    // A row of the timeline is named by its own label, and not by the rows above it.
    const isHeading = headingRows(sheet, row + 1, column).includes(row);
    const hasPeriod = down !== undefined && !isUnit(down) && !isHeading && isInSeries(sheet, row, column);
    return { line: across, period: hasPeriod ? down : undefined };
  }

  /** A period is named only where it is not the formula's own all along the run, which is how a reference that is off shows. */
  private cell(address: CellAddress, isHeld: boolean): string | undefined {
    const { line, period } = this.labels(address);
    const sheet = findSheet(this.snapshot, address.sheet);
    const isElsewhere =
      period !== undefined && ((isHeld && widthOf(this.run) > 1) || period !== this.labels(this.home).period);
    const isBlank = sheet && !isFilled(cellAt(sheet, address.row, address.column));
    return line && word(line) + (isElsewhere ? `[${word(period)}]` : "") + (isBlank ? "[blank]" : "");
  }

  private area(area: Area, text: string): string | undefined {
    const [$left, $right] = heldColumns(text);
    const first = this.cell(cornerOf(area), $left);
    if (sizeOf(area) === 1) return first;
    const last = this.cell({ sheet: area.sheet, row: area.bottom, column: area.right }, $right);
    return first && last && first !== last ? `${first}…${last}` : undefined;
  }

  formula(formula: string): string {
    const tokens = tokenize(formula).slice(1);
    const words = tokens.map((token, index) => {
      const area = isRange(token) ? parseArea(token.value, this.home.sheet) : undefined;
      if (area) return this.area(area, token.value) ?? formulaText(token.value);
      if (token.value.trim() === "") return "";
      const follows = tokens.slice(0, index).findLast(({ value }) => value.trim() !== "");
      const isBinary = follows !== undefined && (follows.type !== "operator" || ")%}".includes(follows.value));
      const isSpaced = token.type === "operator" && /^[-+*/^&=<>]+$/.test(token.value) && isBinary;
      return isSpaced ? ` ${token.value} ` : formulaText(token.value);
    });
    return words.join("");
  }
}
