import { sameName } from "../formula/address.ts";
import { sameFormula } from "../formula/normal-form.ts";
import { intersection, overlaps, type Position, type Rect } from "../formula/rect.ts";
import { cellsIn, withCells } from "./cells.ts";
import type {
  SetChart,
  SetComment,
  SetConditionalFormat,
  SetMerge,
  SetName,
  SetPivot,
  SetValidation,
} from "./object-edits.ts";
import type { Chart, Comment, Pivot } from "./objects.ts";
import type { ConditionalFormat } from "./rules.ts";
import { sameData } from "./same-data.ts";
import { reanchored } from "./shift-rules.ts";
import type { DefinedName, Sheet, Snapshot } from "./snapshot.ts";

export const rectOf = ({ top, left, bottom, right }: Rect): Rect => ({ top, left, bottom, right });

/** The list with `next` where `old` stood, or at its end. Either may be missing. */
function replaced<Item>(items: readonly Item[], old: Item | undefined, next: Item | null): Item[] {
  const all = old === undefined ? [...items, next] : items.map((item) => (item === old ? next : item));
  return all.filter((item) => item !== null);
}

export const findName = ({ names }: Snapshot, { name, sheet = "" }: Omit<DefinedName, "formula">) =>
  names.find((other) => sameName(other.name, name) && sameName(other.sheet ?? "", sheet));

export const findComment = (sheet: Sheet, { row, column }: Position): Comment | undefined =>
  sheet.comments.find((comment) => comment.row === row && comment.column === column);

export const findChart = ({ objects }: Sheet, name: string): Chart | undefined =>
  objects.filter((object) => object.kind === "chart").find((chart) => sameName(chart.name, name));

export const findPivot = ({ objects }: Sheet, name: string): Pivot | undefined =>
  objects.filter((object) => object.kind === "pivot").find((pivot) => sameName(pivot.name, name));

/** Equal but for how Excel spells their formulas. */
export function sameRule<Rule extends { readonly formulas: readonly string[] }>(a: Rule, b: Rule): boolean {
  return (
    sameData({ ...a, formulas: a.formulas.length }, { ...b, formulas: b.formulas.length }) &&
    a.formulas.every((formula, index) => sameFormula(formula, b.formulas[index] ?? ""))
  );
}

/** Where the sheet has this rule, or -1. Among equal rules, the one at `priority` is preferred. */
export function indexOfFormat({ conditionalFormats }: Sheet, format: ConditionalFormat, priority: number): number {
  const isIt = (other: ConditionalFormat | undefined) => other !== undefined && sameRule(other, format);
  return isIt(conditionalFormats[priority]) ? priority : conditionalFormats.findIndex(isIt);
}

export function setName(snapshot: Snapshot, edit: SetName): Snapshot {
  const { kind: _, definition, ...key } = edit;
  const old = findName(snapshot, key);
  return { ...snapshot, names: replaced(snapshot.names, old, definition && { ...key, ...definition }) };
}

export function setMerge(sheet: Sheet, { area, merged }: SetMerge): Sheet {
  const others = sheet.merges.filter((merge) => !overlaps(merge, area));
  return { ...sheet, merges: merged ? [...others, rectOf(area)] : others };
}

/** What is left of a rectangle around a hole. */
export function around(rect: Rect, hole: Rect): Rect[] {
  const gap = intersection(rect, hole);
  if (!gap) return [rect];
  const sides = [
    { ...rect, bottom: gap.top - 1 },
    { ...gap, left: rect.left, right: gap.left - 1 },
    { ...gap, left: gap.right + 1, right: rect.right },
    { ...rect, top: gap.bottom + 1 },
  ];
  return sides.filter(({ top, left, bottom, right }) => top <= bottom && left <= right);
}

export function setValidation(sheet: Sheet, { area, rule }: SetValidation): Sheet {
  const kept = sheet.validations.flatMap((old) =>
    around(old.rect, area).map((rect) => ({ rect, rule: reanchored(old.rule, old.rect, rect) })),
  );
  return { ...sheet, validations: rule ? [...kept, { rect: rectOf(area), rule }] : kept };
}

export function setConditionalFormat(sheet: Sheet, { old, format, priority }: SetConditionalFormat): Sheet {
  const removed = old ? indexOfFormat(sheet, old, priority) : -1;
  const others = sheet.conditionalFormats.filter((_, index) => index !== removed);
  return { ...sheet, conditionalFormats: format ? others.toSpliced(priority, 0, format) : others };
}

export function setComment(sheet: Sheet, { cell, comment }: SetComment): Sheet {
  const next = comment && { ...comment, row: cell.row, column: cell.column };
  return { ...sheet, comments: replaced(sheet.comments, findComment(sheet, cell), next) };
}

export function setChart(sheet: Sheet, { name, chart }: SetChart): Sheet {
  const old = findChart(sheet, name);
  const kept = chart?.source === undefined ? old : undefined;
  return { ...sheet, objects: replaced(sheet.objects, old, chart && { kind: "chart", name, ...kept, ...chart }) };
}

export function setPivot(sheet: Sheet, { name, pivot }: SetPivot): Sheet {
  const old = findPivot(sheet, name);
  const emptied = old?.rect
    ? [...cellsIn(sheet, old.rect)].map((placed) => ({ ...placed, cell: { value: null } }))
    : [];
  const objects = replaced(sheet.objects, old, pivot && { kind: "pivot", name, ...pivot });
  return { ...withCells(sheet, emptied), objects };
}
