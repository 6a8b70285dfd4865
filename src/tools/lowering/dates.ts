import { dateToSerial, isDateFormat } from "numfmt";
import { type Area, formatArea } from "../../formula/address.ts";
import { positionsIn, sizeOf, widthOf } from "../../formula/rect.ts";
import { styleAt } from "../../workbook/cells.ts";
import { DAYS_FROM_1900_TO_1904 } from "../../workbook/display.ts";
import { type Edit, setCellsOf } from "../../workbook/edit.ts";
import { formatEdits } from "../../workbook/edits/format.ts";
import { requireWritableSize } from "../../workbook/edits/limits.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

export const STEPS = ["day", "week", "month", "quarter", "year"] as const;
type DateUnit = (typeof STEPS)[number];

const DAYS: Partial<Record<DateUnit, number>> = { day: 1, week: 7 };
const MONTHS: Partial<Record<DateUnit, number>> = { month: 1, quarter: 3, year: 12 };

const daysIn = (year: number, month: number): number => new Date(Date.UTC(year, month, 0)).getUTCDate();

function partsOf(text: string): [year: number, month: number, day: number] {
  const [year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (year < 1900 || month < 1 || month > 12 || day < 1 || day > daysIn(year, month))
    refuse(`"${text}" is not a date. Write it as in 2027-03-31, from 1900 on.`);
  return [year, month, day];
}

/** The serial number of a date, some steps on. Stepping by months from the end of one keeps to the ends. */
function serialOf(text: string, step: DateUnit = "day", steps = 0): number {
  const [year, month, day] = partsOf(text);
  const later = month + (MONTHS[step] ?? 0) * steps;
  const kept = day === daysIn(year, month) ? daysIn(year, later) : Math.min(day, daysIn(year, later));
  return (dateToSerial([year, later, kept]) ?? 0) + (DAYS[step] ?? 0) * steps;
}

/** In reading order. A cell without a date format gets one. */
export function dateEdits(
  snapshot: Snapshot,
  area: Area,
  dates: readonly string[],
  step: DateUnit | undefined,
): Edit[] {
  requireWritableSize(sizeOf(area), formatArea(area));
  if (dates.length !== (step ? 1 : sizeOf(area)))
    refuse(`Give a date for each of the ${sizeOf(area)} cells of ${formatArea(area)}, or the first one and a step.`);
  const origin = snapshot.date1904 ? DAYS_FROM_1900_TO_1904 : 0;
  const write = setCellsOf(area, (row, column) => {
    const index = (row - area.top) * widthOf(area) + column - area.left;
    return { value: (step ? serialOf(dates[0] ?? "", step, index) : serialOf(dates[index] ?? "")) - origin };
  });
  const sheet = requireSheet(snapshot, area.sheet);
  const formats = formatEdits(area.sheet, positionsIn(area), ({ row, column }) =>
    isDateFormat(styleAt(sheet, row, column)?.numberFormat ?? "General") ? undefined : { numberFormat: "yyyy-mm-dd" },
  );
  return [write, ...formats];
}
