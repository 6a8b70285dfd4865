import { sumBy } from "es-toolkit";
import { contextOf } from "../../analysis/reading/context.ts";
import { type LogicRow, logicOf, sheetHeading } from "../../analysis/reading/logic.ts";
import { regionsOf } from "../../analysis/structure/regions.ts";
import { type Area, formatArea, quoteSheet } from "../../formula/address.ts";
import { covers, LAST_ROW, WHOLE_SHEET } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import type { Section } from "./prover.ts";

interface Part {
  readonly area: Area;
  readonly text: string;
}

/** Neighbours in as few groups as keep to the limit. An item that is over it stands alone. */
function pack<Item>(items: readonly Item[], sizeOf: (item: Item) => number, limit: number): Item[][] {
  const groups: Item[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size + sizeOf(item) > limit) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return groups;
}

const lengthOf = ({ lines }: LogicRow): number => sumBy(lines, (line) => line.length + 1);

/** A long sheet is cut between its blocks, and within a block only where that is too long itself. */
function partsOf(snapshot: Snapshot, sheet: Sheet, limit: number): Part[] {
  const starts = new Set(regionsOf(sheet).map(({ rect }) => rect.top));
  const blocks: LogicRow[][] = [];
  for (const row of logicOf(snapshot, sheet, WHOLE_SHEET)) {
    if (blocks.length === 0 || starts.has(row.row)) blocks.push([]);
    blocks.at(-1)?.push(row);
  }
  const pieces = blocks.flatMap((block) => pack(block, lengthOf, limit));
  const groups = pack(pieces, (piece) => sumBy(piece, lengthOf), limit).map((group) => group.flat());
  return groups.map((rows, index) => {
    const next = groups[index + 1]?.[0]?.row;
    const end = groups.length === 1 ? LAST_ROW : (usedRect(sheet)?.bottom ?? LAST_ROW);
    const top = index === 0 ? 0 : (rows[0]?.row ?? 0);
    const area = { ...WHOLE_SHEET, sheet: sheet.name, top, bottom: next === undefined ? end : next - 1 };
    // Charts often lie below the last cell.
    const context = contextOf(snapshot, next === undefined ? { ...area, bottom: LAST_ROW } : area);
    const lines = [sheetHeading(sheet), ...context, ...rows.flatMap((row) => row.lines)];
    return { area, text: lines.join("\n") };
  });
}

/** The whole workbook in words, in the order of its sheets. Short sheets share a section. */
export function sectionsOf(snapshot: Snapshot, characters: number): Section[] {
  const parts = snapshot.sheets.flatMap((sheet) => partsOf(snapshot, sheet, characters));
  return pack(parts, ({ text }) => text.length, characters).map((group) => ({
    name: group.map(({ area }) => (covers(area, WHOLE_SHEET) ? quoteSheet(area.sheet) : formatArea(area))).join(", "),
    areas: group.map(({ area }) => area),
    logic: group.map(({ text }) => text).join("\n"),
  }));
}
