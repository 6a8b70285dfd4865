import { type Area, parseArea, parseRect, quoteSheet, sameName, splitSheet } from "../formula/address.ts";
import { WorkbookError } from "./errors.ts";
import { findSheet, type Sheet, type Snapshot } from "./snapshot.ts";

export function requireSheet(snapshot: Snapshot, name: string): Sheet {
  // Real sheet names end in spaces that nobody sees or types.
  const sheet = findSheet(snapshot, name) ?? snapshot.sheets.find((other) => sameName(other.name.trim(), name.trim()));
  if (sheet) return sheet;
  const names = snapshot.sheets.map((other) => quoteSheet(other.name)).join(", ");
  throw new WorkbookError(`There is no sheet named "${name}". The sheets are: ${names}.`);
}

function namedArea(snapshot: Snapshot, name: string, sheet: string | undefined): Area | undefined {
  const candidates = snapshot.names.filter((defined) => sameName(defined.name, name));
  const defined =
    candidates.find((local) => local.sheet !== undefined && sameName(local.sheet, sheet ?? "")) ??
    candidates.find((global) => global.sheet === undefined) ??
    candidates[0];
  if (defined) return parseArea(defined.formula.slice(1));
  for (const { name: home, tables } of snapshot.sheets) {
    const table = tables.find((other) => sameName(other.name, name));
    if (table) return { sheet: home, ...table.rect };
  }
  return undefined;
}

/**
 * The area that an address, defined name or table name stands for, with the sheet's name as the workbook spells it.
 * An address needs its sheet unless `defaultSheet` is given or the workbook has only one.
 */
export function resolveArea(snapshot: Snapshot, text: string, defaultSheet?: string): Area {
  const onlySheet = snapshot.sheets.length === 1 ? snapshot.sheets[0]?.name : undefined;
  const { sheet = defaultSheet ?? onlySheet, rest } = splitSheet(text.trim().replace(/^=/, ""));
  const rect = parseRect(rest);
  const example = `${quoteSheet(snapshot.sheets[0]?.name ?? "Sheet1")}!${rect ? rest : "B2:F9"}`;
  if (rect && sheet === undefined) throw new WorkbookError(`"${text}" names no sheet. Write it as in ${example}.`);
  const area = rect && sheet !== undefined ? { sheet, ...rect } : namedArea(snapshot, rest, sheet);
  if (!area) {
    throw new WorkbookError(
      `"${text}" is not a range. Give one address such as ${example}, or the name of a range or table.`,
    );
  }
  return { ...area, sheet: requireSheet(snapshot, area.sheet).name };
}
