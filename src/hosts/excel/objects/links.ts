import { formatArea } from "../../../formula/address.ts";
import { type Position, positionsIn, rectAt } from "../../../formula/rect.ts";
import type { SetLinks } from "../../../workbook/edits/cell-bound.ts";
import type { Link } from "../../../workbook/objects.ts";
import { rangeOn } from "../ranges.ts";
import type { Writer } from "../writer.ts";

/** Office.js gives a link a cell at a time. */
export function linksAt(position: Position, hyperlink: Excel.RangeHyperlink | undefined | null): Link[] {
  const { address, documentReference: location, screenTip: tip } = hyperlink ?? {};
  if (!address && !location) return [];
  return [{ rect: rectAt(position), ...(address && { address }), ...(location && { location }), ...(tip && { tip }) }];
}

/** Setting a link also sets the cell's text and makes it blue and underlined. The caller puts those back. */
export async function setLinks(writer: Writer, { area, links }: SetLinks): Promise<void> {
  await writer.step(`set the links of ${formatArea(area)}`, (sheet) => {
    rangeOn(sheet, area).clear("Hyperlinks");
    for (const { rect, address, location, tip } of links) {
      const hyperlink = {
        ...(address && { address }),
        ...(location && { documentReference: location }),
        ...(tip && { screenTip: tip }),
      };
      for (const at of positionsIn(rect)) rangeOn(sheet, rectAt(at)).hyperlink = hyperlink;
    }
  });
}
