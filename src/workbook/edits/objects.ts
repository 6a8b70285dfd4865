import { omit } from "es-toolkit";
import { areaOf, type CellAddress, formatCell, sameName } from "../../formula/address.ts";
import { BROKEN } from "../../formula/follow.ts";
import { sameFormula } from "../../formula/normal-form.ts";
import type { Position, Rect } from "../../formula/rect.ts";
import { shiftPosition } from "../../formula/shift.ts";
import { withoutCells } from "../cells.ts";
import { AXES, SERIES_LISTS } from "../charts.ts";
import { refuse } from "../errors.ts";
import { mapChart, mapPivot } from "../formulas.ts";
import type { Chart, Comment, Pivot, Series } from "../objects.ts";
import { requireSheet } from "../resolve.ts";
import { sameData } from "../same-data.ts";
import { shiftObject } from "../shift/objects.ts";
import { topLeft } from "../shift/rules.ts";
import type { Sheet } from "../snapshot.ts";
import { agree, changeSheet, type EditKind, none, refuseDeleted, replaced, same, sheetOrEmpty } from "./kind.ts";

/** A new comment is a note or a thread, whichever the host can make. */
export interface SetComment {
  readonly kind: "set_comment";
  readonly cell: CellAddress;
  readonly comment: Omit<Comment, "row" | "column"> | null;
}

/** Makes, changes or deletes the chart called `name`. A change touches only what differs, so its styling stays. */
export interface SetChart {
  readonly kind: "set_chart";
  readonly sheet: string;
  readonly name: string;
  /** A new one has `rect`, `type` and `series`. One with a `source` comes from an inverse, and is the whole chart. */
  readonly chart: Omit<Chart, "kind" | "name"> | null;
}

/** Makes, replaces or deletes the pivot table called `name`. Excel fills its cells, and deleting empties them. */
export interface SetPivot {
  readonly kind: "set_pivot";
  readonly sheet: string;
  readonly name: string;
  readonly pivot: Omit<Pivot, "kind" | "name"> | null;
}

const LONGEST_COMMENT = 8_000;

export const findComment = (sheet: Sheet, { row, column }: Position): Comment | undefined =>
  sheet.comments.find((comment) => comment.row === row && comment.column === column);

function setComment(sheet: Sheet, { cell, comment }: SetComment): Sheet {
  const next = comment && { ...comment, row: cell.row, column: cell.column };
  return { ...sheet, comments: replaced(sheet.comments, findComment(sheet, cell), next) };
}

export const SET_COMMENT: EditKind<SetComment> = {
  isLocal: true,
  effect: () => "none",
  target: ({ cell }) => areaOf(cell),
  apply: (snapshot, edit) => changeSheet(snapshot, edit.cell.sheet, (sheet) => setComment(sheet, edit)),
  isUndoneByOpposite: () => true,
  opposite(before, edit) {
    const old = findComment(requireSheet(before, edit.cell.sheet), edit.cell);
    return old || edit.comment ? [{ ...edit, comment: old ? omit(old, ["row", "column"]) : null }] : [];
  },
  shift: (edit, shift) => [{ ...edit, cell: shiftPosition(edit.cell, shift) ?? refuseDeleted(areaOf(edit.cell)) }],
  mapFormulas: same,
  validate(_, { cell, comment }, { isProposal }) {
    if (isProposal && (comment?.text.length ?? 0) > LONGEST_COMMENT)
      refuse(`The comment for ${formatCell(cell)} is over ${LONGEST_COMMENT} characters. Shorten it.`);
  },
  differences: (snapshot, { cell, comment }) =>
    findComment(sheetOrEmpty(snapshot, cell.sheet), cell)?.text === comment?.text
      ? []
      : [`the comment on ${formatCell(cell)}`],
};

export const findChart = ({ objects }: Sheet, name: string): Chart | undefined =>
  objects.filter((object) => object.kind === "chart").find((chart) => sameName(chart.name, name));

function setChart(sheet: Sheet, { name, chart }: SetChart): Sheet {
  const old = findChart(sheet, name);
  const kept = chart?.source === undefined ? old : undefined;
  return { ...sheet, objects: replaced(sheet.objects, old, chart && { kind: "chart", name, ...kept, ...chart }) };
}

function sameSeries(a: readonly Series[], b: readonly Series[]): boolean {
  const same = ({ values, categories }: Series, other?: Series) =>
    sameFormula(values, other?.values ?? "") && agree(categories, other?.categories, sameFormula);
  return a.length === b.length && a.every((series, index) => same(series, b[index]));
}

function hasChart(sheet: Sheet, { name, chart }: SetChart): boolean {
  const present = findChart(sheet, name);
  if (!present || !chart) return !present && !chart;
  const keys = [
    "rect",
    "type",
    "title",
    ...AXES.flatMap(({ title, format }) => [title, format]),
    ...SERIES_LISTS,
  ] as const;
  return keys.every((key) => agree(present[key], chart[key])) && agree(present.series, chart.series, sameSeries);
}

export const SET_CHART: EditKind<SetChart> = {
  isLocal: true,
  effect: () => "none",
  covers: ({ chart }) => [chart?.rect],
  apply: (snapshot, edit) => changeSheet(snapshot, edit.sheet, (sheet) => setChart(sheet, edit)),
  opposite: none,
  shift: (edit, shift) => [{ ...edit, chart: edit.chart && shiftObject(edit.chart, shift) }],
  mapFormulas: (edit, rewrite) => ({
    ...edit,
    chart: edit.chart && mapChart(edit.chart, (text) => rewrite(text, edit.sheet)),
  }),
  formulas: ({ name, chart }, isProposal) =>
    ((isProposal && chart?.series) || [])
      .flatMap(({ values, categories }) => [values, categories ?? values])
      .map((formula) => [formula, () => `In the chart "${name}"`]),
  validate(before, { sheet, name, chart }, { isProposal }) {
    const isWhole = chart?.type && chart.rect && chart.series?.length;
    if (isProposal && chart && !isWhole && !findChart(requireSheet(before, sheet), name))
      refuse(`There is no chart "${name}" yet, and a new one needs a type, a place and data.`);
  },
  differences: (snapshot, edit) =>
    hasChart(sheetOrEmpty(snapshot, edit.sheet), edit) ? [] : [`the chart "${edit.name}"`],
};

export const findPivot = ({ objects }: Sheet, name: string): Pivot | undefined =>
  objects.filter((object) => object.kind === "pivot").find((pivot) => sameName(pivot.name, name));

function setPivot(sheet: Sheet, { name, pivot }: SetPivot): Sheet {
  const old = findPivot(sheet, name);
  const objects = replaced(sheet.objects, old, pivot && { kind: "pivot", name, ...pivot });
  return { ...(old?.rect ? withoutCells(sheet, old.rect) : sheet), objects };
}

/** A file keeps the old address of data that has been deleted. */
const sameSource = (a: string, b: string): boolean => a.includes(BROKEN) || b.includes(BROKEN) || sameFormula(a, b);

function hasPivot(sheet: Sheet, { name, pivot }: SetPivot): boolean {
  const present = findPivot(sheet, name);
  if (!present || !pivot) return !present && !pivot;
  return (
    agree(present.rect, pivot.rect, (a: Rect, b: Rect) => sameData(topLeft(a), topLeft(b))) &&
    agree(present.layout, pivot.layout, (a, b) => sameSource(a.data, b.data) && sameData(a, { ...b, data: a.data }))
  );
}

export const SET_PIVOT: EditKind<SetPivot> = {
  isLocal: true,
  covers: ({ pivot }) => [pivot?.rect],
  apply: (snapshot, edit) => changeSheet(snapshot, edit.sheet, (sheet) => setPivot(sheet, edit)),
  opposite: none,
  shift: (edit, shift) => [{ ...edit, pivot: edit.pivot && shiftObject(edit.pivot, shift) }],
  mapFormulas: (edit, rewrite) => ({
    ...edit,
    pivot: edit.pivot && mapPivot(edit.pivot, (text) => rewrite(text, edit.sheet)),
  }),
  formulas: ({ name, pivot }, isProposal) =>
    isProposal && pivot?.layout ? [[pivot.layout.data, () => `In the pivot table "${name}"`]] : [],
  validate: none,
  differences: (snapshot, edit) =>
    hasPivot(sheetOrEmpty(snapshot, edit.sheet), edit) ? [] : [`the pivot table "${edit.name}"`],
};
