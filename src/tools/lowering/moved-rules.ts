import { type Area, sameName } from "../../formula/address.ts";
import { relativeLines } from "../../formula/follow.ts";
import { inReadingOrder, overlaps, type Rect } from "../../formula/rect.ts";
import { type LineAxis, stretchOf } from "../../formula/shift.ts";
import { mapRule, type Rewrite } from "../../workbook/formulas.ts";
import { cutAt, type Formulas, joined, patternKey, reanchored, topLeft } from "../../workbook/shift/rules.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { offsetRect } from "./cell-objects.ts";

interface Move {
  readonly from: Area;
  readonly to: Area;
  /** Gives a cell's formula as it reads after the move. */
  readonly follow: Rewrite;
}

/** A rule that is written for the first of its rectangles. */
interface Placed<Rule> {
  readonly sheet: string;
  readonly rects: readonly Rect[];
  readonly rule: Rule;
}

/** Cut wherever the cells, or those that they refer to, enter or leave either end of the move. */
function piecesOf(rect: Rect, { formulas }: Formulas, { from, to }: Move): Rect[] {
  const cuts = (axis: LineAxis) => {
    const [first] = stretchOf(rect, axis);
    const edges = [from, to].map((area) => stretchOf(area, axis)).flatMap(([start, end]) => [start, end + 1]);
    const lines = [first, ...formulas.flatMap((formula) => relativeLines(formula, axis))];
    return lines.flatMap((line) => edges.map((edge) => edge - line + first));
  };
  const columns = cuts("columns");
  return cutAt(rect, "rows", cuts("rows")).flatMap((band) => cutAt(band, "columns", columns));
}

function rejoined(pieces: readonly Rect[]): Rect[] {
  const along = (rects: readonly Rect[], axis: LineAxis) =>
    rects.reduce<Rect[]>((done, next) => joined(done, next, axis), []);
  const byRow = (a: Rect, b: Rect) => inReadingOrder(topLeft(a), topLeft(b));
  const bands = along(pieces.toSorted(byRow), "columns");
  const byColumn = bands.toSorted((a, b) => a.left - b.left || a.top - b.top);
  return along(byColumn, "rows").sort(byRow);
}

/** Each cell's rule follows as a formula in that cell would, so a rule splits where its cells no longer agree. */
function moveRule<Rule extends Formulas>(placed: Placed<Rule>, move: Move): Placed<Rule>[] {
  const [{ sheet, rects, rule }, { from, to, follow }] = [placed, move];
  const offset = { down: to.top - from.top, across: to.left - from.left };
  const isIn = (area: Area, piece: Rect) => sameName(area.sheet, sheet) && overlaps(area, piece);
  const groups = new Map<string, { sheet: string; rule: Rule; anchor: Rect; pieces: Rect[] }>();
  let isTouched = false;
  for (const rect of rects) {
    const own = reanchored(rule, rects[0] ?? rect, rect);
    for (const piece of piecesOf(rect, own, move)) {
      const before = reanchored(own, rect, piece);
      const after = mapRule(before, (formula) => follow(formula, sheet, topLeft(piece)));
      const [goes, isReplaced] = [isIn(from, piece), isIn(to, piece)];
      isTouched ||= goes || isReplaced || after !== before;
      if (isReplaced && !goes) continue;
      const [home, anchor] = goes ? [to.sheet, offsetRect(piece, offset)] : [sheet, piece];
      const key = `${home}!${patternKey(after, anchor)}`;
      const group = groups.get(key) ?? { sheet: home, rule: after, anchor, pieces: [] };
      group.pieces.push(anchor);
      groups.set(key, group);
    }
  }
  if (!isTouched) return [placed];
  return [...groups.values()].map((group) => {
    const whole = rejoined(group.pieces);
    return { sheet: group.sheet, rects: whole, rule: reanchored(group.rule, group.anchor, whole[0] ?? group.anchor) };
  });
}

/** Gives a sheet's validation and conditional formats after a move. Its own keep their order, before any that arrive. */
export function rulesAfter(sheets: readonly Sheet[], move: Move) {
  const moved = sheets.map(({ name: sheet, validations, conditionalFormats }) => ({
    sheet,
    validations: validations.flatMap(({ rect, rule }) => moveRule({ sheet, rects: [rect], rule }, move)),
    formats: conditionalFormats.flatMap((rule) => moveRule({ sheet, rects: rule.rects, rule }, move)),
  }));
  return (name: string): Pick<Sheet, "validations" | "conditionalFormats"> => {
    const isHere = ({ sheet }: { sheet: string }) => sameName(sheet, name);
    const origins = [...moved.filter(isHere), ...moved.filter((origin) => !isHere(origin))];
    return {
      validations: origins
        .flatMap(({ validations }) => validations.filter(isHere))
        .flatMap(({ rects, rule }) => rects.map((rect) => ({ rect, rule: reanchored(rule, rects[0] ?? rect, rect) }))),
      conditionalFormats: origins
        .flatMap(({ formats }) => formats.filter(isHere))
        .map(({ rects, rule }) => (rects === rule.rects ? rule : { ...rule, rects })),
    };
  };
}
