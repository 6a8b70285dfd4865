import { pickBy } from "es-toolkit";
import type { ToolContext } from "../../agent/tool.ts";
import { graphOf } from "../../analysis/graph/graph.ts";
import { upstream } from "../../analysis/graph/upstream.ts";
import { says } from "../../analysis/lexicon/lexicon.ts";
import { whatIfAreas } from "../../analysis/saved/cases.ts";
import { outputLabel } from "../../analysis/structure/key-outputs.ts";
import { columnLabel } from "../../analysis/structure/labels.ts";
import { nearestStack } from "../../analysis/structure/stacks.ts";
import { widenings } from "../../analysis/widening.ts";
import type { Prediction, Trials, WhatIf } from "../../calc/what-if/questions.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  type CellAddress,
  cornerOf,
  formatArea,
  formatCell,
  formatPosition,
} from "../../formula/address.ts";
import {
  contains,
  covers,
  enclose,
  overlaps,
  type Position,
  positionsIn,
  sizeOf,
  WHOLE_SHEET,
} from "../../formula/rect.ts";
import { findCell, styleAt } from "../../workbook/cells.ts";
import { type Content, type Edit, setCellsOf } from "../../workbook/edit.ts";
import { formatEdits } from "../../workbook/edits/format.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { isError, type Snapshot, type Value } from "../../workbook/snapshot.ts";
import { changeStyle, type StyleChange } from "../../workbook/style.ts";

export const NO_DATA_TABLES = "An add-in cannot make a data table in Excel";

/** One cell of a table. */
export interface Entry {
  /** What it will show. */
  readonly value: Value;
  /** What is entered, if not that. */
  readonly content?: Content;
  readonly style?: StyleChange;
}

export const BLANK: Entry = { value: null };
/** Takes off whatever an earlier table of ours may have set. */
const PLAIN: StyleChange = { numberFormat: null, bold: null, italic: null, fontColor: null, horizontal: null };

/** Away from its timeline a period's bare number says nothing, so "Sale price, 5" becomes "Sale price, Year 5". */
export function labelFor(snapshot: Snapshot, cell: CellAddress): string {
  const label = outputLabel(snapshot, cell) ?? formatCell(cell);
  const sheet = requireSheet(snapshot, cell.sheet);
  const stack = nearestStack(sheet, cell.row, cell.column);
  const period = columnLabel(sheet, cell.row, cell.column) ?? "";
  if (!stack?.run.timeline || !/^\d{1,3}$/.test(period) || !label.endsWith(`, ${period}`)) return label;
  const unit = Array.from(sheet.rows.get(stack.top)?.values() ?? [], ({ value }) => value).find(
    (word) => typeof word === "string" && /^\S+$/.test(word) && says("periods", word),
  );
  return `${label.slice(0, -period.length)}${unit ?? "period"} ${period}`;
}

/** A figure that looks as it does in the cell that it stands for. */
export const figureLike = (snapshot: Snapshot, cell: CellAddress, value: Value, style?: StyleChange): Entry => ({
  value,
  style: { numberFormat: findCell(snapshot, cell)?.style?.numberFormat ?? null, ...style },
});

export const linkTo = (snapshot: Snapshot, cell: CellAddress, value: Value): Entry => ({
  ...figureLike(snapshot, cell, value),
  content: { formula: `=${formatCell(cell)}` },
});

/** On the workbook as the card's earlier calls will leave it. */
export async function tryCases({ workbook, card, examiner, signal }: ToolContext, question: WhatIf): Promise<Trials> {
  const before = await (card?.workbook ?? workbook).read({ signal });
  return examiner.whatIf(before, { ...question, first: card?.edits }, { signal });
}

export function known(prediction: Prediction | undefined, cell: CellAddress): Value {
  if (prediction && "value" in prediction) return prediction.value;
  refuse(`Cannot predict ${formatCell(cell)} (${prediction?.reason}), so no table was made.`);
}

export const typedResult = (value: Value): Value => (isError(value) ? "n/a" : value);

/** The rows of results as one data table, whose input cells are on its own sheet. */
export function asDataTable(
  results: readonly (readonly Entry[])[],
  inputs: { row?: CellAddress; column?: CellAddress },
) {
  const span = { rows: results.length, columns: results[0]?.length ?? 0 };
  const formula = `=TABLE(${[inputs.row, inputs.column].map((cell) => (cell ? formatPosition(cell) : "")).join(",")})`;
  return results.map((row, down) =>
    row.map(
      (entry, across): Entry => ({
        ...entry,
        content: down + across === 0 ? { formula, mode: "data-table", span } : { value: null },
      }),
    ),
  );
}

export function dataTableNotes({ calculation }: Snapshot): string[] {
  return calculation.mode === "automatic"
    ? []
    : ["In this workbook's calculation mode, Excel updates a data table only on F9."];
}

/** LibreOffice gives a data table over a loop no results, and on a full recalculation leaves its trials in the model. */
export const passesThroughLoop = (snapshot: Snapshot, reads: readonly Area[]): boolean =>
  graphOf(snapshot)
    .cycles()
    .some((cells) => cells.slice(0, 1).some((cell) => reads.some((read) => areasOverlap(read, areaOf(cell)))));

export function tableArea(range: Area, height: number, width: number): Area {
  const area = { ...range, bottom: range.top + height - 1, right: range.left + width - 1 };
  if (!covers(WHOLE_SHEET, area)) refuse(`The table runs off the edge of the sheet from ${formatArea(range)}.`);
  if (sizeOf(range) > 1 && !covers(range, area))
    refuse(
      `With its caption and headings the table fills ${formatArea(area)}. Give that range, or just its top-left cell.`,
    );
  return area;
}

/** An earlier table of ours that starts in the same cell, which a new one replaces whole. */
export const replacedBy = (snapshot: Snapshot, area: Area): Area | undefined =>
  whatIfAreas(snapshot).find((old) => formatCell(cornerOf(old)) === formatCell(cornerOf(area)));

/** All that the outputs read. The table must lie apart from that, or it would feed its own results. */
export function readsApartFrom(
  snapshot: Snapshot,
  area: Area,
  inputs: readonly Area[],
  outputs: readonly CellAddress[],
) {
  const reads = upstream(graphOf(snapshot), outputs.map(areaOf));
  const places = [area, replacedBy(snapshot, area) ?? area];
  const isCovered = (other: Area) => places.some((place) => areasOverlap(place, other));
  const covered = [...outputs.map(areaOf), ...inputs].find(isCovered);
  if (covered) refuse(`The table would fill ${formatArea(area)}, over ${formatArea(covered)}. Put it elsewhere.`);
  const read = reads.find(isCovered);
  if (read)
    refuse(
      `The table would fill ${formatArea(area)}, and its outputs are calculated from ${formatArea(read)}. Put it elsewhere.`,
    );
  return reads;
}

/** Writes and formats the rows, and widens the columns that are too narrow for any but the first, the caption. */
export async function tableEdits(
  { workbook, signal }: ToolContext,
  area: Area,
  rows: readonly (readonly Entry[])[],
): Promise<Edit[]> {
  const old = replacedBy(await workbook.read({ signal }), area);
  const whole = { ...area, ...enclose(area, old ?? area) };
  const snapshot = await workbook.read({ formats: [whole], signal });
  const sheet = requireSheet(snapshot, area.sheet);
  const obstacle = [...sheet.merges, ...sheet.tables.map(({ rect }) => rect)].find((rect) => overlaps(rect, area));
  if (obstacle)
    refuse(
      `The table would fill ${formatArea(area)}, where ${formatArea({ ...area, ...obstacle })} is merged or an Excel table. Put it elsewhere.`,
    );
  const entryAt = (row: number, column: number): Entry | undefined =>
    rows[row - area.top]?.[column - area.left] ??
    ([area, old].some((one) => one && contains(one, row, column)) ? BLANK : undefined);
  const write = setCellsOf(whole, (row, column) => {
    const entry = entryAt(row, column);
    return entry ? (entry.content ?? { value: entry.value }) : null;
  });
  // Only what differs, so that the card lists no format that stays as it is.
  const changeAt = ({ row, column }: Position): StyleChange => {
    const wanted = { ...(old && contains(old, row, column) && PLAIN), ...entryAt(row, column)?.style };
    const present = styleAt(sheet, row, column);
    return pickBy(wanted, (setting, key) => (setting ?? undefined) !== present?.[key]);
  };
  const formats = formatEdits(area.sheet, positionsIn(whole), (position) => {
    const change = changeAt(position);
    return Object.keys(change).length > 0 ? change : undefined;
  });
  const shown = [...positionsIn({ ...area, top: area.top + 1 })].map((at) => {
    const style = changeStyle(styleAt(sheet, at.row, at.column), changeAt(at));
    return { ...at, cell: { value: entryAt(at.row, at.column)?.value ?? null, style } };
  });
  return [write, ...formats, ...widenings(snapshot, sheet, shown)];
}
