import { z } from "zod";
import { readTool, type ToolContext, type ToolResult } from "../agent/tool.ts";
import { formatArea, quoteSheet } from "../formula/address.ts";
import { covers, intersection, rectAt } from "../formula/rect.ts";
import { usedRect } from "../workbook/cells.ts";
import { findChart } from "../workbook/edits/objects.ts";
import { refuse } from "../workbook/errors.ts";
import { areaOrSheet, requireSheet } from "../workbook/resolve.ts";
import { findSheet, type Sheet, type Snapshot } from "../workbook/snapshot.ts";
import { objectNamed } from "./arguments.ts";

async function ofChart({ workbook, signal }: ToolContext, sheet: Sheet, name: string): Promise<ToolResult> {
  if (!workbook.drawChart) refuse(`The chart "${name}" cannot be drawn here. inspect_workbook tells what it shows.`);
  const png = await workbook.drawChart(sheet.name, name, signal);
  const area = { sheet: sheet.name, ...(findChart(sheet, name)?.rect ?? rectAt({ row: 0, column: 0 })) };
  const drawnBy = workbook.host === "excel" ? "excel" : "crossfoot";
  const likeness = drawnBy === "excel" ? "" : " It is drawn from its data, without Excel's styling.";
  return {
    text: `Screenshot of the chart "${name}" on ${quoteSheet(sheet.name)}.${likeness}`,
    pictures: [{ png, area, drawnBy }],
  };
}

async function ofRange({ workbook, signal }: ToolContext, snapshot: Snapshot, range: string): Promise<ToolResult> {
  const area = areaOrSheet(snapshot, range);
  const picture = await workbook.screenshot(area, signal);
  const used = usedRect(requireSheet(snapshot, area.sheet));
  const wanted = used && intersection(used, area);
  const cut =
    wanted && !covers(picture.area, wanted) ? ["The rest would not be legible: ask for it in another call."] : [];
  return {
    text: [`Screenshot of ${formatArea(picture.area)}.`, ...cut, ...(picture.omitted ?? [])].join(" "),
    pictures: [picture],
  };
}

export const screenshot = readTool({
  name: "screenshot",
  description: "A picture of a range as the user sees it, for judging layout and formatting.",
  input: z.object({ range: z.string().describe("As in Model!A1:H30, or a sheet's or chart's name") }),
  label: ({ range }) => `Screenshot ${range}`,
  async read({ range }, context) {
    const snapshot = await context.workbook.read({ signal: context.signal });
    const { home, name } = objectNamed(snapshot, range, findChart);
    const isChart = home && findChart(home, name) && !findSheet(snapshot, range);
    return isChart ? ofChart(context, home, name) : ofRange(context, snapshot, range);
  },
});
