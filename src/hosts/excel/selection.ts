import { type Area, formatArea, parseArea } from "../../formula/address.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Link, Queue } from "./link.ts";
import { rangeOn } from "./ranges.ts";

/** Excel refuses when it has no cells to name: a chart is selected, or another workbook has the focus. */
export const queueSelection: Queue<Area[]> = ({ workbook }) => {
  const areas = workbook.getSelectedRanges().areas.load("items/address");
  return () => areas.items.flatMap(({ address }) => parseArea(address) ?? []);
};

export async function select(link: Link, area: Area): Promise<void> {
  const visibility = await link.batch((context) => {
    context.trace(`find ${formatArea(area)}`);
    const sheet = context.workbook.worksheets.getItem(area.sheet).load("visibility");
    return () => sheet.visibility;
  });
  if (visibility !== "Visible") refuse(`${formatArea(area)} is on a hidden sheet. Unhide the sheet to go there.`);
  await link.write(`select ${formatArea(area)}`, ({ worksheets }) => {
    worksheets.getItem(area.sheet).activate();
    rangeOn(worksheets.getItem(area.sheet), area).select();
  });
}
