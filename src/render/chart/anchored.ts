import type { Rect } from "../../formula/rect.ts";
import type { Chart } from "../../workbook/objects.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

export type AnchoredChart = Chart & { readonly rect: Rect };

/** The sheet's charts whose place is known. */
export function chartsOn(sheet: Sheet): AnchoredChart[] {
  return sheet.objects.filter(
    (object): object is AnchoredChart => object.kind === "chart" && object.rect !== undefined,
  );
}
