import { formatArea } from "../../formula/address.ts";
import { LAST_ROW } from "../../formula/rect.ts";
import { type Edit, type SetCalculation, type SetColumnWidth, sheetOf } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { forEach } from "./batches.ts";
import { failedWith } from "./failure.ts";
import { type Link, noResult } from "./link.ts";
import { setComment } from "./objects/comments.ts";
import { setConditionalFormat } from "./objects/conditional-formats.ts";
import { setFilter } from "./objects/filters.ts";
import { setName } from "./objects/names.ts";
import { setPivot } from "./objects/pivots.ts";
import { setTable } from "./objects/tables.ts";
import { setValidation } from "./objects/validations.ts";
import { setChart } from "./objects/write-charts.ts";
import { writeParts } from "./parts.ts";
import { rangeOf } from "./ranges.ts";
import {
  addSheet,
  deleteLines,
  groupLines,
  insertLines,
  removeSheet,
  renameSheet,
  setLines,
  setMerge,
  setSheet,
} from "./structure.ts";
import { CALCULATION_MODES } from "./vocabulary.ts";
import { writeCells } from "./write-cells.ts";
import { writeFormats } from "./write-formats.ts";
import { Writer } from "./writer.ts";

/** Consecutive edits of one of these kinds share their round trips. */
const IN_RUNS: readonly Edit["kind"][] = ["set_cells", "format", "set_column_width", "set_part", "set_calculation"];

/** Their inverses do harm unless they landed, and whether they did shows in their first step alone. */
const ALL_OR_NOTHING: readonly Edit["kind"][] = [
  "insert_lines",
  "delete_lines",
  "group_lines",
  "add_sheet",
  "remove_sheet",
  "rename_sheet",
  "set_conditional_format",
];

function queueWidth(context: Excel.RequestContext, { sheet, left, right, width }: SetColumnWidth) {
  context.trace(`set the width of ${formatArea({ sheet, left, right, top: 0, bottom: LAST_ROW })}`);
  const { format } = rangeOf(context, { sheet, left, right, top: 0, bottom: 0 });
  if (width === null) format.useStandardWidth = true;
  else format.columnWidth = width;
  return noResult;
}

function queueCalculation(context: Excel.RequestContext, { change }: SetCalculation) {
  const { application } = context.workbook;
  context.trace("change the calculation settings");
  if (change.mode !== undefined) application.calculationMode = CALCULATION_MODES[change.mode];
  if (change.iterate !== undefined) application.iterativeCalculation.enabled = change.iterate;
  if (change.maxIterations !== undefined) application.iterativeCalculation.maxIteration = change.maxIterations;
  if (change.maxChange !== undefined) application.iterativeCalculation.maxChange = change.maxChange;
  return noResult;
}

function leading<Kind extends Edit["kind"]>(edits: readonly Edit[], kind: Kind): Extract<Edit, { kind: Kind }>[] {
  const end = edits.findIndex((edit) => edit.kind !== kind);
  return edits
    .slice(0, end < 0 ? undefined : end)
    .filter((edit): edit is Extract<Edit, { kind: Kind }> => edit.kind === kind);
}

interface Turn {
  readonly link: Link;
  readonly writer: Writer;
  readonly run: readonly Edit[];
  readonly defaultFont: Snapshot["defaultFont"];
  readonly signal: AbortSignal | undefined;
}

function write(edit: Edit, { link, writer, run, defaultFont, signal }: Turn): Promise<unknown> {
  switch (edit.kind) {
    case "set_cells":
      return writeCells(link, leading(run, edit.kind), signal);
    case "format":
      return writeFormats(link, leading(run, edit.kind), defaultFont, signal);
    case "set_part":
      return writeParts(link, leading(run, edit.kind), signal);
    case "set_column_width":
      return forEach(link, leading(run, edit.kind), { queue: queueWidth, signal });
    case "set_calculation":
      return forEach(link, leading(run, edit.kind), { queue: queueCalculation, signal });
    case "set_name":
      return setName(link, edit, signal);
    case "insert_lines":
      return insertLines(writer, edit);
    case "delete_lines":
      return deleteLines(writer, edit);
    case "set_lines":
      return setLines(writer, edit);
    case "group_lines":
      return groupLines(writer, edit);
    case "add_sheet":
      return addSheet(writer, edit);
    case "remove_sheet":
      return removeSheet(writer, edit);
    case "rename_sheet":
      return renameSheet(writer, edit);
    case "set_sheet":
      return setSheet(writer, edit);
    case "set_merge":
      return setMerge(writer, edit);
    case "set_table":
      return setTable(writer, edit);
    case "set_filter":
      return setFilter(writer, edit);
    case "set_validation":
      return setValidation(writer, edit);
    case "set_conditional_format":
      return setConditionalFormat(writer, edit);
    case "set_comment":
      return setComment(writer, edit);
    case "set_chart":
      return setChart(writer, edit);
    case "set_pivot":
      return setPivot(writer, edit);
  }
}

/**
 * `signal` is heeded only until something has been written, since stopping later would leave a part that could not be
 * put back until the user leaves the cell anyway. A failure says in `reached` how many edits may have landed.
 */
export async function writeEdits(
  link: Link,
  edits: readonly Edit[],
  defaultFont: Snapshot["defaultFont"],
  stop?: AbortSignal,
): Promise<void> {
  for (const [index, edit] of edits.entries()) {
    const isRun = IN_RUNS.includes(edit.kind);
    if (isRun && edit.kind === edits[index - 1]?.kind) continue;
    const run = isRun ? leading(edits.slice(index), edit.kind) : [edit];
    const signal = index === 0 ? stop : undefined;
    const writer = new Writer(link, sheetOf(edit) ?? "", signal);
    try {
      await write(edit, { link, writer, run, defaultFont, signal });
    } catch (error) {
      const isWhollyRefused = ALL_OR_NOTHING.includes(edit.kind) || (!isRun && failedWith(error, "AccessDenied"));
      const landed = isWhollyRefused && !writer.hasWritten ? 0 : run.length;
      throw error instanceof Error && error !== stop?.reason
        ? Object.assign(error, { reached: index + landed })
        : error;
    }
  }
}
