const MILLISECONDS_PER_DAY = 86_400_000;
const SERIAL_OF_1970 = 25_569;
const SERIAL_OF_1904 = 1462;
const SERIAL_OF_MARCH_1900 = 61;

/** The serial number of an ISO 8601 date, time or both, taken as written whatever its zone. NaN for other text. */
export function isoSerial(text: string, date1904: boolean): number {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)?T?(\d\d:[\d:.]+)?/.exec(text) ?? [];
  const fraction = time ? Date.parse(`1970-01-01T${time}Z`) / MILLISECONDS_PER_DAY : 0;
  if (!day) return time ? fraction : Number.NaN;
  const serial = Date.parse(day) / MILLISECONDS_PER_DAY + SERIAL_OF_1970;
  if (date1904) return serial - SERIAL_OF_1904 + fraction;
  // Excel counts a 29 February 1900.
  return (serial > 0 && serial < SERIAL_OF_MARCH_1900 ? serial - 1 : serial) + fraction;
}
