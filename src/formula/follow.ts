import { parseA1Range, stringifyA1Ref, type Token, tokenize, tokenTypes } from "@borgar/fx";
import { memoize } from "es-toolkit";
import { quoteSheet, sameName, splitSheet } from "./address.ts";
import { hidePaths } from "./paths.ts";
import { fromPattern, toPattern } from "./pattern.ts";
import type { Position } from "./rect.ts";
import { shapeOf, splitAddresses } from "./shape.ts";
import { type LineAxis, type Shift, shiftIndex, shiftStretch } from "./shift.ts";

export const BROKEN = "#REF!";

/** Whether a formula has lost a reference in becoming another. */
export const breaks = (before = "", after = "") => after.split(BROKEN).length > before.split(BROKEN).length;

type Range = NonNullable<ReturnType<typeof parseA1Range>>;

/** A reference to cells of this workbook. `sheet` is `First:Last` in a 3D one. */
export interface RangeReference {
  readonly sheet?: string;
  readonly range: Range;
  /** The address as it was written, without its sheet. */
  readonly text: string;
  /** Written with a colon, even if it is one cell. */
  readonly isSpan: boolean;
}

/** Each end of a range along an axis, and whether a `$` anchors it. */
export const ENDS = {
  rows: ["top", "bottom", "$top", "$bottom"],
  columns: ["left", "right", "$left", "$right"],
} as const;

const isRange = ({ type }: Token) => type === tokenTypes.REF_RANGE || type === tokenTypes.REF_BEAM;

/** Rewrites the references that `change` gives something for, and leaves every other character as it is. */
export function mapRanges(
  formula: string,
  change: (reference: RangeReference) => RangeReference | typeof BROKEN | undefined,
): string {
  let rewritten = "";
  let previous = "";
  const { text, restore } = hidePaths(formula);
  for (const token of tokenize(text)) {
    // What follows #REF! was on a sheet that has gone.
    rewritten += isRange(token) && previous !== BROKEN ? rewriteRange(token.value, change) : token.value;
    previous = token.value;
  }
  return restore(rewritten);
}

export function rangesIn(formula: string): RangeReference[] {
  const references: RangeReference[] = [];
  mapRanges(formula, (reference) => void references.push(reference));
  return references;
}

function rewriteRange(text: string, change: Parameters<typeof mapRanges>[1]): string {
  const { sheet, rest } = splitSheet(text);
  const range = parseA1Range(rest);
  const changed = range && change({ sheet, range, text: rest, isSpan: rest.includes(":") });
  if (!changed) return text;
  const prefix = text.slice(0, text.length - rest.length);
  if (changed === BROKEN) return prefix + BROKEN;
  const address = stringifyA1Ref({ range: changed.range });
  // A range of one cell stays a range, so that it can grow again.
  const spelled = changed.isSpan && !address.includes(":") ? `${address}:${address}` : address;
  if (changed.sheet === sheet) return prefix + spelled;
  return changed.sheet === undefined ? spelled : `${quoteSheet(changed.sheet)}!${spelled}`;
}

function shiftReference(reference: RangeReference, home: string | undefined, sheet: string, shift: Shift) {
  const [start, end, startAnchor, endAnchor] = ENDS[shift.axis];
  const { range } = reference;
  const [first, last] = [range[start], range[end] ?? range[start]];
  if (typeof first !== "number" || typeof last !== "number" || last < shift.at) return undefined;
  if (!sameName(reference.sheet ?? home ?? "", sheet)) return undefined;
  if (home === undefined && !(range[startAnchor] && range[endAnchor])) return undefined;
  const moved = shiftStretch([first, last], shift);
  if (!moved) return BROKEN;
  const stays = moved[0] === first && moved[1] === last;
  return stays ? undefined : { ...reference, range: { ...range, [start]: moved[0], [end]: moved[1] } };
}

const mayReach = (formula: string, home: string | undefined, sheet: string): boolean =>
  (home !== undefined && sameName(home, sheet)) || mayName(formula, sheet);

/**
 * The formula after lines are inserted or deleted on `sheet`. As in Excel, a 3D reference stays as it is.
 * @param home the sheet that the formula stands on. A name has none, and its relative references do not move.
 */
export function shiftFormula(formula: string, home: string | undefined, sheet: string, shift: Shift): string {
  if (!mayReach(formula, home, sheet)) return formula;
  return mapRanges(formula, (reference) => shiftReference(reference, home, sheet, shift));
}

/** `shiftFormula` for a whole workbook. It tokenises one formula of each shape. */
export function formulaShifter(sheet: string, shift: Shift): (formula: string, home?: string) => string {
  const shiftedRange = memoize((address: string) =>
    rewriteRange(address, (reference) => shiftReference(reference, sheet, sheet, shift)),
  );
  const shifted = (address: string) => {
    if (shift.axis === "columns" || address.includes(":")) return shiftedRange(address);
    const digits = address.search(/\d/);
    const row = shiftIndex(Number(address.slice(digits)) - 1, shift);
    return row === undefined ? BROKEN : address.slice(0, digits) + (row + 1);
  };
  /** Whether each address of a shape is on the sheet. null where the tokeniser finds other references than those. */
  const plans = new Map<string, boolean[] | null>();
  const planOf = (formula: string, parts: readonly string[], home: string) => {
    const found = rangesIn(formula);
    const agrees =
      found.length === parts.length >> 1 && found.every(({ text }, index) => text === parts[2 * index + 1]);
    return agrees ? found.map((one) => sameName(one.sheet ?? home, sheet)) : null;
  };
  return (formula, home) => {
    if (home === undefined || !mayReach(formula, home, sheet)) return shiftFormula(formula, home, sheet, shift);
    const parts = splitAddresses(formula);
    const key = `${home}\0${shapeOf(formula, parts)}`;
    let plan = plans.get(key);
    if (plan === undefined) {
      plan = planOf(formula, parts, home);
      plans.set(key, plan);
    }
    if (!plan) return shiftFormula(formula, home, sheet, shift);
    return parts.map((part, index) => (index % 2 === 1 && plan[index >> 1] ? shifted(part) : part)).join("");
  };
}

/** The lines that a formula refers to without a `$`. */
export function relativeLines(formula: string, axis: LineAxis): number[] {
  const [start, end, startAnchor, endAnchor] = ENDS[axis];
  return rangesIn(formula)
    .flatMap(({ range }) => [range[startAnchor] ? null : range[start], range[endAnchor] ? null : range[end]])
    .filter((line) => typeof line === "number");
}

/** The formula as it reads when copied from one cell to another. */
export function copyFormula(formula: string, from: Position, to: Position): string {
  return from.row === to.row && from.column === to.column ? formula : fromPattern(toPattern(formula, from), to);
}

/** A quick test that spares most formulas the tokeniser. */
export const mayName = (formula: string, sheet: string): boolean =>
  formula.includes("!") && formula.toLowerCase().includes(sheet.toLowerCase().replaceAll("'", "''"));

function spellSheets(sheets: readonly string[]): string {
  const joined = sheets.join(":");
  return sheets.every((sheet) => quoteSheet(sheet) === sheet) ? joined : `'${joined.replaceAll("'", "''")}'`;
}

/** Rewrites what stands before each `!` that names `sheet`. With no sheets left, the whole reference is #REF!. */
function mapPrefixes(formula: string, sheet: string, change: (sheets: string[]) => string[]): string {
  if (!mayName(formula, sheet)) return formula;
  const { text, restore } = hidePaths(formula);
  const tokens = tokenize(text);
  const texts = tokens.map(({ value }) => value);
  for (const [index, { type, value }] of tokens.entries()) {
    // The tokeniser keeps a prefix apart when an error or a function follows it.
    const isApart = tokens[index + 1]?.value === "!";
    if (type === tokenTypes.STRING || type === tokenTypes.ERROR) continue;
    const prefix = isApart ? `${value}!` : (/^(?:'(?:[^']|'')+'|[^'![]+)!/.exec(value)?.[0] ?? "");
    const sheets = splitSheet(prefix).sheet?.split(":") ?? [];
    if (!sheets.some((other) => sameName(other, sheet))) continue;
    const left = change(sheets);
    if (left.length > 0) texts[index] = spellSheets(left) + value.slice(prefix.length - 1);
    else if (isApart) texts.splice(index, 3, "", "", BROKEN);
    else texts[index] = BROKEN;
  }
  return restore(texts.join(""));
}

export function renameSheetIn(formula: string, sheet: string, name: string): string {
  return mapPrefixes(formula, sheet, (sheets) => sheets.map((other) => (sameName(other, sheet) ? name : other)));
}

/** @param order the names of the sheets before this one goes. A 3D reference that ends on it ends one sheet sooner. */
export function removeSheetIn(formula: string, sheet: string, order: readonly string[]): string {
  return mapPrefixes(formula, sheet, (sheets) => {
    const ends = sheets.map((end) => order.findIndex((name) => sameName(name, end)));
    const spanned = order.slice(Math.min(...ends), Math.max(...ends) + 1).filter((name) => !sameName(name, sheet));
    return spanned.filter((_, index) => index === 0 || index === spanned.length - 1);
  });
}
