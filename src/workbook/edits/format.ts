import { mapValues, memoize } from "es-toolkit";
import { type Area, formatArea } from "../../formula/address.ts";
import { coalesce, type Position, positionsIn, rectsWhere } from "../../formula/rect.ts";
import { cellAt, type SheetDraft, styleAt } from "../cells.ts";
import { restyled } from "../content.ts";
import { refuse } from "../errors.ts";
import { requireSheet } from "../resolve.ts";
import type { Snapshot } from "../snapshot.ts";
import { changeStyle, type Style, type StyleChange, styleBefore, styleKey } from "../style.ts";
import { type EditKind, patching, same, sheetOrEmpty, shiftPieces, type ValidationContext } from "./kind.ts";
import { refuseProtected, requireWritableArea } from "./limits.ts";

/** The change applies to each cell of the area, borders included. */
export interface Format {
  readonly kind: "format";
  readonly area: Area;
  readonly change: StyleChange;
}

const BLACK = "#000000";

function restyle(draft: SheetDraft, { area, change }: Format): void {
  const changed = memoize((style: Style | undefined) => changeStyle(style, change));
  for (const { row, column } of positionsIn(area)) {
    const cell = cellAt(draft.sheet, row, column);
    const style = changed(cell ? cell.style : styleAt(draft.sheet, row, column));
    draft.setCell(row, column, restyled(cell ?? { value: null }, style));
  }
}

/** Few edits that give each position its change. */
export function formatEdits(
  sheet: string,
  positions: Iterable<Position>,
  changeAt: (position: Position) => StyleChange | undefined,
): Format[] {
  const groups = new Map<string, { change: StyleChange; positions: Position[] }>();
  const keyOf = memoize(styleKey);
  for (const position of positions) {
    const change = changeAt(position);
    if (!change) continue;
    const key = keyOf(change);
    const group = groups.get(key) ?? { change, positions: [] };
    group.positions.push(position);
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ change, positions }) =>
    coalesce(positions).map((rect): Format => ({ kind: "format", area: { sheet, ...rect }, change })),
  );
}

/** Excel reads a setting that equals the default back as no setting. */
function withoutDefaults(change: StyleChange, { defaultFont }: Snapshot): Record<string, unknown> {
  const defaults: Record<string, unknown> = {
    numberFormat: "General",
    fontName: defaultFont.name,
    fontSize: defaultFont.size,
    fontColor: BLACK,
    indent: 0,
  };
  const plain = (value: StyleChange[keyof StyleChange]) =>
    typeof value === "object" && value?.color === BLACK ? { line: value.line } : value;
  return mapValues(change, (value, key) => (value !== undefined && value === defaults[key] ? null : plain(value)));
}

/** The cells whose formats the edit would really change. */
export function differingFormats(snapshot: Snapshot, { area, change }: Format): Area[] {
  const sheet = sheetOrEmpty(snapshot, area.sheet);
  const keyOf = (one: StyleChange) => styleKey(withoutDefaults(one, snapshot));
  const wanted = keyOf(change);
  const differs = memoize((style: Style | undefined) => keyOf(styleBefore(style, change)) !== wanted);
  const rects = rectsWhere(area, (row, column) => differs(styleAt(sheet, row, column)));
  return rects.map((rect) => ({ sheet: area.sheet, ...rect }));
}

/** Excel refuses more, and repairs a file that has it. */
const LONGEST = { fontName: ["font's name", 31], numberFormat: ["number format", 255] } as const;

function validateTexts({ area, change }: Format): void {
  for (const key of ["fontName", "numberFormat"] as const) {
    const [[what, longest], text] = [LONGEST[key], change[key] ?? ""];
    if (text.length > longest || (key === "fontName" && /[\p{Cc}\p{Cs}]/u.test(text)))
      refuse(
        `The ${what} for ${formatArea(area)} is not one that Excel takes. Give up to ${longest} printing characters.`,
      );
  }
}

/** On a protected sheet, Excel still gives an unlocked cell the number format of what is typed in it. */
function validateFormat(before: Snapshot, edit: Format, context: ValidationContext): void {
  const { area, change } = edit;
  if (context.isProposal) validateTexts(edit);
  requireWritableArea(area, context);
  const sheet = requireSheet(before, area.sheet);
  if (!sheet.protected) return;
  const isTyped = !context.isProposal && Object.keys(change).join() === "numberFormat";
  if (!isTyped || [...positionsIn(area)].some(({ row, column }) => !styleAt(sheet, row, column)?.unlocked))
    refuseProtected(sheet);
}

export const FORMAT: EditKind<Format> = {
  ...patching((edit: Format) => edit.area, restyle),
  needsNoDetails: true,
  effect: () => "none",
  // Restores only the keys that were set, so that what a Style does not model is never rewritten.
  opposite(before, { area, change }) {
    const sheet = requireSheet(before, area.sheet);
    const restoring = memoize((style: Style | undefined) => styleBefore(style, change));
    return formatEdits(sheet.name, positionsIn(area), ({ row, column }) => restoring(styleAt(sheet, row, column)));
  },
  shift: (edit, shift) => shiftPieces(edit.area, shift).map(({ area }) => ({ ...edit, area })),
  mapFormulas: same,
  passesProtection: true,
  validate: validateFormat,
  differences: (snapshot, edit) => differingFormats(snapshot, edit).map((area) => `the format of ${formatArea(area)}`),
};
