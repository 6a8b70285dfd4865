import { copyFormula, relativeLines, shiftFormula } from "../../formula/follow.ts";
import { toPattern } from "../../formula/pattern.ts";
import type { Position, Rect } from "../../formula/rect.ts";
import { type LineAxis, lastLine, type Shift, shiftRect, stretchOf, withStretch } from "../../formula/shift.ts";
import { mapRule } from "../formulas.ts";
import type { ConditionalFormat, Validation } from "../rules.ts";

export interface Formulas {
  readonly formulas: readonly string[];
}

export const topLeft = ({ top, left }: Rect): Position => ({ row: top, column: left });

/** The rule as it is written for another top-left cell. */
export function reanchored<Rule extends Formulas>(rule: Rule, from: Rect, to: Rect): Rule {
  return mapRule(rule, (formula) => copyFormula(formula, topLeft(from), topLeft(to)));
}

/** Equal for rules whose formulas mean the same in any one cell. */
export const patternKey = ({ formulas }: Formulas, anchor: Rect): string =>
  JSON.stringify(formulas.map((formula) => toPattern(formula, topLeft(anchor))));

/** Like `shiftRect`, but lines inserted just after the range join it, as they take the formats before them. */
export function shiftFormatted(rect: Rect, shift: Shift): Rect | undefined {
  const { axis, at, count } = shift;
  const [first, last] = stretchOf(rect, axis);
  if (count < 0 || last !== at - 1) return shiftRect(rect, shift);
  return withStretch(rect, axis, [first, Math.min(last + count, lastLine(axis))]);
}

/** In pieces, a new one starting at each of the lines that lies inside it. */
export function cutAt(rect: Rect, axis: LineAxis, cuts: readonly number[]): Rect[] {
  const [first, last] = stretchOf(rect, axis);
  const starts = [...new Set([first, ...cuts.filter((cut) => cut > first && cut <= last)])].sort((a, b) => a - b);
  return starts.map((start, index) => withStretch(rect, axis, [start, (starts[index + 1] ?? last + 1) - 1]));
}

/** Cut wherever the cells, or those that they refer to, start to move differently. */
function piecesOf(rect: Rect, { formulas }: Formulas, { axis, at, count }: Shift): Rect[] {
  const [first] = stretchOf(rect, axis);
  const offsets = [0, ...formulas.flatMap((formula) => relativeLines(formula, axis)).map((line) => line - first)];
  const cuts = offsets.flatMap((offset) => [at - offset, at - Math.min(count, 0) - offset]);
  return cutAt(rect, axis, cuts);
}

/** With one more rectangle, which becomes part of the last if it continues it along the axis. */
export function joined(rects: readonly Rect[], next: Rect, axis: LineAxis): Rect[] {
  const [previous, across] = [rects.at(-1), axis === "rows" ? "columns" : "rows"] as const;
  const [first, last] = stretchOf(next, axis);
  const isAligned = previous && String(stretchOf(previous, across)) === String(stretchOf(next, across));
  if (!isAligned || stretchOf(previous, axis)[1] !== first - 1) return [...rects, next];
  return [...rects.slice(0, -1), withStretch(next, axis, [stretchOf(previous, axis)[0], last])];
}

/** As in Excel, a rule splits where its relative references no longer lie the same distance from its cells. */
function shiftRule<Rule extends Formulas>(rule: Rule, rects: readonly Rect[], sheet: string, shift: Shift) {
  const groups = new Map<string, { rule: Rule; rects: Rect[] }>();
  for (const rect of rects) {
    const own = reanchored(rule, rects[0] ?? rect, rect);
    for (const piece of piecesOf(rect, own, shift)) {
      const moved = shiftFormatted(piece, shift);
      if (!moved) continue;
      const followed = mapRule(reanchored(own, rect, piece), (formula) => shiftFormula(formula, sheet, sheet, shift));
      const key = patternKey(followed, moved);
      const group = groups.get(key) ?? { rule: followed, rects: [] };
      groups.set(key, { ...group, rects: joined(group.rects, moved, shift.axis) });
    }
  }
  return [...groups.values()];
}

export function shiftFormat(format: ConditionalFormat, sheet: string, shift: Shift): ConditionalFormat[] {
  return shiftRule(format, format.rects, sheet, shift).map(({ rule, rects }) => ({ ...rule, rects }));
}

export function shiftValidation({ rect, rule }: Validation, sheet: string, shift: Shift): Validation[] {
  return shiftRule(rule, [rect], sheet, shift).flatMap((group) =>
    group.rects.map((piece) => ({ rect: piece, rule: reanchored(group.rule, group.rects[0] ?? piece, piece) })),
  );
}
