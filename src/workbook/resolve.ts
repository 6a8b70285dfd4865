import { type Area, parseArea, parseRect, quoteSheet, sameName, splitSheet } from "../formula/address.ts";
import { covers, enclose, LAST_COLUMN, LAST_ROW, type Rect, rectAt, WHOLE_SHEET } from "../formula/rect.ts";
import { cellsIn, isFilled, usedRect } from "./cells.ts";
import { refuse } from "./errors.ts";
import { findSheet, type Sheet, type Snapshot } from "./snapshot.ts";

/** Real sheet names end in spaces that nobody sees or types. */
const sheetTyped = (snapshot: Snapshot, name: string): Sheet | undefined =>
  findSheet(snapshot, name) ?? snapshot.sheets.find((other) => sameName(other.name.trim(), name.trim()));

/** All of the sheet that the text names, with or without quotes and `!`. */
function wholeSheet(snapshot: Snapshot, text: string): Area | undefined {
  const sheet =
    sheetTyped(snapshot, text) ?? sheetTyped(snapshot, splitSheet(`${text.replace(/!\s*$/, "")}!`).sheet ?? text);
  return sheet && { sheet: sheet.name, ...WHOLE_SHEET };
}

export function requireSheet(snapshot: Snapshot, name: string): Sheet {
  const sheet = sheetTyped(snapshot, name);
  if (sheet) return sheet;
  const names = snapshot.sheets.map((other) => quoteSheet(other.name)).join(", ");
  refuse(`There is no sheet named "${name}". The sheets are: ${names}.`);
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
 * The area that an address, or the name of a range, table or sheet, stands for, with the sheet's name as the workbook spells it.
 * An address needs its sheet unless `defaultSheet` is given or the workbook has only one.
 */
export function resolveArea(snapshot: Snapshot, text: string, defaultSheet?: string): Area {
  const onlySheet = snapshot.sheets.length === 1 ? snapshot.sheets[0]?.name : undefined;
  const { sheet = defaultSheet ?? onlySheet, rest } = splitSheet(text.trim().replace(/^=/, ""));
  const rect = parseRect(rest);
  const example = `${quoteSheet(snapshot.sheets[0]?.name ?? "Sheet1")}!${rect ? rest : "B2:F9"}`;
  const area =
    rect && sheet !== undefined ? { sheet, ...rect } : (namedArea(snapshot, rest, sheet) ?? wholeSheet(snapshot, text));
  if (rect && !area) refuse(`"${text}" names no sheet. Write it as in ${example}.`);
  if (!area)
    refuse(`"${text}" is not a range. Give one address such as ${example}, or the name of a range, table or sheet.`);
  return { ...area, sheet: requireSheet(snapshot, area.sheet).name };
}

/** As `resolveArea`, where a whole sheet is an ordinary thing to ask for: one that shares its name with a range wins. */
export function areaOrSheet(snapshot: Snapshot, text: string, defaultSheet?: string): Area {
  return (
    (!(defaultSheet && parseRect(text)) && wholeSheet(snapshot, text)) || resolveArea(snapshot, text, defaultSheet)
  );
}

/** Rows or columns in use beyond which a far cell is taken for a stray one. */
const ORDINARY = { rows: 100_000, columns: 1_000 };

/** What open-ended lines stop at: the used range, or their own cells where a far cell elsewhere would stretch them. */
export function extentFor(sheet: Sheet, rect: Rect): Rect | undefined {
  const used = usedRect(sheet);
  if (!used) return undefined;
  const isStretched =
    (rect.bottom === LAST_ROW && used.bottom > ORDINARY.rows) ||
    (rect.right === LAST_COLUMN && used.right > ORDINARY.columns);
  if (!isStretched || covers(rect, used)) return used;
  let own: Rect | undefined;
  for (const placed of cellsIn(sheet, rect)) {
    if (isFilled(placed.cell)) own = enclose(own ?? rectAt(placed), rectAt(placed));
  }
  return own;
}

/** The area for a range or a sheet's name. A side that runs to the edge of the grid stops at the last filled cell. */
export function filledArea(snapshot: Snapshot, text: string): Area {
  const area = areaOrSheet(snapshot, text);
  const used = extentFor(requireSheet(snapshot, area.sheet), area);
  return {
    ...area,
    bottom: area.bottom === LAST_ROW ? Math.max(area.top, used?.bottom ?? 0) : area.bottom,
    right: area.right === LAST_COLUMN ? Math.max(area.left, used?.right ?? 0) : area.right,
  };
}
