import { format } from "numfmt";
import { isError, type Value } from "./snapshot.ts";

export const DAYS_FROM_1900_TO_1904 = 1462;
const SERIAL_OF_MARCH_1900 = 61;
const SERIAL_OF_1970 = 25_569;
export const MILLISECONDS_PER_DAY = 86_400_000;

/** The serial number of a JavaScript time, read as UTC. */
export function dateSerial(milliseconds: number, date1904: boolean): number {
  const serial = milliseconds / MILLISECONDS_PER_DAY + SERIAL_OF_1970;
  if (date1904) return serial - DAYS_FROM_1900_TO_1904;
  // Excel counts a 29 February 1900.
  return serial > 0 && serial < SERIAL_OF_MARCH_1900 ? serial - 1 : serial;
}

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

/** Unlike a time or a duration, which is the same number in both date systems. */
export function showsCalendarDate(numberFormat: string): boolean {
  return /[dy]|mmm/i.test(numberFormat.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
}
