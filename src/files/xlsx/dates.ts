import { dateSerial, MILLISECONDS_PER_DAY } from "../../workbook/display.ts";

/** The serial number of an ISO 8601 date, time or both, taken as written whatever its zone. NaN for other text. */
export function isoSerial(text: string, date1904: boolean): number {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)?T?(\d\d:[\d:.]+)?/.exec(text) ?? [];
  const fraction = time ? Date.parse(`1970-01-01T${time}Z`) / MILLISECONDS_PER_DAY : 0;
  if (!day) return time ? fraction : Number.NaN;
  return dateSerial(Date.parse(day), date1904) + fraction;
}
