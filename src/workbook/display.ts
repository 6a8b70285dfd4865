import { format } from "numfmt";
import { isError, type Value } from "./value.ts";

export const DAYS_FROM_1900_TO_1904 = 1462;
const SERIAL_OF_1970 = 25_569;
const MILLISECONDS_PER_DAY = 86_400_000;

/** The serial number of a JavaScript time, read as UTC. */
export const dateSerial = (milliseconds: number, date1904: boolean): number =>
  milliseconds / MILLISECONDS_PER_DAY + SERIAL_OF_1970 - (date1904 ? DAYS_FROM_1900_TO_1904 : 0);

/** The text that Excel shows for a value, given a wide enough column. */
export function displayText(value: Value, numberFormat = "General", date1904 = false): string {
  if (value === null) return "";
  if (isError(value)) return value.error;
  const shifted = date1904 && typeof value === "number" && showsCalendarDate(numberFormat);
  const shown = shifted ? value + DAYS_FROM_1900_TO_1904 : value;
  try {
    return format(numberFormat, shown, { nbsp: false });
  } catch {
    // Files hold format codes that the library rejects, and the value still has to be seen.
    return format("General", value);
  }
}

function showsCalendarDate(numberFormat: string): boolean {
  return /[dy]|mmm/i.test(numberFormat.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
}
