import { type CellError, isError, type Value } from "../../workbook/snapshot.ts";
import { significant } from "./coercion.ts";

export type Plain = Exclude<Value, CellError>;

const collator = new Intl.Collator("en", { sensitivity: "accent" });

/** Numbers come before text, and text before FALSE and TRUE. */
const rankOf = (value: Plain): number => (typeof value === "number" ? 0 : typeof value === "string" ? 1 : 2);

const blankLike = (other: Plain): Plain => (typeof other === "string" ? "" : typeof other === "boolean" ? false : 0);

/** Negative, zero or positive, as Excel orders two values. A blank is 0, "" or FALSE to suit the other side. */
export function compare(left: Plain, right: Plain): number {
  const a = left ?? blankLike(right);
  const b = right ?? blankLike(left);
  if (a === b) return 0;
  if (typeof a === "number" && typeof b === "number") {
    return Math.abs(a - b) > Math.abs(a) * 1e-14 ? a - b : significant(a) - significant(b);
  }
  if (typeof a === "string" && typeof b === "string") return compareText(a.toLowerCase(), b.toLowerCase());
  return rankOf(a) - rankOf(b) || Number(a) - Number(b);
}

/** As `compare(left, right) === 0`, without the cost of ordering two texts. */
export function isEqual(left: Plain, right: Plain): boolean {
  if (typeof left === "string") return typeof right === "string" ? sameText(left, right) : left === (right ?? "");
  return typeof right === "string" ? right === (left ?? "") : compare(left, right) === 0;
}

const ASCII = 128;
const LOWERCASE_BIT = 32;

/** Most texts differ in a plain letter or digit, which shows without making lowercase copies. */
function sameText(a: string, b: string): boolean {
  if (a === b) return true;
  for (let index = 0; index < a.length && index < b.length; index++) {
    const mine = a.charCodeAt(index);
    const theirs = b.charCodeAt(index);
    if (mine >= ASCII || theirs >= ASCII) break;
    if ((mine | LOWERCASE_BIT) !== (theirs | LOWERCASE_BIT)) return false;
  }
  return a.toLowerCase() === b.toLowerCase();
}

/** The collator overlooks some characters, which Excel does not when it tests for equality. */
const compareText = (a: string, b: string): number => (a === b ? 0 : collator.compare(a, b) || (a < b ? -1 : 1));

export const ORDERS: Readonly<Record<string, (order: number) => boolean>> = {
  "=": (order) => order === 0,
  "<>": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

export interface SortKey<Item> {
  readonly valueAt: (item: Item) => Value;
  /** 1 to ascend, -1 to descend. */
  readonly direction: number;
  /** The function SORT puts errors in order, where the command takes them for equal. */
  readonly ordersErrors?: true;
}

const ERRORS = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

const errorRank = (value: Value): number => (isError(value) ? ERRORS.indexOf(value.error) + 1 || ERRORS.length + 1 : 0);

/** Errors sort after all else, and blanks last in either direction. */
function sortOrder(a: Value, b: Value, direction: number, ordersErrors = false): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (isError(a) && isError(b) && !ordersErrors) return 0;
  return direction * (isError(a) || isError(b) ? errorRank(a) - errorRank(b) : compare(a, b));
}

/** As Excel sorts: by each key in turn, with ties left in their order. */
export function sortByKeys<Item>(items: readonly Item[], keys: readonly SortKey<Item>[]): Item[] {
  return items.toSorted((a, b) => {
    for (const { valueAt, direction, ordersErrors } of keys) {
      const order = sortOrder(valueAt(a), valueAt(b), direction, ordersErrors);
      if (order !== 0) return order;
    }
    return 0;
  });
}
