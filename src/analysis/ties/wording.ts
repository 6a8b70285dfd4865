import { withAnd } from "../../base/wording.ts";
import { formatPosition } from "../../formula/address.ts";
import { oneLine, shortQuote } from "../reading/notation.ts";
import type { Origin, Place } from "./record.ts";

const LONGEST_LABEL = 70;
const EVERY_DIGIT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });

/** Never rounded, since the last digit may be the one that differs. */
export const exactly = (number: number): string => EVERY_DIGIT.format(number + 0);

export const labelText = (label: string): string => shortQuote(label, LONGEST_LABEL);

/** As in "page 60 of 10-K.pdf". */
export function describeOrigin({ file, page, sheet }: Pick<Origin, "file" | "page" | "sheet">): string {
  const part = page !== undefined ? `page ${page}` : sheet !== undefined && `the sheet ${labelText(sheet)}`;
  return part ? `${part} of ${oneLine(file)}` : oneLine(file);
}

export const describeFactor = (factor: number): string =>
  (Math.abs(factor) === 1 ? "" : `, times ${exactly(Math.abs(factor))}`) +
  (factor < 0 ? ", with its sign reversed" : "");

/** As in `32,765 for "Net sales" under "2018"`. */
export function describePlace({ value, line, heading, row, column }: Place): string {
  const words = [line && `for ${labelText(line)}`, heading && `under ${labelText(heading)}`].filter(Boolean);
  return `${exactly(value)} ${words.join(" ") || `in its cell ${formatPosition({ row, column })}`}`;
}

export const describePlaces = (places: readonly Place[]): string => withAnd(places.map(describePlace));
