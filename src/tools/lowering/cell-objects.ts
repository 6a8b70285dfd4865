import { type Area, formatPosition } from "../../formula/address.ts";
import {
  around,
  contains,
  covers,
  intersection,
  overlaps,
  type Position,
  type Rect,
  rectOf,
} from "../../formula/rect.ts";
import { boundOutside } from "../../workbook/edits/cell-bound.ts";
import { setValidation } from "../../workbook/edits/rules.ts";
import { mapSparkline } from "../../workbook/formulas.ts";
import type { ConditionalFormat } from "../../workbook/rules.ts";
import { patternKey, reanchored, topLeft } from "../../workbook/shift/rules.ts";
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

/** The sheet without the merges, validation, conditional formats, comments, links and sparklines of an area. */
export function withoutCellObjects(sheet: Sheet, area: Area): Sheet {
  return {
    ...setValidation(sheet, { kind: "set_validation", area, rule: null }),
    merges: sheet.merges.filter((merge) => !overlaps(merge, area)),
    conditionalFormats: formatsOutside(sheet, area),
    comments: sheet.comments.filter(({ row, column }) => !contains(area, row, column)),
    links: boundOutside(sheet.links, area),
    sparklines: boundOutside(sheet.sparklines, area),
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

/** The sheet with the validation and conditional formats of one row over other rows too. Their own validation stays. */
export function withRulesOver(start: Sheet, model: number, rows: Area): Sheet {
  const from = { ...rows, top: model, bottom: model };
  const under = (rect: Rect): Rect[] => {
    const shared = intersection(rect, from);
    return shared ? [{ ...shared, top: rows.top, bottom: rows.bottom }] : [];
  };
  let sheet = start;
  for (const { rect, rule } of start.validations) {
    const free = start.validations.reduce((left, own) => left.flatMap((piece) => around(piece, own.rect)), under(rect));
    for (const area of free.map((piece) => ({ ...piece, sheet: start.name })))
      sheet = setValidation(sheet, { kind: "set_validation", area, rule: reanchored(rule, rect, area) });
  }
  for (const format of start.conditionalFormats)
    for (const rect of format.rects.flatMap(under)) sheet = withFormat(sheet, format, rect, true);
  return sheet;
}

/**
 * The target with the comments, links and sparklines that the source has in `from`, at each of the offsets. They
 * replace the links and sparklines of `to`, whose comments stay unless another lands on them.
 * `copied` gives a sparkline's data from its new place.
 */
export function withRecordObjects(
  target: Sheet,
  source: Sheet,
  [from, to]: readonly [Area, Area],
  offsets: readonly Offset[],
  copied: (formula: string, from: Position, to: Position) => string = (formula) => formula,
): Sheet {
  const placed = <Item extends { readonly rect: Rect }>(items: readonly Item[]) =>
    items.flatMap((item) => {
      const shared = intersection(item.rect, from);
      return shared ? offsets.map((offset) => [item, offsetRect(shared, offset)] as const) : [];
    });
  const comments = source.comments
    .filter(({ row, column }) => contains(from, row, column))
    .flatMap((one) =>
      offsets.map(({ down, across }) => ({ ...one, row: one.row + down, column: one.column + across })),
    );
  const sparklines = placed(source.sparklines).map(([one, rect]) => ({
    ...mapSparkline(one, (formula) => copied(formula, topLeft(one.rect), topLeft(rect))),
    rect,
  }));
  const noted = new Set(comments.map(formatPosition));
  return {
    ...target,
    comments: [...target.comments.filter((comment) => !noted.has(formatPosition(comment))), ...comments],
    links: [...boundOutside(target.links, to), ...placed(source.links).map(([link, rect]) => ({ ...link, rect }))],
    sparklines: [...boundOutside(target.sparklines, to), ...sparklines],
  };
}
