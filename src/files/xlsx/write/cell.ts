import { patternOf } from "../../../analysis/structure/patterns.ts";
import { cached } from "../../../analysis/structure/scan.ts";
import { needsArrayEvaluation } from "../../../formula/array-evaluation.ts";
import { contains, type Position } from "../../../formula/rect.ts";
import { cellAt, type PlacedCell, spanRect, styleAt } from "../../../workbook/cells.ts";
import { type Cell, isError, type Sheet, sameValue } from "../../../workbook/snapshot.ts";
import { sameStyle } from "../../../workbook/style.ts";
import { storedRange } from "../addresses.ts";
import { storedFormula } from "../formulas/stored.ts";
import { ORDER } from "../package/vocabulary.ts";
import { type Attributes, element, type XmlElement } from "../xml/element.ts";
import { encodeText } from "../xml/escape.ts";
import { parseSource, withoutPrefix } from "../xml/source.ts";
import { dynamicArrayMark } from "./metadata.ts";
import type { Saving, SheetChange } from "./saving.ts";

/** The newer errors, such as #SPILL!, need several parts of their own, which we do not write. */
const STORABLE_ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];
const LOOKS_LIKE_ENTRY = /^[=+@']|^-\S|^[\d\s.,/:%-]*\d[\s%]*$|^(true|false)$/i;

/** Such a formula is saved without a result, so that whoever opens the file calculates it. */
export const lacksStorableResult = ({ formula, value }: Cell): boolean =>
  formula !== undefined && (value === null || (isError(value) && !STORABLE_ERRORS.includes(value.error)));

export const cellOrBlank = (sheet: Sheet, row: number, column: number): Cell =>
  cellAt(sheet, row, column) ?? { value: null, style: styleAt(sheet, row, column) };

const isResult = (cell: Cell): boolean => cell.formula !== undefined || cell.spilled === true;

const sameFormula = (a: Cell, b: Cell): boolean =>
  a.formula === b.formula && a.mode === b.mode && a.span?.rows === b.span?.rows && a.span?.columns === b.span?.columns;

const sameStoredValue = (a: Cell, b: Cell): boolean =>
  sameValue(a.value, b.value) && a.rich === b.rich && isResult(a) === isResult(b);

export const sameInFile = (a: Cell, b: Cell): boolean =>
  a === b || (sameFormula(a, b) && sameStoredValue(a, b) && sameStyle(a.style, b.style));

function dataTableInputs(formula: string): Attributes {
  const [, row = "", column = ""] = /\(([^,]*),([^)]*)\)/.exec(formula.replace(/[$\s]/g, "")) ?? [];
  const input = (number: number, address: string) =>
    address === "#REF!" ? { [`r${number}`]: "A1", [`del${number}`]: true } : { [`r${number}`]: address };
  if (row && column) return { dt2D: true, dtr: true, ...input(1, row), ...input(2, column) };
  return { dt2D: false, dtr: row !== "", ...input(1, row || column) };
}

const arrayPatterns = cached((_: Saving) => new Map<string, boolean>());

/** A filled formula is parsed once. */
function needsArray({ row, column }: Position, formula: string, saving: Saving): boolean {
  const [known, pattern] = [arrayPatterns(saving), patternOf(formula, row, column)];
  const needs = known.get(pattern) ?? needsArrayEvaluation(formula, saving.now.names);
  known.set(pattern, needs);
  return needs;
}

/** Gives the cell's element the formula that the cell has, or none. */
export function writeFormula(target: XmlElement, placed: PlacedCell, { sheet, saving }: SheetChange): void {
  const { formula, mode, span } = placed.cell;
  target.set({ cm: undefined }).remove(target.child("f"));
  if (formula === undefined) return;
  const written = target.add(element("f"), ORDER.cell);
  if (mode === "data-table") {
    written.set({ t: "dataTable", ref: storedRange(spanRect(placed)), ...dataTableInputs(formula) });
    return;
  }
  const table = sheet.tables.find(({ rect }) => contains(rect, placed.row, placed.column))?.name;
  written.setContent(encodeText(storedFormula(formula, { snapshot: saving.now, table })));
  const isDynamic = !mode && (span !== undefined || needsArray(placed, formula, saving));
  if (isDynamic || mode === "array") written.set({ t: "array", ref: storedRange(spanRect(placed)) });
  if (!isDynamic) return;
  saving.dynamicArrayMark ??= dynamicArrayMark(saving.book);
  target.set({ cm: saving.dynamicArrayMark });
}

function storedValue({ value }: Cell): [type: string | undefined, text: string] {
  if (isError(value)) return ["e", STORABLE_ERRORS.includes(value.error) ? value.error : "#VALUE!"];
  if (typeof value === "string") return ["str", encodeText(value)];
  if (typeof value === "boolean") return ["b", value ? "1" : "0"];
  return Number.isFinite(value) ? [undefined, String(value)] : ["e", "#NUM!"];
}

/** Text goes in the cell itself, so the shared strings stay as they are. */
function writeValue(target: XmlElement, cell: Cell, { book }: Saving): void {
  target.set({ t: undefined, vm: undefined }).remove(target.child("v"), target.child("is"));
  if (cell.value === null || lacksStorableResult(cell)) return;
  const [type, text] = storedValue(cell);
  const spacing = /^\s|\s$|\n/.test(text) ? { "xml:space": "preserve" } : {};
  const isInline = type === "str" && !isResult(cell);
  const runs = cell.rich === undefined ? [] : parseSource(cell.rich).children().map(withoutPrefix);
  const written = isInline
    ? element("is", {}, runs.length > 0 ? runs : [element("t", spacing, text)])
    : element("v", spacing, text);
  target.set({ t: isInline ? "inlineStr" : type }).add(written, ORDER.cell);
  // A picture or a linked data type, by its number in this file.
  const vm = runs.find(({ name }) => name === "value")?.number("vm");
  if (vm && book.parts.relatedXml(book.path, "sheetMetadata")?.child("valueMetadata")?.children()[vm - 1])
    target.set({ vm });
}

/** Changes as little of the cell's element as will take it from what it was to what it is. */
export function writeCell(target: XmlElement, { row, column }: Position, change: SheetChange): void {
  const { saving } = change;
  const [before, cell] = [cellOrBlank(change.before, row, column), cellOrBlank(change.sheet, row, column)];
  const [formulaChanged, valueChanged] = [!sameFormula(before, cell), !sameStoredValue(before, cell)];
  const quoted = valueChanged && !isResult(cell) && typeof cell.value === "string" && LOOKS_LIKE_ENTRY.test(cell.value);
  const base = target.number("s") ?? 0;
  const style = saving.styles.derive(base, cell.style, quoted);
  if (style !== base) target.set({ s: style });
  if (formulaChanged) writeFormula(target, { row, column, cell }, change);
  if (valueChanged) writeValue(target, cell, saving);
  saving.contentsChanged ||= formulaChanged || valueChanged;
  saving.formulasRemoved ||= formulaChanged && before.formula !== undefined;
}
