import { hasWildcards, wildcardTest } from "../../formula/wildcards.ts";
import { isError, type Value } from "../../workbook/snapshot.ts";
import { numberIn, significant } from "../values/coercion.ts";
import { compare, ORDERS } from "../values/comparison.ts";

export type Key = string | number | boolean;

/** A condition of SUMIFS and its kin, such as `">=100"` or `"North*"`. */
export interface Criterion {
  /** Equal for equal conditions. */
  readonly identity: Key;
  readonly test: (value: Value) => boolean;
  /** Set if it asks for values with this `keyOf`. */
  readonly key?: Key;
  /** Set if it asks for numbers on one side of a limit. */
  readonly bound?: "lower" | "upper";
}

const PLAIN_NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const ERROR_TEXT = /^#(N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/i;

/** Values that a criterion cannot tell apart have one key: case is ignored, and the text "1" equals the number. */
export function keyOf(value: Value): Key {
  if (typeof value === "string") return PLAIN_NUMBER.test(value) ? Number(value) : value.toLowerCase();
  if (typeof value === "number") return Number.isInteger(value) ? value : significant(value);
  return isError(value) ? `\0${value.error}` : (value ?? "");
}

function equalTo(wanted: Value): Criterion {
  const key = keyOf(wanted);
  return { identity: key, key, test: (value) => keyOf(value) === key };
}

export function criterionOf(given: Value, date1904: boolean): Criterion {
  if (typeof given !== "string") return equalTo(given ?? 0);
  const symbol = /^(<>|<=|>=|<|>|=)/.exec(given)?.[0] ?? "";
  const text = given.slice(symbol.length);
  const wanted =
    numberIn(text.trim(), date1904) ?? (/^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text);
  const identity = given;
  const holds = ORDERS[symbol];
  if (holds && symbol !== "=" && symbol !== "<>") {
    const test = (value: Value) =>
      text !== "" && !isError(value) && typeof value === typeof wanted && holds(compare(value, wanted));
    return { identity, test, ...(typeof wanted === "number" && { bound: symbol.startsWith(">") ? "lower" : "upper" }) };
  }
  const equal = equality(wanted, symbol);
  if (symbol !== "<>") return equal;
  // Unlike "=1", "<>1" tells the text "1" from the number.
  return { identity, test: (value) => !equal.test(value) || (typeof wanted === "number" && typeof value === "string") };
}

function equality(wanted: Key, symbol: string): Criterion {
  if (wanted === "" && symbol !== "") return { identity: "=", test: (value) => value === null };
  if (typeof wanted !== "string") return equalTo(wanted);
  if (ERROR_TEXT.test(wanted)) return equalTo({ error: wanted.toUpperCase() });
  return hasWildcards(wanted) ? { identity: wanted, test: wildcardTest(wanted) } : equalTo(wanted);
}
