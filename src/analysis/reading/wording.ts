import { isRange, parseA1Ref, tokenize } from "@borgar/fx";
import { groupBy } from "../../base/lists.ts";
import { type Area, type CellAddress, cornerOf, formatCell, formatPosition, parseArea } from "../../formula/address.ts";
import { sizeOf, widthOf } from "../../formula/rect.ts";
import { cellAt, isFilled } from "../../workbook/cells.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { says } from "../lexicon/lexicon.ts";
import { borrowsColumn, columnLabel, isUnderPeriod, namesLittle, rowLabel } from "../structure/labels.ts";
import { headingRows } from "../structure/stacks.ts";
import { formulaText, oneLine, shortQuote } from "./notation.ts";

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

  /** In a list of records: one of the run's own, or the figure next to its first. */
  private isRecord({ sheet: name, row, column }: CellAddress): boolean {
    if (!this.byColumn || name !== this.home.sheet) return false;
    if (row >= this.run.top && row <= this.run.bottom) return row === this.run.top || this.sharesHeading(row, column);
    const sheet = findSheet(this.snapshot, name);
    const isFigure = sheet !== undefined && typeof cellAt(sheet, row, column)?.value === "number";
    return row === this.run.top - 1 && isFigure && this.sharesHeading(row, column);
  }

  private sharesHeading(row: number, column: number): boolean {
    const sheet = findSheet(this.snapshot, this.home.sheet);
    const [own, other] = [this.home.row, row].map((at) => sheet && headingRows(sheet, at, column)[0]);
    return own !== undefined && own === other;
  }

  /** Equal for the cells of one line, or in a list of records of one field. */
  private lineKey(address: CellAddress): string {
    return `${address.sheet}!${this.isRecord(address) ? `c${address.column}` : address.row}`;
  }

  /** The names that stand for several lines among these cells and the formula's own. */
  private repeatedAmong(cells: readonly CellAddress[]): Set<string | undefined> {
    // A link to its namesake on another sheet needs no telling apart.
    const all = cells.every(({ sheet }) => sheet !== this.home.sheet) ? cells : [this.home, ...cells];
    const byName = groupBy(all, (cell) => this.labels(cell).line);
    return new Set(
      [...byName].filter(([, same]) => new Set(same.map((cell) => this.lineKey(cell))).size > 1).map(([line]) => line),
    );
  }

  /** Which record a cell is in, if not the formula's own. */
  private recordNote(address: CellAddress, text: string): string {
    const down = address.row - this.home.row;
    if (down === 0 || !this.isRecord(address)) return "";
    if (Math.abs(down) > 1 || /\$\d/.test(text)) return `[row ${address.row + 1}]`;
    return down > 0 ? "[next row]" : "[previous row]";
  }

  labels({ sheet: name, row, column }: CellAddress): { line?: string; period?: string } {
    const sheet = findSheet(this.snapshot, name);
    if (!sheet) return {};
    const [across, down] = [rowLabel, columnLabel].map((label) => label(sheet, row, column, this.snapshot.date1904));
    if (this.isRecord({ sheet: name, row, column })) return { line: down ?? across };
    const heading = borrowsColumn(sheet, row, column) ? undefined : down;
    if (across === undefined) return isUnderPeriod(sheet, row, column) ? { period: heading } : { line: heading };
    // A row of the timeline is named by its own label, and not by the rows above it.
    const isHeading = headingRows(sheet, row + 1, column).includes(row);
    const hasPeriod = heading !== undefined && !isUnit(heading) && !isHeading && isInSeries(sheet, row, column);
    return { line: across, period: hasPeriod ? down : undefined };
  }

  /** A period is named only where it is not the formula's own all along the run, which is how a reference that is off shows. */
  private cell(
    address: CellAddress,
    isHeld: boolean,
    text: string,
    repeated: Set<string | undefined>,
  ): string | undefined {
    const { line, period } = this.labels(address);
    const sheet = findSheet(this.snapshot, address.sheet);
    const isElsewhere =
      period !== undefined && ((isHeld && widthOf(this.run) > 1) || period !== this.labels(this.home).period);
    const isBlank = sheet && !isFilled(cellAt(sheet, address.row, address.column));
    const isNamesake = repeated.has(line) && this.lineKey(address) !== this.lineKey(this.home);
    const place = address.sheet === this.home.sheet ? formatPosition(address) : oneLine(formatCell(address));
    return (
      line &&
      word(line) +
        (isNamesake ? `@${place}` : this.recordNote(address, text)) +
        (isElsewhere ? `[${word(period)}]` : "") +
        (isBlank ? "[blank]" : "")
    );
  }

  private area(area: Area, text: string, repeated: Set<string | undefined>): string | undefined {
    const [$left, $right] = heldColumns(text);
    const ends = text.replace(/.*!/, "").split(":");
    const first = this.cell(cornerOf(area), $left, ends[0] ?? "", repeated);
    if (sizeOf(area) === 1) return first;
    const lineAt = (row: number) => this.labels({ ...cornerOf(area), row }).line;
    if (widthOf(area) === 1 && lineAt(area.top) === lineAt(area.bottom)) return undefined;
    const last = this.cell(
      { sheet: area.sheet, row: area.bottom, column: area.right },
      $right,
      ends.at(-1) ?? "",
      repeated,
    );
    return first && last && first !== last ? `${first}…${last}` : undefined;
  }

  formula(formula: string): string {
    const tokens = tokenize(formula).slice(1);
    const areas = tokens.map((token) => (isRange(token) ? parseArea(token.value, this.home.sheet) : undefined));
    const repeated = this.repeatedAmong(areas.flatMap((area) => (area ? cornerOf(area) : [])));
    const words = tokens.map((token, index) => {
      const area = areas[index];
      if (area) return this.area(area, token.value, repeated) ?? formulaText(token.value);
      if (token.value.trim() === "") return "";
      const follows = tokens.slice(0, index).findLast(({ value }) => value.trim() !== "");
      const isBinary = follows !== undefined && (follows.type !== "operator" || ")%}".includes(follows.value));
      const isSpaced = token.type === "operator" && /^[-+*/^&=<>]+$/.test(token.value) && isBinary;
      return isSpaced ? ` ${token.value} ` : formulaText(token.value);
    });
    return words.join("");
  }
}
