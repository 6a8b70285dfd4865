import { mean, sum, sumBy } from "es-toolkit";
import { type Area, type CellAddress, cornerOf } from "../../formula/address.ts";
import { contains, sizeOf } from "../../formula/rect.ts";
import { type Cell, isError } from "../../workbook/snapshot.ts";
import type { Scan } from "./scan.ts";
import { areaAt, type Call, type Reference, type Term } from "./term.ts";

const LARGEST_RANGE = 5000;

const OPERATIONS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  "=": (a, b) => a === b,
  "<>": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  ABS: (a) => Math.abs(a),
  NOT: (a) => a === 0,
  ROUND: (a, b) => (Math.sign(a) * Math.round(Math.abs(a) * 10 ** b)) / 10 ** b,
};

const AGGREGATES: Readonly<Record<string, (numbers: number[]) => number | boolean>> = {
  AVERAGE: mean,
  MIN: (numbers) => Math.min(...numbers),
  MAX: (numbers) => Math.max(...numbers),
  PRODUCT: (numbers) => numbers.reduce((product, number) => product * number, 1),
  AND: (numbers) => numbers.every(Boolean),
  OR: (numbers) => numbers.some(Boolean),
};

/**
 * What a formula would give in a cell, from the saved values around it, with TRUE as 1. This is evidence for the rules
 * and no calculator: beyond arithmetic and a few common functions the answer is NaN.
 */
export function evaluate(scan: Scan, term: Term | undefined, cell: CellAddress): number {
  switch (term?.kind) {
    case "literal":
      return typeof term.value === "string" ? Number.NaN : Number(term.value);
    case "reference": {
      const value = scalarOf(scan, term, cell);
      return typeof value === "string" ? Number.NaN : Number(value);
    }
    case "sum":
      return sumBy(
        term.addends,
        ({ sign, term: part, summed }) =>
          sign * (summed ? sum(numbersOf(scan, part, cell)) : evaluate(scan, part, cell)),
      );
    case "call":
      return Number(evaluateCall(scan, term, cell));
    default:
      return Number.NaN;
  }
}

/** The value of a literal, or of the one cell that a reference names. */
export function scalarOf(scan: Scan, term: Term | undefined, cell: CellAddress): number | string | boolean | undefined {
  if (term?.kind !== "reference") return term?.kind === "literal" ? term.value : undefined;
  const area = areaAt(term, cell);
  if (sizeOf(area) > 1 || area.top < 0 || area.left < 0) return undefined;
  const value = scan.cell(cornerOf(area))?.value ?? 0;
  return isError(value) ? undefined : value;
}

function evaluateCall(scan: Scan, { name, operands }: Call, cell: CellAddress): number | boolean {
  const operand = (index: number) => evaluate(scan, operands[index], cell);
  if (name === "IFERROR") return operand(0);
  if (name === "SUBTOTAL") return operand(0) % 100 === 9 ? sum(numbersOf(scan, operands[1], cell)) : Number.NaN;
  if (name === "IF") return Number.isNaN(operand(0)) ? Number.NaN : operand(operand(0) === 0 ? 2 : 1);
  if (name === "=" || name === "<>") {
    const texts = operands.map((part) => scalarOf(scan, part, cell));
    if (texts.some((text) => typeof text === "string") && !texts.includes(undefined)) {
      return (String(texts[0]).toLowerCase() === String(texts[1]).toLowerCase()) === (name === "=");
    }
  }
  const [operation, aggregate] = [OPERATIONS[name], AGGREGATES[name]];
  if (!operation && !aggregate) return Number.NaN;
  const numbers = operands.flatMap((part, index) => (aggregate ? numbersOf(scan, part, cell) : operand(index)));
  if (numbers.some(Number.isNaN)) return Number.NaN;
  return aggregate?.(numbers) ?? operation?.(numbers[0] ?? 0, numbers[1] ?? 0) ?? Number.NaN;
}

function numbersOf(scan: Scan, term: Term | undefined, cell: CellAddress): number[] {
  return term?.kind === "reference" ? numbersIn(scan, areaAt(term, cell)) : [evaluate(scan, term, cell)];
}

export function numbersIn(scan: Scan, area: Area): number[] {
  if (sizeOf(area) > LARGEST_RANGE || area.top < 0 || area.left < 0) return [Number.NaN];
  const numbers: number[] = [];
  for (const { cell } of scan.cellsIn(area)) if (typeof cell.value === "number") numbers.push(cell.value);
  return numbers;
}

/** Whether the areas lead back to the cell within `reach` cells. If they do, a formula there would be circular. */
export function feedsBack(scan: Scan, areas: readonly Area[], cell: CellAddress, reach = 200): boolean {
  const pending = [...areas];
  const seen = new Set<Cell>();
  let budget = reach;
  for (const area of pending) {
    if (area.sheet === cell.sheet && contains(area, cell.row, cell.column)) return true;
    for (const { row, column, cell: read } of scan.cellsIn(area)) {
      if (budget-- <= 0) return false;
      if (seen.has(read)) continue;
      seen.add(read);
      for (const precedent of scan.areasReadBy({ sheet: area.sheet, row, column })) pending.push(precedent);
    }
  }
  return false;
}

export const areasAt = (references: readonly Reference[], cell: CellAddress): Area[] =>
  references.map((reference) => areaAt(reference, cell));

/** What its last digit is worth: 0.01 for 7.25. */
export function lastPlaceOf(typed: number): number {
  const [, decimals = ""] = String(Number(typed.toPrecision(12))).split(".");
  return 10 ** -decimals.length;
}

/** Whether a typed number is the result, to as many decimals as it was typed with. */
export function isRoundingOf(typed: number, result: number): boolean {
  const gap = Math.abs(typed - result);
  return gap <= 1e-9 * Math.abs(typed) || (gap <= 0.05 * Math.abs(typed) && gap <= 0.5001 * lastPlaceOf(typed));
}

/** The more digits two numbers share, the less likely it is chance. */
export const digitsOf = (number: number): number =>
  Math.abs(number)
    .toExponential(11)
    .replace(/0*e.*|\./g, "").length;
