import { formatArea, formatCell, quoteSheet } from "../formula/address.ts";
import { sameFormula } from "../formula/normal-form.ts";
import { intersection, overlaps, type Rect, sizeOf } from "../formula/rect.ts";
import type { ObjectEdit, SetChart, SetConditionalFormat, SetPivot, SetValidation } from "./object-edits.ts";
import type { Series } from "./objects.ts";
import { sameData } from "./same-data.ts";
import { findChart, findComment, findName, findPivot, indexOfFormat, rectOf, sameRule } from "./set-objects.ts";
import { reanchored, topLeft } from "./shift-rules.ts";
import type { Sheet, Snapshot } from "./snapshot.ts";
import { findTable } from "./tables.ts";

/** What a host cannot read is absent, and is taken to agree. */
const agree = <Item>(a: Item | undefined, b: Item | undefined, same: (a: Item, b: Item) => boolean = sameData) =>
  a === undefined || b === undefined || same(a, b);

function hasValidation({ validations }: Sheet, { area, rule }: SetValidation): boolean {
  let covered = 0;
  for (const present of validations) {
    const shared = intersection(present.rect, area);
    if (!shared) continue;
    if (!rule || !sameRule(reanchored(present.rule, present.rect, shared), reanchored(rule, area, shared)))
      return false;
    covered += sizeOf(shared);
  }
  return !rule || covered === sizeOf(area);
}

function hasFormat(sheet: Sheet, { old, format, priority }: SetConditionalFormat): boolean {
  const replacesItself = old && format && sameRule(old, format);
  if (old && !replacesItself && indexOfFormat(sheet, old, priority) >= 0) return false;
  return !format || indexOfFormat(sheet, format, priority) >= 0;
}

function sameSeries(a: readonly Series[], b: readonly Series[]): boolean {
  const same = ({ values, categories }: Series, other?: Series) =>
    sameFormula(values, other?.values ?? "") && agree(categories, other?.categories, sameFormula);
  return a.length === b.length && a.every((series, index) => same(series, b[index]));
}

function hasChart(sheet: Sheet, { name, chart }: SetChart): boolean {
  const present = findChart(sheet, name);
  if (!present || !chart) return !present && !chart;
  const keys = ["rect", "type", "title", "categoryTitle", "valueTitle"] as const;
  return keys.every((key) => agree(present[key], chart[key])) && agree(present.series, chart.series, sameSeries);
}

function hasPivot(sheet: Sheet, { name, pivot }: SetPivot): boolean {
  const present = findPivot(sheet, name);
  if (!present || !pivot) return !present && !pivot;
  return (
    agree(present.rect, pivot.rect, (a: Rect, b: Rect) => sameData(topLeft(a), topLeft(b))) &&
    agree(present.layout, pivot.layout, (a, b) => sameFormula(a.data, b.data) && sameData(a, { ...b, data: a.data }))
  );
}

/** Whether the workbook is as the edit would leave it. `sheet` is the one that the edit names. */
export function hasObject(snapshot: Snapshot, sheet: Sheet, edit: ObjectEdit): boolean {
  switch (edit.kind) {
    case "set_merge": {
      const merges = sheet.merges.filter((merge) => overlaps(merge, edit.area));
      return sameData(merges, edit.merged ? [rectOf(edit.area)] : []);
    }
    case "set_name": {
      const [present, wanted] = [findName(snapshot, edit), edit.definition];
      if (!present || !wanted) return !present && !wanted;
      return sameFormula(present.formula, wanted.formula) && present.hidden === wanted.hidden;
    }
    case "set_table":
      return sameData(findTable(sheet, edit.table?.name ?? edit.name) ?? null, edit.table);
    case "set_filter":
      return sameData(sheet.filter ?? null, edit.filter);
    case "set_validation":
      return hasValidation(sheet, edit);
    case "set_conditional_format":
      return hasFormat(sheet, edit);
    case "set_comment":
      return findComment(sheet, edit.cell)?.text === edit.comment?.text;
    case "set_chart":
      return hasChart(sheet, edit);
    case "set_pivot":
      return hasPivot(sheet, edit);
  }
}

/** What the edit sets, named for a reader. */
export function objectName(edit: ObjectEdit): string {
  switch (edit.kind) {
    case "set_merge":
      return `the merging of ${formatArea(edit.area)}`;
    case "set_name":
      return `the name ${edit.name}`;
    case "set_table":
      return `the table ${edit.name}`;
    case "set_filter":
      return `the filter on ${quoteSheet(edit.sheet)}`;
    case "set_validation":
      return `the validation of ${formatArea(edit.area)}`;
    case "set_conditional_format": {
      const rect = (edit.format ?? edit.old)?.rects[0];
      return `a conditional format on ${rect ? formatArea({ ...rect, sheet: edit.sheet }) : quoteSheet(edit.sheet)}`;
    }
    case "set_comment":
      return `the comment on ${formatCell(edit.cell)}`;
    case "set_chart":
      return `the chart "${edit.name}"`;
    case "set_pivot":
      return `the pivot table "${edit.name}"`;
  }
}
