import { rectAt } from "../../formula/rect.ts";
import { isError, type Value } from "../../workbook/snapshot.ts";
import {
  columnOf,
  errorIn,
  extentOf,
  type Frame,
  firstOf,
  type Implementation,
  matrixOf,
  type Operand,
  partOf,
  rowOf,
} from "../formulas/operand.ts";
import { NOT_AVAILABLE, REFERENCE_ERROR, toLogical, toText, VALUE_ERROR } from "../values/coercion.ts";
import { compare, type Plain } from "../values/comparison.ts";
import type { Matrix } from "../values/matrix.ts";
import { integersOf } from "./arguments.ts";
import { expressionOf } from "./overrides/regex.ts";
import { findEqual, findLike, findNearest, findSorted, scan } from "./search.ts";

// The library copies and compares the whole table for every lookup.

/** @param type as MATCH's third argument */
function find(line: Matrix, wanted: Plain, type: number): number {
  if (type !== 0) return findSorted(line, wanted ?? 0, Math.sign(type));
  return wanted === null ? -1 : findLike(line, wanted);
}

function isLine(operand: Operand): boolean {
  const { height, width } = extentOf(operand);
  return height === 1 || width === 1;
}

const cellIn = (operand: Operand, row: number, column: number, frame: Frame): Value =>
  firstOf(partOf(operand, rectAt({ row, column })), frame);

function tableLookup(vertical: boolean): Implementation {
  return ([given, table, index, sorted], frame) => {
    const wanted = firstOf(given, frame);
    const integers = integersOf([index], [0], frame);
    const isSorted = sorted === undefined || toLogical(firstOf(sorted, frame));
    if (isError(wanted) || errorIn(table)) return isError(wanted) ? wanted : table;
    if ("error" in integers) return integers;
    if (isError(isSorted)) return isSorted;
    if (typeof table === "string") return VALUE_ERROR;
    const offset = integers[0] - 1;
    const position = find(matrixOf(vertical ? columnOf(table, 0) : rowOf(table, 0), frame), wanted, Number(isSorted));
    if (position < 0) return NOT_AVAILABLE;
    if (offset < 0) return VALUE_ERROR;
    if (offset >= extentOf(table)[vertical ? "width" : "height"]) return REFERENCE_ERROR;
    return vertical ? cellIn(table, position, offset, frame) : cellIn(table, offset, position, frame);
  };
}

const match: Implementation = ([given, line, type], frame) => {
  const wanted = firstOf(given, frame);
  const integers = integersOf([type], [type === undefined ? 1 : 0], frame);
  if (isError(wanted) || errorIn(line)) return isError(wanted) ? wanted : line;
  if ("error" in integers) return integers;
  const position = isLine(line) ? find(matrixOf(line, frame), wanted, integers[0]) : -1;
  return position < 0 ? NOT_AVAILABLE : position + 1;
};

const lookup: Implementation = ([given, table, results], frame) => {
  const wanted = firstOf(given, frame);
  if (isError(wanted) || errorIn(table)) return isError(wanted) ? wanted : table;
  const { height, width } = extentOf(table);
  const across = width > height;
  const position = find(matrixOf(across ? rowOf(table, 0) : columnOf(table, 0), frame), wanted, 1);
  if (position < 0) return NOT_AVAILABLE;
  if (results === undefined)
    return across ? cellIn(table, height - 1, position, frame) : cellIn(table, position, width - 1, frame);
  // A result range that is too short is extended.
  const size = extentOf(results);
  const resultsAcross = size.width === size.height ? across : size.width > size.height;
  return resultsAcross ? cellIn(results, 0, position, frame) : cellIn(results, position, 0, frame);
};

/** The position that XMATCH and XLOOKUP find, -1, or an error. */
function findByModes(given: Operand, searched: Operand, modes: readonly Operand[], frame: Frame): Value {
  const wanted = firstOf(given, frame);
  const integers = integersOf(modes, [0, 1], frame);
  if (isError(wanted) || errorIn(searched)) return errorIn(searched) ?? wanted;
  if ("error" in integers) return integers;
  const [matching, searching] = integers;
  if (!isLine(searched) || matching < -1 || matching > 3 || searching === 0 || Math.abs(searching) > 2)
    return VALUE_ERROR;
  const line = matrixOf(searched, frame);
  if (Math.abs(searching) === 2)
    return matching >= 2 ? VALUE_ERROR : findByHalving(line, wanted, matching, searching / 2);
  if (matching === 3) {
    const expression = expressionOf(toText(wanted), 0, frame);
    if ("error" in expression) return expression;
    return scan(line, (value) => typeof value === "string" && value.search(expression) >= 0, searching < 0);
  }
  if (matching === 0) return findEqual(line, wanted, searching < 0);
  return matching === 2 ? findLike(line, wanted, searching < 0) : findNearest(line, wanted, matching, searching < 0);
}

/** Numbers come before text, then logicals, errors and blanks. Of equal values, it finds the first in ascending order. */
function findByHalving({ values, count }: Matrix, wanted: Plain, matching: number, direction: number): number {
  const positionOf = (rank: number) => (direction > 0 ? rank : count - 1 - rank);
  const orderAt = (rank: number) => {
    const value = values[positionOf(rank)] ?? null;
    if (value === null || wanted === null) return Number(value === null) - Number(wanted === null);
    return isError(value) ? 1 : compare(value, wanted);
  };
  // The unused end of a whole column is no part of a descending line.
  let [low, high] = [
    direction > 0 ? 0 : count - 1 - values.findLastIndex((value, at) => at < count && value !== null),
    count,
  ];
  const first = low;
  while (low < high) {
    const middle = (low + high - 1) >>> 1;
    if (orderAt(middle) >= 0) high = middle;
    else low = middle + 1;
  }
  if (low < count && orderAt(low) === 0) return positionOf(low);
  const nearest = matching > 0 ? low : low - 1;
  return matching !== 0 && nearest >= first && nearest < count ? positionOf(nearest) : -1;
}

const xmatch: Implementation = ([given, line, ...modes], frame) => {
  const position = findByModes(given, line, modes, frame);
  return typeof position !== "number" ? position : position < 0 ? NOT_AVAILABLE : position + 1;
};

const xlookup: Implementation = ([given, line, results, otherwise, ...modes], frame) => {
  const position = findByModes(given, line, modes, frame);
  if (typeof position !== "number" || errorIn(results)) return errorIn(results) ?? position;
  const [searched, returned] = [extentOf(line), extentOf(results)];
  const down = searched.width === 1 && searched.height === returned.height;
  if (!down && (searched.height > 1 || searched.width !== returned.width)) return VALUE_ERROR;
  if (position < 0) return otherwise ?? NOT_AVAILABLE;
  return down ? rowOf(results, position) : columnOf(results, position);
};

export const LOOKUPS: Readonly<Record<string, Implementation>> = {
  VLOOKUP: tableLookup(true),
  HLOOKUP: tableLookup(false),
  MATCH: match,
  LOOKUP: lookup,
  XMATCH: xmatch,
  XLOOKUP: xlookup,
};
