import { counted } from "../../base/wording.ts";
import { cornerOf, parseArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import type { DefinedName, Snapshot } from "../../workbook/snapshot.ts";
import { formulaText, oneLine, remark, sheetText, valueText } from "./notation.ts";

const DIGITS = 7;

/** A defined name with what it stands for, and its value if that is one cell. */
export function nameText(snapshot: Snapshot, { name, formula, sheet, hidden }: DefinedName): string {
  const area = parseArea(formula.slice(1));
  const cell = area && sizeOf(area) === 1 ? findCell(snapshot, cornerOf(area)) : undefined;
  const value = cell ? `→${valueText(cell, { digits: DIGITS, date1904: snapshot.date1904 })}` : "";
  const scope = sheet === undefined ? "" : `${sheetText(sheet)}!`;
  return scope + oneLine(name) + formulaText(formula) + value + remark(hidden && "hidden name");
}

/** Every defined name. The first line is the title. */
export function describeNames(snapshot: Snapshot): string[] {
  const names = modelNames(snapshot.names);
  return [`${counted(names.length, "defined name")}.`, ...names.map((name) => nameText(snapshot, name))];
}
