import { z } from "zod";
import { proposeTool } from "../agent/tool.ts";
import { type Area, anchoredFormula, cornerOf, formatArea, formatCell, sameName } from "../formula/address.ts";
import { contains, heightOf, rectAt } from "../formula/rect.ts";
import { cellAt, cellsIn, isFilled } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { findPivot } from "../workbook/edits/objects.ts";
import { refuse } from "../workbook/errors.ts";
import { indexesOf } from "../workbook/lines.ts";
import { type PivotLayout, SUMMARIES } from "../workbook/objects.ts";
import { filledArea, requireSheet, resolveArea } from "../workbook/resolve.ts";
import type { Sheet, Snapshot } from "../workbook/snapshot.ts";
import { findTable } from "../workbook/tables.ts";
import { needed, objectNamed } from "./arguments.ts";

/** Captions and grand totals. */
const MARGIN = 3;

const input = z.object({
  name: z.string(),
  data: z.string().optional(),
  at: z.string().optional(),
  rows: z.array(z.string()).optional(),
  columns: z.array(z.string()).optional(),
  values: z.array(z.string()).optional().describe('As in "sum Amount"'),
  remove: z.boolean().optional(),
});
type Input = z.infer<typeof input>;

/** A source range's columns, by their headings. */
class Fields {
  constructor(
    private readonly sheet: Sheet,
    private readonly data: Area,
  ) {}

  private columnOf(field: string) {
    const headings = [...cellsIn(this.sheet, { ...this.data, bottom: this.data.top })];
    const found = headings.find(({ cell }) => sameName(String(cell.value), field.trim()));
    const names = () => headings.map(({ cell }) => String(cell.value)).join(", ");
    return found ?? refuse(`${formatArea(this.data)} has no heading "${field}". Its first row has: ${names()}.`);
  }

  spelled = (field: string): string => String(this.columnOf(field).cell.value);

  /** How many lines the fields take, with a subtotal for each outer item. */
  linesOf(fields: readonly string[]): number {
    const columns = fields.map((field) => this.columnOf(field).column);
    const items = new Set<string>();
    for (const row of indexesOf({ first: this.data.top + 1, last: this.data.bottom })) {
      const path = columns.map((column) => cellAt(this.sheet, row, column)?.value);
      for (const depth of path.keys()) items.add(JSON.stringify(path.slice(0, depth + 1)));
    }
    return items.size;
  }
}

function measureOf(text: string, fields: Fields): PivotLayout["values"][number] {
  const [, word = "", field = ""] = /^(\w+)(?: of|:)? +(.+)$/i.exec(text.trim()) ?? [];
  const summary = SUMMARIES.find((name) => sameName(name, word));
  return { field: fields.spelled(summary ? field : text), summary: summary ?? "sum" };
}

function editOf(snapshot: Snapshot, given: Input): Edit {
  const { home, name } = objectNamed(snapshot, given.name, findPivot);
  const old = home && findPivot(home, name);
  if (given.remove)
    return old
      ? { kind: "set_pivot", sheet: home.name, name, pivot: null }
      : refuse(`There is no pivot table "${name}".`);
  const source = needed(given.data, "data", "a pivot table");
  const [data, at] = [filledArea(snapshot, source), resolveArea(snapshot, needed(given.at, "at", "a pivot table"))];
  if (heightOf(data) < 2) refuse(`${formatArea(data)} has no rows under its headings. Name all of the data.`);
  if (old && home.name !== at.sheet)
    refuse(`The pivot table "${name}" is on ${home.name}. Remove it first to move it.`);
  const sheet = requireSheet(snapshot, data.sheet);
  const fields = new Fields(sheet, data);
  const table = findTable(sheet, source);
  const layout: PivotLayout = {
    data: table ? `=${table.name}` : anchoredFormula(data),
    rows: (given.rows ?? []).map(fields.spelled),
    columns: (given.columns ?? []).map(fields.spelled),
    values: needed(given.values, "values", "a pivot table").map((text) => measureOf(text, fields)),
  };
  // Excel would write over whatever is in the way, and undo could not bring that back.
  const bottom = at.top + fields.linesOf(layout.rows) + layout.columns.length + MARGIN;
  const right = at.left + layout.rows.length + (fields.linesOf(layout.columns) + 1) * layout.values.length;
  for (const { row, column, cell } of cellsIn(requireSheet(snapshot, at.sheet), { ...at, bottom, right })) {
    if (isFilled(cell) && !(old?.rect && contains(old.rect, row, column)))
      refuse(
        `The pivot table may reach ${formatCell({ sheet: at.sheet, row, column })}, which is not empty. Choose an empty place.`,
      );
  }
  return { kind: "set_pivot", sheet: at.sheet, name, pivot: { rect: rectAt(cornerOf(at)), layout } };
}

export const setPivot = proposeTool({
  name: "set_pivot",
  description: "Creates, replaces or removes a pivot table. Excel only.",
  input,
  label: ({ name, remove }) => `${remove ? "Remove the pivot table" : "Pivot table"} ${name}`,
  propose: async (given, { workbook, signal }) => ({
    edits: [editOf(await workbook.read({ fresh: true, details: true, signal }), given)],
  }),
});
