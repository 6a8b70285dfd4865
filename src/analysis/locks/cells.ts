import { isEqual, union } from "es-toolkit";
import { someOf } from "../../base/wording.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { toPattern } from "../../formula/pattern.ts";
import { covers, enclose, intersection, overlaps, type Rect, rectAt, sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import { linesRect } from "../../formula/shift.ts";
import { cellsIn, spanRect } from "../../workbook/cells.ts";
import { contentsBetween, formatsBetween } from "../../workbook/diff/cells.ts";
import { linesOf } from "../../workbook/lines.ts";
import { dataKey, sameData } from "../../workbook/same-data.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import { sameStyle } from "../../workbook/style.ts";

/** Something that lies on cells, with a key that does not depend on which of them. */
type Fixture = readonly [rect: Rect | undefined, key: unknown];

const relative = (formulas: readonly string[], { top, left }: Rect = WHOLE_SHEET) =>
  formulas.map((formula) => toPattern(formula, { row: top, column: left }));

const FIXTURES: Readonly<Record<string, (sheet: Sheet) => Fixture[]>> = {
  merges: ({ merges }) => merges.map((rect) => [rect, rect]),
  comments: ({ comments }) => comments.map((comment) => [rectAt(comment), comment]),
  links: ({ links }) => links.map(({ rect, ...link }) => [rect, link]),
  sparklines: ({ sparklines }) => sparklines.map((sparkline) => [sparkline.rect, sparkline]),
  table: ({ tables }) => tables.map(({ rect }) => [rect, {}]),
  validation: ({ validations }) =>
    validations.map(({ rect, rule }) => [rect, { ...rule, formulas: relative(rule.formulas, rect) }]),
  "conditional formats": ({ conditionalFormats }) =>
    conditionalFormats.flatMap(({ rects, formulas, ...rule }) =>
      rects.map((rect): Fixture => [rect, { ...rule, formulas: relative(formulas, rects[0]) }]),
    ),
  "pivot table": ({ objects }) => objects.filter(({ kind }) => kind === "pivot").map((one) => [one.rect, one]),
};

/** How much of the area each covers, and where. A rule that was split or extended elsewhere covers the same. */
function coverageOf(fixtures: readonly Fixture[], area: Area) {
  const coverage = new Map<string, { size: number; box: Rect }>();
  for (const [rect, data] of fixtures) {
    const shared = rect && intersection(rect, area);
    if (!shared) continue;
    const key = dataKey(data);
    const { size, box } = coverage.get(key) ?? { size: 0, box: shared };
    coverage.set(key, { size: size + sizeOf(shared), box: enclose(box, shared) });
  }
  return coverage;
}

/** A line's format reaches its blank cells. Its size and whether it shows belong to a lock only if all of it does. */
function changesLines(from: Sheet, to: Sheet, area: Area): boolean {
  return (["rows", "columns"] as const).some((axis) => {
    const [old, lines] = [linesOf(from, axis), linesOf(to, axis)];
    const differs = (index: number) => {
      const [rect, was, is] = [linesRect(axis, [index, index]), old.get(index), lines.get(index)];
      return covers(area, rect) ? !sameData(was, is) : overlaps(area, rect) && !sameStyle(was?.style, is?.style);
    };
    return old !== lines && union([...old.keys()], [...lines.keys()]).some(differs);
  });
}

/** What differs in an area between two versions of its sheet, in words. Results do not count. */
export function differenceIn(from: Sheet, to: Sheet, area: Area): string | undefined {
  if (from === to) return undefined;
  const placesOf = (rects: readonly Rect[]) =>
    someOf(rects.flatMap((rect) => intersection(rect, area) ?? []).map((rect) => formatArea({ ...area, ...rect })));
  const written = contentsBetween(from, to).map((edit) => edit.area);
  // Spilled cells go with their formula, wherever that stands.
  const spills = written.flatMap((rect) => [...cellsIn(from, rect)].filter(({ cell }) => cell.span).map(spanRect));
  const contents = placesOf(written) || placesOf(spills);
  if (contents) return contents;
  const formats = placesOf(formatsBetween(from, to).map((edit) => edit.area));
  if (formats) return `the format of ${formats}`;
  if (changesLines(from, to, area)) return "its rows or columns";
  const [changed] =
    Object.entries(FIXTURES).find(([, on]) => !isEqual(coverageOf(on(from), area), coverageOf(on(to), area))) ?? [];
  return changed && `its ${changed}`;
}
