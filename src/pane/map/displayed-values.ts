import type { Area } from "../../formula/address.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";

const MOST_VALUES = 3;

/** The first values in the areas as their cells show them, with an ellipsis where there are more. */
export function displayedValues(snapshot: Snapshot, areas: readonly Area[]): string {
  const texts: string[] = [];
  for (const area of areas) {
    const sheet = findSheet(snapshot, area.sheet);
    for (const { cell } of sheet ? cellsIn(sheet, area) : []) {
      if (!isFilled(cell)) continue;
      if (texts.length === MOST_VALUES) return `${texts.join(" · ")} …`;
      texts.push(displayText(cell.value, cell.style?.numberFormat, snapshot.date1904).trim());
    }
  }
  return texts.join(" · ") || "blank";
}
