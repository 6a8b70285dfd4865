import { upperFirst } from "es-toolkit";
import { z } from "zod";
import { type Proposal, proposeTool, type ToolContext } from "../agent/tool.ts";
import { type Area, cornerOf, formatArea } from "../formula/address.ts";
import { covers, heightOf, LAST_COLUMN, LAST_ROW, sizeOf, widthOf } from "../formula/rect.ts";
import { refuse } from "../workbook/errors.ts";
import { areaOrSheet, filledArea, requireSheet } from "../workbook/resolve.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { bodyOf } from "../workbook/tables.ts";
import { needed } from "./arguments.ts";
import { destinationOf, proposeClear, proposeCopy } from "./lowering/copy.ts";
import { dateEdits, STEPS } from "./lowering/dates.ts";
import { filterEdits, unfilterEdits } from "./lowering/filter.ts";
import { moveEdits } from "./lowering/move.ts";
import { proposeSort } from "./lowering/sort.ts";
import { readFully } from "./read-fully.ts";
import { followCopy, followMove, forgetCleared } from "./ties/superseding.ts";

const input = z.object({
  action: z.enum(["copy", "move", "clear", "dates", "sort", "filter", "unfilter", "comment"]),
  range: z.string().describe("For sort and filter, with its header row"),
  to: z.string().optional().describe("Top-left cell, or a larger range to fill"),
  part: z.enum(["all", "formulas", "values", "formats"]).optional().describe("Default: copy all, clear values"),
  by: z.array(z.string()).optional().describe('Columns, as in "C desc"'),
  values: z
    .array(z.string())
    .optional()
    .describe('Dates as 2027-03-31; values to keep, or ">100"; a comment, or none to delete'),
  step: z.enum(STEPS).optional().describe("Between dates"),
  header: z.boolean().optional().describe("false: sort the first row too"),
});
type Input = z.infer<typeof input>;

/** Whole rows or columns stand for as many as the source has in use. */
function targetOf(snapshot: Snapshot, from: Area, to: string): Area {
  const area = areaOrSheet(snapshot, to, from.sheet);
  const bottom = heightOf(area) > LAST_ROW ? area.top : area.bottom;
  return destinationOf(from, { ...area, bottom, right: widthOf(area) > LAST_COLUMN ? area.left : area.right });
}

/** As in Excel, a table's rows are sorted whole, whichever of its columns are named. */
function recordsOf(snapshot: Snapshot, area: Area, header = true): Area {
  const table = requireSheet(snapshot, area.sheet).tables.find((one) => covers(one.rect, area));
  if (!table) return { ...area, top: area.top + Number(header) };
  const body = { ...area, ...bodyOf(table) };
  if (area.top <= body.top) return { ...body, bottom: Math.min(area.bottom, body.bottom) };
  return { ...body, top: area.top + Number(header), bottom: Math.min(area.bottom, body.bottom) };
}

async function propose(given: Input, context: ToolContext): Promise<Proposal> {
  const { action, range, part, by = [], values = [] } = given;
  const outline = await context.workbook.read({ signal: context.signal });
  const whole = areaOrSheet(outline, range);
  const area = filledArea(outline, formatArea(whole));
  if (action === "copy" || action === "move") {
    const to = targetOf(outline, area, needed(given.to, "to", action));
    // A move rewrites formulas anywhere, so none may come from an outdated cache.
    if (action === "move") await context.workbook.read({ fresh: true, signal: context.signal });
    const snapshot = await readFully(context, [area, to]);
    if (action === "copy") {
      const copy = proposeCopy(snapshot, area, to, part ?? "all");
      const ties = part === "formats" ? [] : followCopy(snapshot, copy.edits, area, to);
      return { ...copy, edits: [...copy.edits, ...ties] };
    }
    if (sizeOf(to) > sizeOf(area)) refuse("A move cannot fill a larger range. Give its top-left cell, or copy.");
    const edits = moveEdits(snapshot, area, to);
    return { edits: [...edits, ...followMove(snapshot, edits, area, to)] };
  }
  if (action === "sort") {
    needed(by[0], "by", action);
    const records = recordsOf(outline, area, given.header);
    return proposeSort(await readFully(context, [{ ...records, top: area.top }]), records, by);
  }
  const snapshot = await readFully(context, [action === "clear" ? whole : area]);
  switch (action) {
    case "clear": {
      const clearing = proposeClear(snapshot, whole, part ?? "values");
      return { ...clearing, edits: [...clearing.edits, ...forgetCleared(snapshot, clearing.edits)] };
    }
    case "dates":
      return { edits: dateEdits(snapshot, area, values, given.step) };
    case "filter":
      if (by.length > 1) refuse("Filter by one column a call. The filters add up.");
      return { edits: filterEdits(snapshot, area, by[0], values) };
    case "unfilter":
      return { edits: unfilterEdits(snapshot, whole) };
    case "comment": {
      const text = values.join("\n");
      return { edits: [{ kind: "set_comment", cell: cornerOf(area), comment: text === "" ? null : { text } }] };
    }
  }
}

export const editCells = proposeTool({
  name: "edit_cells",
  description: "Works on existing cells as Excel does. copy adjusts formulas and fills; move takes references along.",
  input,
  label: ({ action, range, to }) => `${upperFirst(action)} ${range}${to ? ` to ${to}` : ""}`,
  propose,
});
