import { groupBy } from "../../base/lists.ts";
import { formatPosition } from "../../formula/address.ts";
import { around, overlaps } from "../../formula/rect.ts";
import type { Edit } from "../edit.ts";
import { findChart, findPivot } from "../edits/objects.ts";
import { findName } from "../edits/workbook.ts";
import type { Chart, Comment, Pivot } from "../objects.ts";
import { dataKey, sameData, sameRecord } from "../same-data.ts";
import type { DefinedName, Sheet, Snapshot } from "../snapshot.ts";
import { findTable } from "../tables.ts";

/** Only what cannot be changed into its like in `to`, and has to go first. */
export function removalsBetween(from: Sheet, to: Sheet): Edit[] {
  const sheet = to.name;
  const merges = missingFrom(to.merges, from.merges);
  const tables = from.tables.filter(({ name }) => !findTable(to, name));
  const pivots = from.objects.filter((one) => one.kind === "pivot" && !sameData(one, findPivot(to, one.name)));
  return [
    ...merges.map((rect): Edit => ({ kind: "set_merge", area: { sheet, ...rect }, merged: false })),
    ...tables.map(({ name }): Edit => ({ kind: "set_table", sheet, name, table: null })),
    ...pivots.map(({ name }): Edit => ({ kind: "set_pivot", sheet, name, pivot: null })),
  ];
}

/** The items of `wanted` that `present` lacks. */
function missingFrom<Item>(present: readonly Item[], wanted: readonly Item[], same = sameData): Item[] {
  if (present === wanted) return [];
  const shared = new Set(present);
  const others = wanted.filter((item) => !shared.has(item));
  const alike = groupBy(others.length > 0 ? present : [], dataKey);
  return others.filter((item) => !alike.get(dataKey(item))?.some((one) => same(item, one)));
}

export function tablesBetween(from: Sheet, to: Sheet): Edit[] {
  return missingFrom(from.tables, to.tables).map((table) => ({
    kind: "set_table",
    sheet: to.name,
    name: table.name,
    table,
  }));
}

function conditionalFormatsBetween(from: Sheet, to: Sheet): Edit[] {
  const edits: Edit[] = [];
  const place = { kind: "set_conditional_format", sheet: to.name } as const;
  const formats = [...from.conditionalFormats];
  const remove = (priority: number) =>
    edits.push({ ...place, old: formats.splice(priority, 1)[0] ?? null, format: null, priority });
  for (const [priority, format] of to.conditionalFormats.entries()) {
    const isNeeded = (other: unknown) =>
      to.conditionalFormats.slice(priority).some((later) => sameRecord(later, other));
    const isStillThere = formats.slice(priority).some((other) => sameRecord(other, format));
    while (isStillThere && !sameRecord(formats[priority], format)) remove(priority);
    if (isStillThere) continue;
    // Changing a rule keeps what we do not model of it, which removing and adding would not.
    const old = formats[priority]?.type === format.type && !isNeeded(formats[priority]) ? formats[priority] : undefined;
    formats.splice(priority, old ? 1 : 0, format);
    edits.push({ ...place, old: old ?? null, format, priority });
  }
  while (formats.length > to.conditionalFormats.length) remove(formats.length - 1);
  return edits;
}

function validationsBetween(from: Sheet, to: Sheet): Edit[] {
  const gone = missingFrom(to.validations, from.validations, sameRecord);
  const added = new Set(missingFrom(from.validations, to.validations, sameRecord));
  const wanted = to.validations.filter((one) => added.has(one) || gone.some(({ rect }) => overlaps(rect, one.rect)));
  // Only cells that end up with no rule, so that each edit is true of `to` by itself.
  const cleared = wanted.reduce(
    (left, { rect }) => left.flatMap((piece) => around(piece, rect)),
    gone.map(({ rect }) => rect),
  );
  return [...cleared.map((rect) => ({ rect, rule: null })), ...wanted].map(({ rect, rule }) => ({
    kind: "set_validation",
    area: { sheet: to.name, ...rect },
    rule,
  }));
}

function commentsBetween(from: Sheet, to: Sheet): Edit[] {
  const set = ({ row, column, ...comment }: Comment, keeps: boolean): Edit => ({
    kind: "set_comment",
    cell: { sheet: to.name, row, column },
    comment: keeps ? comment : null,
  });
  if (from.comments === to.comments) return [];
  const noted = new Set(to.comments.map(formatPosition));
  const gone = from.comments.filter((comment) => !noted.has(formatPosition(comment)));
  return [
    ...gone.map((one) => set(one, false)),
    ...missingFrom(from.comments, to.comments, sameRecord).map((one) => set(one, true)),
  ];
}

function restoreObject(from: Sheet, object: Chart | Pivot): Edit[] {
  const sheet = from.name;
  if (object.kind === "pivot") {
    const { kind: _, name, ...pivot } = object;
    return [{ kind: "set_pivot", sheet, name, pivot }];
  }
  const { kind: _, name, ...chart } = object;
  const set: Edit = { kind: "set_chart", sheet, name, chart };
  // A change cannot take a setting away, and not even a `source` makes one type of chart a combination again.
  const extra = Object.keys(findChart(from, name) ?? {}).filter((key) => !(key in object));
  const hasMore = chart.source ? extra.includes("type") : extra.length > 0;
  return hasMore ? [{ ...set, chart: null }, set] : [set];
}

export function objectsBetween(from: Sheet, to: Sheet): Edit[] {
  const sheet = to.name;
  const charts = from.objects.filter(({ kind, name }) => kind === "chart" && !findChart(to, name));
  return [
    ...missingFrom(from.merges, to.merges).map(
      (rect): Edit => ({ kind: "set_merge", area: { sheet, ...rect }, merged: true }),
    ),
    ...conditionalFormatsBetween(from, to),
    ...validationsBetween(from, to),
    ...commentsBetween(from, to),
    ...charts.map(({ name }): Edit => ({ kind: "set_chart", sheet, name, chart: null })),
    ...missingFrom(from.objects, to.objects).flatMap((object) => restoreObject(from, object)),
    ...(sameData(from.filter, to.filter) ? [] : [{ kind: "set_filter", sheet, filter: to.filter ?? null } as const]),
  ];
}

export function namesBetween(from: Snapshot, to: Snapshot): Edit[] {
  const set = ({ name, sheet, ...definition }: DefinedName, keeps: boolean): Edit => ({
    kind: "set_name",
    name,
    ...(sheet !== undefined && { sheet }),
    definition: keeps ? definition : null,
  });
  const gone = missingFrom(to.names, from.names).filter((name) => !findName(to, name));
  return [...gone.map((one) => set(one, false)), ...missingFrom(from.names, to.names).map((one) => set(one, true))];
}
