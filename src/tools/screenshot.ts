import { z } from "zod";
import { readTool } from "../agent/tool.ts";
import { type Area, formatArea } from "../formula/address.ts";
import { covers, intersection, WHOLE_SHEET } from "../formula/rect.ts";
import { usedRect } from "../workbook/cells.ts";
import { requireSheet, resolveArea } from "../workbook/resolve.ts";
import { findSheet, type Snapshot } from "../workbook/snapshot.ts";

function areaOrSheet(snapshot: Snapshot, range: string): Area {
  const sheet = findSheet(snapshot, range.replace(/^'(.*)'$/, "$1"));
  return sheet ? { sheet: sheet.name, ...WHOLE_SHEET } : resolveArea(snapshot, range);
}

export const screenshot = readTool({
  name: "screenshot",
  description: "A picture of a range as the user sees it, for judging layout and formatting.",
  input: z.object({ range: z.string().describe("As in Model!A1:H30, or a sheet's name") }),
  label: ({ range }) => `Screenshot ${range}`,
  async read({ range }, { workbook, signal }) {
    const snapshot = await workbook.read({ signal });
    const area = areaOrSheet(snapshot, range);
    const picture = await workbook.screenshot(area, signal);
    const used = usedRect(requireSheet(snapshot, area.sheet));
    const wanted = used && intersection(used, area);
    const cut =
      wanted && !covers(picture.area, wanted) ? " The rest would not be legible: ask for it in another call." : "";
    const drawing = picture.drawnBy === "crossfoot" ? " Charts and conditional formats are not drawn." : "";
    return { text: `Screenshot of ${formatArea(picture.area)}.${cut}${drawing}`, pictures: [picture] };
  },
});
