import { groupBy } from "../base/lists.ts";
import { type Area, formatArea, formatPosition } from "../formula/address.ts";
import { cellsIn } from "../workbook/cells.ts";
import { displayText } from "../workbook/display.ts";
import { requireSheet } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { headingsAbove, labelBeside } from "./reading/area.ts";
import { quote } from "./reading/notation.ts";
import { isTooWide } from "./text-width.ts";

/** What a screenshot would show, as text, for a model that cannot see. */
export function displayedText(snapshot: Snapshot, area: Area): string {
  const sheet = requireSheet(snapshot, area.sheet);
  const filled = [...cellsIn(sheet, area)].filter(({ cell }) => cell.value !== null);
  const rows = [...groupBy(filled, ({ row }) => row)].map(([row, cells]) => {
    const texts = cells.map(({ column, cell }) => {
      const shown = displayText(cell.value, cell.style?.numberFormat, snapshot.date1904).trim();
      const hashed = typeof cell.value === "number" && isTooWide(snapshot, sheet, row, column);
      return `${formatPosition({ row, column })} ${hashed ? "####" : quote(shown)}`;
    });
    return [...labelBeside(sheet, area, row, snapshot.date1904), ...texts].join(" ");
  });
  return [`${formatArea(area)} as displayed:`, ...headingsAbove(sheet, area, snapshot.date1904), ...rows].join("\n");
}
