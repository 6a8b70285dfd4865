import { chunk } from "es-toolkit";
import { evaluate } from "../../../analysis/structure/evaluate.ts";
import { cellsOf, type Fill, type Scan } from "../../../analysis/structure/scan.ts";
import {
  areaAt,
  type Call,
  isCall,
  isOneCell,
  numberIn,
  type Reference,
  type Term,
} from "../../../analysis/structure/term.ts";
import { type Area, type CellAddress, cornerOf } from "../../../formula/address.ts";
import { widthOf } from "../../../formula/rect.ts";
import { isError } from "../../../workbook/snapshot.ts";

export type Key = string | number | boolean;

/** How many cells of a fill are compared. */
export const MOST_FORMULAS = 500;

/** As Excel compares keys. */
export const folded = (key: Key): Key => (typeof key === "string" ? key.toLowerCase() : key);

/** As a person compares them: without spaces, marks, leading zeros, or a difference between 12 and "12". */
export const loosened = (key: Key): string =>
  String(key)
    .toLowerCase()
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/^0+/, "");

export function keyAt(scan: Scan, cell: CellAddress): Key | undefined {
  const value = scan.cell(cell)?.value;
  return value === null || value === "" || isError(value) ? undefined : value;
}

/** What a term comes to in a cell, if it is a cell, a literal, arithmetic or a joining of those. */
export function keyIn(scan: Scan, term: Term | undefined, cell: CellAddress): Key | undefined {
  if (term?.kind === "literal") return term.value;
  if (term?.kind === "reference") return isOneCell(term) ? keyAt(scan, cornerOf(areaAt(term, cell))) : undefined;
  if (isCall(term, "&")) {
    const parts = term.operands.map((operand) => keyIn(scan, operand, cell));
    return parts.includes(undefined) ? undefined : parts.join("");
  }
  const number = evaluate(scan, term, cell);
  return Number.isNaN(number) ? undefined : number;
}

export const sampleOf = ({ block }: Fill): CellAddress[] =>
  cellsOf([{ ...block, bottom: Math.min(block.bottom, block.top + Math.floor(MOST_FORMULAS / widthOf(block))) }]);

/** A call that adds up or counts the rows which meet its criteria. */
export interface Selection {
  readonly amounts: Term | undefined;
  readonly criteria: readonly (readonly [range: Term | undefined, criterion: Term | undefined])[];
}

export function selectionOf({ name, operands }: Call): Selection | undefined {
  const pairs = (terms: readonly Term[]) => chunk(terms, 2).map(([range, criterion]) => [range, criterion] as const);
  if (/^(?:SUM|AVERAGE)IF$/.test(name)) return { amounts: operands[2], criteria: pairs(operands.slice(0, 2)) };
  if (/^COUNTIFS?$/.test(name)) return { amounts: undefined, criteria: pairs(operands) };
  const takesAmountsFirst = /^(?:SUM|AVERAGE|MAX|MIN)IFS$/.test(name);
  return takesAmountsFirst ? { amounts: operands[0], criteria: pairs(operands.slice(1)) } : undefined;
}

export interface Lookup {
  readonly sought: Term | undefined;
  /** As written, with the results if they are one table. */
  readonly table: Reference;
  readonly keys: Area;
  readonly results: Area | undefined;
  readonly isExact: boolean;
}

/** A VLOOKUP, an XLOOKUP, or a MATCH with the INDEX that it is in. */
export function lookupsIn(scan: Scan, { first, formula }: Fill): Lookup[] {
  const rangeOf = (term: Term | undefined) => (term?.kind === "reference" ? areaAt(term, first) : undefined);
  return formula.calls.flatMap((call): Lookup[] => {
    const [sought, table, third, fourth, fifth] = call.operands;
    if (table?.kind !== "reference") return [];
    const keys = areaAt(table, first);
    const isZero = (term: Term | undefined) => term?.kind === "opaque" || evaluate(scan, term, first) === 0;
    if (call.name === "XLOOKUP")
      return [{ sought, table, keys, results: rangeOf(third), isExact: !fifth || isZero(fifth) }];
    if (call.name === "MATCH") {
      const index = formula.calls.find(({ name, operands }) => name === "INDEX" && operands[1] === call);
      return [{ sought, table, keys, results: rangeOf(index?.operands[0]), isExact: isZero(third) }];
    }
    if (call.name !== "VLOOKUP") return [];
    const column = keys.left + (numberIn(third) ?? Number.NaN) - 1;
    const results = column <= keys.right ? { ...keys, left: column, right: column } : undefined;
    return [{ sought, table, keys: { ...keys, right: keys.left }, results, isExact: isZero(fourth) }];
  });
}
