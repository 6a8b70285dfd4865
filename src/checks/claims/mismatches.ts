import { says } from "../../analysis/lexicon/lexicon.ts";
import { isDate } from "../../analysis/structure/headings.ts";
import { outputLabel, shownIn } from "../../analysis/structure/key-outputs.ts";
import { type Area, type CellAddress, cornerOf, formatArea } from "../../formula/address.ts";
import { heightOf, sizeOf, WHOLE_SHEET, widthOf } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { type Cell, findSheet, isError, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { type Claim, claimsIn, isYear } from "./claims.ts";
import { type Figure, figuresIn } from "./figures.ts";

/** A figure that is not what its cell holds. */
export interface Mismatch {
  readonly figure: Figure;
  readonly cells: string;
  /** As in "Returns!C20 shows 8.79%". */
  readonly truth: string;
}

const HEADING_ROWS = 60;
const UNITS = [
  ["thousands", 1e3],
  ["millions", 1e6],
  ["billions", 1e9],
] as const;
/** A loosely tied figure further than this from the cell is about something else. */
const SAME_ORDER = 4;

/** What one unit in a cell may stand for, by what the workbook's headings say. */
function unitsOf(sheets: readonly Sheet[]): number[] {
  const headings = sheets.flatMap((sheet) =>
    [...cellsIn(sheet, { ...WHOLE_SHEET, bottom: HEADING_ROWS, right: 12 })].flatMap(({ cell }) =>
      typeof cell.value === "string" ? cell.value : [],
    ),
  );
  return [1, ...UNITS.filter(([role]) => headings.some((heading) => says(role, heading))).map(([, unit]) => unit)];
}

/** The cell's value in the terms that the figure may be using. */
function readings(figure: Figure, value: number, { style }: Cell, units: readonly number[]): number[] {
  const [displayed] = figuresIn(displayText(value, style?.numberFormat));
  const isScaled = /[0#],+(?![0#,])/.test(style?.numberFormat ?? "") && displayed;
  const scaled = figure.kind === "percent" ? [1] : units;
  return [
    value,
    ...scaled.map((unit) => (value * unit) / figure.scale),
    ...(isScaled ? [Math.sign(value) * displayed.digits] : []),
    ...(style?.numberFormat?.includes("%") ? [value * 100] : []),
  ];
}

function agrees(figure: Figure, reading: number, sentence: string): boolean {
  const { digits, step, sign } = figure;
  const gap = Math.abs(Math.abs(reading) - digits);
  // Trailing zeros may be rounding, as in 12,700,000.
  const zeros = step === 1 && digits > 0 ? 10 ** (/0*$/.exec(String(digits))?.[0].length ?? 0) : step;
  const isApproximate = says("approximate", sentence);
  const allowed = Math.max(
    step / 2,
    Math.min(zeros / 2, digits * (isApproximate ? 0.1 : 0.01)),
    isApproximate ? digits * 0.01 : 0,
  );
  if (gap > allowed * (1 + 1e-6)) return false;
  return digits === 0 || sign === "either" || (sign === "minus") === reading < 0 || says("unsigned", sentence);
}

function isComparable(figure: Figure, reading: number): boolean {
  const ratio = Math.abs(reading) / figure.digits;
  return ratio < SAME_ORDER && ratio > 1 / SAME_ORDER;
}

function valuesIn(sheet: Sheet, area: Area): (CellAddress & { cell: Cell; value: number })[] {
  return [...cellsIn(sheet, area)].flatMap(({ row, column, cell }) =>
    typeof cell.value === "number" && !isDate(cell)
      ? [{ sheet: sheet.name, row, column, cell, value: cell.value }]
      : [],
  );
}

/** A small number could count anything, but "24 agents" counts what the line "Agents" does. */
function countsLine(snapshot: Snapshot, { figure, sentence }: Claim, cell: CellAddress): boolean {
  const noun = new RegExp(String.raw`\b${figure.digits} (\p{L}{3,}?)s?\b`, "u").exec(sentence)?.[1];
  return noun !== undefined && (outputLabel(snapshot, cell) ?? "").toLowerCase().includes(noun.toLowerCase());
}

/** What the cell shows if the claim is false. A claim that cannot be about the cell's value is let be. */
function contradiction(snapshot: Snapshot, claim: Claim, units: readonly number[]): string | undefined {
  const { area, figure, others, isTight, sentence } = claim;
  const sheet = findSheet(snapshot, area.sheet);
  const isCell = sizeOf(area) === 1;
  if (!sheet) return isTight ? "is on no sheet of this workbook" : undefined;
  const values = valuesIn(sheet, area);
  const [first] = values;
  if (!first) {
    const value = [...cellsIn(sheet, area)][0]?.cell.value ?? null;
    if (!isCell || !isTight || figure.digits === 0) return undefined;
    return value === null ? "is empty" : isError(value) ? `shows ${value.error}` : undefined;
  }
  const isCount =
    !isCell && figure.kind === "whole" && [heightOf(area), widthOf(area), sizeOf(area)].includes(figure.digits);
  if (isCount) return undefined;
  const sum = values.reduce((total, { value }) => total + value, 0);
  const candidates = isCell ? values : [...values, { ...first, value: sum }, { ...first, value: sum / values.length }];
  const readingsOf = (each: Figure) => candidates.flatMap(({ value, cell }) => readings(each, value, cell, units));
  const isRight = (each: Figure) => readingsOf(each).some((reading) => agrees(each, reading, sentence));
  if (isRight(figure) || ((!isTight || !isCell) && others.some(isRight))) return undefined;
  const isRatio = first.cell.style?.numberFormat?.includes("%") || Math.abs(first.value) < 1;
  const isOtherKind =
    figure.kind === "percent"
      ? !isRatio && Math.abs(first.value) > 100
      : isYear(figure) && Math.abs(first.value - figure.digits) > 500;
  const isDoubtful = !isTight || !isCell;
  const fitsKind =
    figure.kind === "percent"
      ? isRatio
      : figure.kind !== "whole" || figure.digits > 31 || countsLine(snapshot, claim, first);
  if (isOtherKind || (isDoubtful && !(fitsKind && readingsOf(figure).some((reading) => isComparable(figure, reading)))))
    return undefined;
  return isCell ? `shows ${shownAgainst(figure, snapshot, first, first.value)}` : "has no such figure";
}

/** As the cell shows it, unless that would not tell the reader how the figure is wrong. */
function shownAgainst(figure: Figure, snapshot: Snapshot, cell: CellAddress, value: number): string {
  const shown = shownIn(snapshot, cell, value);
  const looksRight =
    figuresIn(shown).some(({ digits }) => digits === figure.digits) && figure.sign === "plus" && value > 0;
  const asPercent = figure.kind === "percent" && Math.abs(value) < 10;
  if (asPercent && (looksRight || !shown.includes("%"))) return `${Number((value * 100).toPrecision(4))}%`;
  return looksRight ? String(Number(value.toPrecision(9))) : shown;
}

/**
 * Compares each figure that a text ties to a cell with that cell, allowing for rounding and units.
 * @param whatIfs results from the calculation copy, which a sentence about another case may cite a cell for
 */
export function mismatchesIn(
  snapshot: Snapshot,
  text: string,
  whatIfs = "",
): { compared: number; mismatches: Mismatch[] } {
  const tried = figuresIn(whatIfs).map(({ digits, scale, sign }) => digits * scale * (sign === "minus" ? -1 : 1));
  const isOtherCase = ({ figure, sentence }: Claim) =>
    says("hypothetical", sentence) ||
    (says("whatIf", sentence) &&
      tried.some((value) => [value, value / figure.scale].some((reading) => agrees(figure, reading, sentence))));
  const holdsChange = ({ area }: Claim) => says("change", outputLabel(snapshot, cornerOf(area)) ?? "");
  const claims = claimsIn(
    text,
    snapshot.sheets.map(({ name }) => name),
  ).filter((claim) => !claim.isChange || holdsChange(claim));
  const units = claims.length > 0 ? unitsOf(snapshot.sheets) : [];
  const verdicts = claims
    .map((claim) => ({ claim, truth: contradiction(snapshot, claim, units) }))
    .filter(({ claim, truth }) => truth === undefined || !isOtherCase(claim));
  const mismatches = verdicts.flatMap(({ claim: { area, figure }, truth }) =>
    truth === undefined ? [] : [{ figure, cells: formatArea(area), truth: `${formatArea(area)} ${truth}` }],
  );
  return { compared: verdicts.length, mismatches };
}

/** The text with the truth after each false figure. */
export function withMarks(text: string, mismatches: readonly Mismatch[]): string {
  return mismatches
    .toSorted((a, b) => b.figure.end - a.figure.end)
    .reduce(
      (marked, { figure: { end }, truth }) =>
        `${marked.slice(0, end)} [Crossfoot: ${truth.replaceAll("|", "\\|")}]${marked.slice(end)}`,
      text,
    );
}
