import { z } from "zod";
import { type Proposal, proposeTool } from "../agent/tool.ts";
import { someOf } from "../base/wording.ts";
import {
  type Area,
  anchoredFormula,
  formatArea,
  formatCell,
  sameName,
  splitAreas,
  splitSheet,
} from "../formula/address.ts";
import { mapTableReferences } from "../formula/follow-tables.ts";
import { rectOf, sizeOf, widthOf } from "../formula/rect.ts";
import { cellAt } from "../workbook/cells.ts";
import { diffContents } from "../workbook/diff/diff.ts";
import { type Edit, setCellsOf } from "../workbook/edit.ts";
import { requireWritableSize } from "../workbook/edits/limits.ts";
import { findName } from "../workbook/edits/workbook.ts";
import { refuse } from "../workbook/errors.ts";
import { mapFormulas } from "../workbook/formulas.ts";
import { printName } from "../workbook/page.ts";
import { ANCHOR_PREFIX, isAnchor } from "../workbook/parts/anchors.ts";
import { filledArea, requireSheet, resolveArea } from "../workbook/resolve.ts";
import { patched } from "../workbook/same-data.ts";
import type { DefinedName, Snapshot, Table } from "../workbook/snapshot.ts";
import { findTable, headerText, unusedColumnName } from "../workbook/tables.ts";
import { Transaction } from "../workbook/transaction.ts";
import { validate } from "../workbook/validate.ts";
import { isAddress, needed } from "./arguments.ts";
import { appendedRowEdits } from "./lowering/table-rows.ts";

const input = z.object({
  name: z.string(),
  refers_to: z.string().optional().describe("A range or a formula"),
  table: z.boolean().optional().describe("Make the range, with its headers, a table"),
  rename: z.string().optional(),
  remove: z.boolean().optional(),
});
type Input = z.infer<typeof input>;

/** The table over an area, with the writes that make its first row into headers, as Excel would. */
function tableOver(snapshot: Snapshot, area: Area, base: Omit<Table, "rect" | "columns">) {
  const headerAt = (column: number) => cellAt(requireSheet(snapshot, area.sheet), area.top, column);
  const columns: string[] = [];
  for (let column = area.left; column <= area.right; column++)
    columns.push(unusedColumnName(headerText(headerAt(column), snapshot.date1904), columns));
  const headers = setCellsOf({ ...area, bottom: area.top }, (_, column) => {
    const [cell, value = ""] = [headerAt(column), columns[column - area.left]];
    return cell?.value === value && cell.formula === undefined ? null : { value };
  });
  const filters = base.filters?.filter(({ offset }) => offset < widthOf(area));
  const table = patched<Table>(
    { ...base, rect: rectOf(area), columns },
    { filters: filters?.length ? filters : undefined },
  );
  return { table, writes: headers.cells.flat().some(Boolean) ? [headers] : [] };
}

async function tableEdits(
  snapshot: Snapshot,
  { name, refers_to: range, rename = name, remove }: Input,
  readFormats: (area: Area) => Promise<Snapshot>,
): Promise<Edit[]> {
  const home = snapshot.sheets.find((sheet) => findTable(sheet, name));
  const old = home && findTable(home, name);
  if (old && range === undefined)
    return [{ kind: "set_table", sheet: home.name, name: old.name, table: remove ? null : { ...old, name: rename } }];
  const area = filledArea(snapshot, needed(range, "refers_to", "a table").replace(/^=/, ""));
  if (old && (home.name !== area.sheet || !old.hasHeader || old.hasTotals))
    refuse(
      `The table ${name} can be resized only on its own sheet, with headers and no totals row. Insert or delete lines in it.`,
    );
  const { table, writes } = tableOver(snapshot, area, { hasHeader: true, hasTotals: false, ...old, name: rename });
  const edits: Edit[] = [...writes, { kind: "set_table", sheet: area.sheet, name: old?.name ?? rename, table }];
  if (!old || table.rect.bottom <= old.rect.bottom) return edits;
  const rows = { ...area, top: old.rect.bottom };
  requireWritableSize(sizeOf(rows), formatArea(rows));
  const resized = new Transaction(await readFormats(rows), edits);
  validate(resized);
  return [...edits, ...appendedRowEdits(resized.after, area.sheet, old, table)];
}

/** A name is written in formulas just as a whole table is. */
const replacing = (formula: string, name: string, text: string) => mapTableReferences(formula, name, false, () => text);

function proposeRemoval(snapshot: Snapshot, { name, sheet }: DefinedName): Proposal {
  const users = new Set<string>();
  mapFormulas(snapshot, (formula, home, at) => {
    if (replacing(formula, name, "") !== formula)
      users.add(home && at ? formatCell({ sheet: home, ...at }) : "a name, rule, chart or saved check");
    return formula;
  });
  const notes = users.size > 0 ? [`${name} is still used in ${someOf([...users])}.`] : [];
  return { edits: [{ kind: "set_name", name, ...(sheet !== undefined && { sheet }), definition: null }], notes };
}

function renameEdits(snapshot: Snapshot, old: DefinedName, name: string): Edit[] {
  const clashes = snapshot.names.some(
    (other) => other !== old && [name, old.name].some((one) => sameName(other.name, one)),
  );
  if (clashes || old.sheet !== undefined)
    refuse(
      `${old.name} cannot be renamed: it belongs to one sheet, or it or ${name} is also another name. Define the new one instead.`,
    );
  const renamed = { ...snapshot, names: snapshot.names.map((other) => (other === old ? { ...old, name } : other)) };
  return diffContents(
    snapshot,
    mapFormulas(renamed, (formula) => replacing(formula, old.name, name)),
  );
}

function proposeName(snapshot: Snapshot, given: Input): Proposal {
  const { sheet: scope, rest } = splitSheet(given.name);
  const name = printName(rest) ?? rest;
  // A print area belongs to the sheet that it lies on, whether or not that is said.
  const [first] = printName(rest) ? splitAreas(given.refers_to ?? "") : [];
  const sheet = scope ?? (first && isAddress(first) ? resolveArea(snapshot, first).sheet : undefined);
  const key = { name, ...(sheet !== undefined && { sheet: requireSheet(snapshot, sheet).name }) };
  const old = findName(snapshot, key);
  if (given.remove || given.rename !== undefined) {
    if (!old) refuse(`There is no name or table ${given.name}. A sheet's own name is written as in Model!Rate.`);
    if (given.refers_to !== undefined) refuse("Rename or remove a name in one call, and redefine it in another.");
    return given.rename === undefined
      ? proposeRemoval(snapshot, old)
      : { edits: renameEdits(snapshot, old, given.rename) };
  }
  const text = needed(given.refers_to, "refers_to", "a name").trim();
  // An address without `$` would point somewhere else from every cell, which nobody means.
  const formula =
    !text.startsWith("=") || isAddress(text) ? anchoredFormula(resolveArea(snapshot, text, key.sheet)) : text;
  const definition = { formula, ...(old?.hidden && { hidden: old.hidden }) };
  return { edits: [{ kind: "set_name", ...key, name: old?.name ?? name, definition }] };
}

export const setName = proposeTool({
  name: "set_name",
  description: "Defines, changes, renames or removes a name or a table.",
  input,
  label: ({ name, remove }) => `${remove ? "Remove" : "Define"} ${name}`,
  async propose(given, { workbook, signal }) {
    const snapshot = await workbook.read({ fresh: true, details: true, signal });
    if ([given.name, given.rename].some((name) => name && isAnchor({ name: splitSheet(name).rest })))
      refuse(`Names that start with ${ANCHOR_PREFIX} are Crossfoot's own. Choose another.`);
    const isTable = given.table || snapshot.sheets.some((sheet) => findTable(sheet, given.name));
    const readFormats = (area: Area) => workbook.read({ formats: [area], details: true, signal });
    return isTable ? { edits: await tableEdits(snapshot, given, readFormats) } : proposeName(snapshot, given);
  },
});
