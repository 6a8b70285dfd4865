import type { Area } from "../../formula/address.ts";
import { around, contains, covers, intersection, overlaps, type Rect, rectOf } from "../../formula/rect.ts";
import { setValidation } from "../../workbook/edits/rules.ts";
import type { ConditionalFormat } from "../../workbook/rules.ts";
import { patternKey, reanchored } from "../../workbook/shift/rules.ts";
import type { Sheet } from "../../workbook/snapshot.ts";

export interface Offset {
  readonly down: number;
  readonly across: number;
}

export function offsetRect<Shape extends Rect>(rect: Shape, { down, across }: Offset): Shape {
  return {
    ...rect,
    top: rect.top + down,
    bottom: rect.bottom + down,
    left: rect.left + across,
    right: rect.right + across,
  };
}

/** The rule on other cells. Nothing, if there are none. */
function onRects(format: ConditionalFormat, rects: readonly Rect[]): ConditionalFormat[] {
  const [old, anchor] = [format.rects[0], rects[0]];
  return old && anchor ? [{ ...reanchored(format, old, anchor), rects }] : [];
}

export const formatsOutside = ({ conditionalFormats }: Sheet, hole: Rect): ConditionalFormat[] =>
  conditionalFormats.flatMap((format) =>
    format.rects.some((rect) => overlaps(rect, hole))
      ? onRects(
          format,
          format.rects.flatMap((rect) => around(rect, hole)),
        )
      : format,
  );

/** The sheet without the merges, validation, conditional formats and comments of an area. */
export function withoutCellObjects(sheet: Sheet, area: Area): Sheet {
  return {
    ...setValidation(sheet, { kind: "set_validation", area, rule: null }),
    merges: sheet.merges.filter((merge) => !overlaps(merge, area)),
    conditionalFormats: formatsOutside(sheet, area),
    comments: sheet.comments.filter(({ row, column }) => !contains(area, row, column)),
  };
}

function withFormat(target: Sheet, format: ConditionalFormat, rect: Rect, isSameSheet: boolean): Sheet {
  const meaning = (one: ConditionalFormat) =>
    JSON.stringify({ ...one, rects: 0, formulas: patternKey(one, one.rects[0] ?? rect) });
  const own = isSameSheet ? target.conditionalFormats.find((other) => meaning(other) === meaning(format)) : undefined;
  if (!own) return { ...target, conditionalFormats: [...target.conditionalFormats, ...onRects(format, [rect])] };
  // One rule that grows is easier to keep than one more for each copy.
  const added = own.rects.reduce((left, hole) => left.flatMap((piece) => around(piece, hole)), [rect]);
  const grown = added.length > 0 ? { ...own, rects: [...own.rects, ...added] } : own;
  return { ...target, conditionalFormats: target.conditionalFormats.map((other) => (other === own ? grown : other)) };
}

/** The target with copies of the merges, validation and conditional formats that the source has in an area. */
export function withCellObjects(target: Sheet, source: Sheet, from: Area, offset: Offset): Sheet {
  const placed = (rect: Rect) => offsetRect(rectOf(rect), offset);
  const merges = source.merges.filter((merge) => covers(from, merge)).map(placed);
  let sheet: Sheet = { ...target, merges: [...target.merges.filter((old) => !overlaps(old, placed(from))), ...merges] };
  for (const { rect, rule } of source.validations) {
    const shared = intersection(rect, from);
    const area = shared && { sheet: target.name, ...placed(shared) };
    if (area) sheet = setValidation(sheet, { kind: "set_validation", area, rule: reanchored(rule, rect, area) });
  }
  for (const format of source.conditionalFormats) {
    for (const shared of format.rects.flatMap((rect) => intersection(rect, from) ?? []))
      sheet = withFormat(sheet, format, placed(shared), source.id === target.id);
  }
  return sheet;
}
