import { getFormatInfo } from "numfmt";
import type { CellAddress } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { closeValue, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import { valueText } from "../reading/notation.ts";
import { shownIn } from "./key-outputs.ts";

/** Rounding changes a move by up to one step of the last digit, so the move must be several steps long. */
const FEWEST_STEPS = 4;
const MOST_ADDED = 4;
const FULL_DIGITS = 9;

/** Literal text and colours, which are passed over, or the digits of a section. */
const FORMAT_PARTS = /"[^"]*"|\[[^\]]*\]|[\\_*].|([#0?,]*[#0?])(\.[#0?]*)?/g;

/** The format with more decimals in each section, as Excel's Increase Decimal gives. */
const withDecimals = (format: string, added: number): string =>
  format.replace(FORMAT_PARTS, (part, whole?: string, decimals = ".") =>
    whole === undefined ? part : whole + decimals + "0".repeat(added),
  );

/** Two values of a cell in its own format, with the digits that it takes to read the move: 19.0% and 18.2%. */
export function shownMove(snapshot: Snapshot, address: CellAddress, from: Value, to: Value): [string, string] {
  const both = (show: (value: Value) => string): [string, string] => [show(from), show(to)];
  const plain = both((value) => shownIn(snapshot, address, value));
  if (typeof from !== "number" || typeof to !== "number" || closeValue(from, to)) return plain;
  const [cell, { date1904 }] = [findCell(snapshot, address), snapshot];
  const format = cell?.style?.numberFormat ?? "General";
  const { type, maxDecimals, scale } = getFormatInfo(format);
  if (["number", "grouped", "currency", "percent"].includes(type)) {
    const steps = Math.abs(to - from) * scale * 10 ** maxDecimals;
    const added = Math.ceil(Math.log10(FEWEST_STEPS / steps));
    // Whole numbers are shown exactly already.
    if (added <= 0 || [from, to].every((value) => Number.isInteger(value * scale))) return plain;
    if (added <= MOST_ADDED) return both((value) => displayText(value, withDecimals(format, added)).trim());
  }
  if (plain[0] !== plain[1]) return plain;
  return both((value) => valueText({ ...cell, value }, { digits: FULL_DIGITS, date1904 }));
}
