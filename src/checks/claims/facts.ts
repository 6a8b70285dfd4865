import { memoize } from "es-toolkit";
import { isOutgoing, reads, unitsIn } from "../../analysis/lexicon/figure-words.ts";
import { isDate } from "../../analysis/structure/headings.ts";
import { columnLabel, rowLabel } from "../../analysis/structure/labels.ts";
import type { CellAddress } from "../../formula/address.ts";
import { displayText } from "../../workbook/display.ts";
import type { Cell, Row, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { type Claim, wordsOf } from "./claims.ts";
import { type Figure, figuresIn, roundsTo } from "./figures.ts";

/** A number in a cell. */
export interface Fact extends CellAddress {
  readonly value: number;
  readonly cell: Cell;
  readonly cells: Row;
  readonly label: string;
  readonly heading: string;
  /** The same for a cell before and after rows were inserted or sorted. */
  readonly key: string;
  /** Shared by the cells under one heading. */
  readonly columnKey: string;
  /** What 1 may stand for, by the headings. */
  readonly units: readonly number[];
  /** Its sheet says nothing of units, so "409m" may be a cell's 409. */
  readonly isUnitless: boolean;
}

const HEADING_ROWS = 100;
const STEM_LENGTH = 5;

export const stemsIn = (text: string): string[] =>
  wordsOf(text).map((word) => (/\d/.test(word) ? word : word.replace(/(?<=...)s$/, "").slice(0, STEM_LENGTH)));

function unitsOf(sheet: Sheet): number[] {
  const texts = [...sheet.rows.values()]
    .slice(0, HEADING_ROWS)
    .flatMap((row) => [...row.values()].map(({ value }) => value));
  return [
    ...new Set([...new Set([sheet.name, ...texts])].flatMap((text) => (typeof text === "string" ? unitsIn(text) : []))),
  ];
}

export function factsOf({ sheets, date1904 }: Snapshot): Fact[] {
  const declared = sheets.map(unitsOf);
  const facts: Fact[] = [];
  for (const [index, sheet] of sheets.entries()) {
    const isUnitless = !declared[index]?.length;
    const units = [...new Set([1, ...(isUnitless ? declared.flat() : (declared[index] ?? []))])];
    const seen = new Map<string, number>();
    for (const [row, cells] of sheet.rows)
      for (const [column, cell] of cells) {
        const { value } = cell;
        if (typeof value !== "number" || isDate(cell)) continue;
        const label = rowLabel(sheet, row, column, date1904) ?? "";
        const heading = columnLabel(sheet, row, column, date1904) ?? "";
        const place = `${sheet.id}|${column}|${label || row}`;
        const repeat = seen.get(place) ?? 0;
        seen.set(place, repeat + 1);
        const key = `${place}|${repeat}`;
        const columnKey = `${sheet.id}|${column}|${heading}`;
        facts.push({
          sheet: sheet.name,
          row,
          column,
          value,
          cell,
          cells,
          label,
          heading,
          key,
          columnKey,
          units,
          isUnitless,
        });
      }
  }
  return facts;
}

/** The numbers that a workbook has in its texts and formulas. */
export function numbersWrittenIn({ sheets, names }: Snapshot): number[] {
  const found = new Set<string>();
  const addConstants = (formula: string) => {
    for (const [number] of formula.matchAll(/(?<![\w$.])\d+(?:\.\d+)?%?/g)) found.add(number);
  };
  for (const { formula } of names) addConstants(formula);
  for (const { rows } of sheets)
    for (const row of rows.values())
      for (const { value, formula } of row.values()) {
        if (formula) addConstants(formula);
        if (typeof value === "string") for (const [number] of value.matchAll(/\d+(?:[.,]\d+)*%?/g)) found.add(number);
      }
  return [...found].flatMap((number) =>
    [number.replaceAll(",", ""), number.replaceAll(".", "").replace(",", ".")].map(
      (plain) => Number.parseFloat(plain) / (number.endsWith("%") ? 100 : 1),
    ),
  );
}

export const isRatio = ({ cell, value }: Fact): boolean =>
  cell.style?.numberFormat?.includes("%") || Math.abs(value) < 1;

/** The size of a value in each of the terms in which the figure may give it. */
export function inTermsOf({ kind, scales: [scale = 1] }: Figure, fact: Fact, value = fact.value): number[] {
  const format = fact.cell.style?.numberFormat ?? "";
  if (kind === "percent")
    return isRatio(fact) && !`${fact.label}${fact.heading}`.includes("%") ? [value] : [value, value * scale];
  const terms = fact.units.map((unit) => value * unit);
  if (fact.isUnitless && scale > 1) terms.push(value * scale);
  if (format.includes("%")) terms.push(value * 100);
  if (format.includes(",") && /[0#],+(?![0#,])/.test(format))
    terms.push(figuresIn(displayText(value, format))[0]?.readings[0].digits ?? value);
  return terms;
}

/** A test of whether a cell, or an amount in its units, has the figure's size. */
export function sizeTest(figure: Figure): (fact: Fact, value?: number) => boolean {
  const rounds = roundsTo(figure);
  return (fact, value) => inTermsOf(figure, fact, value).some(rounds);
}

/** A cost may be quoted with either sign, and words may stand for a minus. A result called by its own name keeps its sign. */
export function hasSignOf({ figure: { sign }, lead, trail }: Claim, fact: Fact): boolean {
  const { value, label, heading, cell, cells } = fact;
  if (value === 0 || sign === "brackets" || (sign === "minus") === value < 0) return true;
  if ([label, heading, lead].some(isOutgoing) || reads("negative", `${label} ${lead} ${trail}`)) return true;
  if (sign === "minus") return /^[-(]/.test(displayText(value, cell.style?.numberFormat));
  if (sign === "plus") return false;
  const said = stemsIn(`${lead} ${trail}`);
  const numbers = [...cells.values()].flatMap((other) => (typeof other.value === "number" ? other.value : []));
  const isDeduction =
    label !== "" &&
    (!cell.formula || cell.formula.startsWith("=-") || (numbers.length > 1 && numbers.every((each) => each <= 0)));
  return isDeduction || !stemsIn(label).every((stem) => said.includes(stem));
}

/** The words of a label without its unit or aside. Made anew for each text, so that it holds no workbook for long. */
export const labelReader = (): ((label: string) => string[]) =>
  memoize((label: string) => stemsIn(label.replace(/\(.*/, "")));
