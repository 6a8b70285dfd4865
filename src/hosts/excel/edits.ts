import { splitWhere } from "../../base/lists.ts";
import { formatArea, formatCell } from "../../formula/address.ts";
import { type Edit, type EditsByKind, sheetOf } from "../../workbook/edit.ts";
import { none, sheetOrEmpty } from "../../workbook/edits/kind.ts";
import { findChart, findComment } from "../../workbook/edits/objects.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { findTable } from "../../workbook/tables.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { forEach, type Job } from "./batches.ts";
import {
  hiddenAmong,
  lostByCalculation,
  lostByChangingChart,
  lostByDeletingLines,
  lostByFormatting,
  lostByMerging,
  lostByRemoving,
  lostByWriting,
  type Scene,
} from "./irreversible.ts";
import { failedWith, type Link } from "./link.ts";
import { setComment } from "./objects/comments.ts";
import { setConditionalFormat } from "./objects/conditional-formats.ts";
import { setFilter } from "./objects/filters.ts";
import { setPivot } from "./objects/pivots.ts";
import { setTable } from "./objects/tables.ts";
import { setValidation } from "./objects/validations.ts";
import { setChart } from "./objects/write-charts.ts";
import { writeParts } from "./parts.ts";
import { refusedChart, refusedPivot, refusedRemoval, refusedTable } from "./refusal.ts";
import {
  addSheet,
  deleteLines,
  groupLines,
  insertLines,
  queueCalculation,
  queueLines,
  queueWidth,
  removeSheet,
  renameSheet,
  setMerge,
  setName,
  setSheet,
} from "./structure.ts";
import { writeCells } from "./write-cells.ts";
import { writeFormats } from "./write-formats.ts";
import { Writer } from "./writer.ts";

interface Turn {
  readonly link: Link;
  readonly defaultFont: Snapshot["defaultFont"];
  readonly signal: AbortSignal | undefined;
}

/** All that this host knows of a kind of edit. */
type InExcel<Own> = {
  /** Why undo could not restore what it replaces: Office.js can destroy more than it can make. */
  losses(edit: Own, scene: Scene): string[];
  /** Why, as a step of an undo, it would not bring back what was there. What is `partial` comes from an inverse. */
  shortfall?(step: Own, sheet: Sheet): string | false | undefined;
  /** What Office.js cannot do, though Excel can. */
  refusal?(edit: Own, sheet: Sheet): string | undefined;
  /** What has to be read again, if less than formats too. */
  readonly outdates?: "nothing" | "cells";
  /** Excel reports formats as changed, though it has no target. */
  readonly echoesFormats?: true;
} & (
  | {
      /** Consecutive ones share their round trips. */
      writeRun(edits: Own[], turn: Turn): Promise<unknown>;
    }
  | {
      write(writer: Writer, edit: Own, turn: Turn): Promise<unknown>;
      /** Its inverse does harm unless it landed, and whether it did shows in its first step alone. */
      readonly isAllOrNothing?: true;
    }
);

const queued =
  <Own>(queue: Job<Own, unknown>["queue"]) =>
  (edits: Own[], { link, signal }: Turn) =>
    forEach(link, edits, { queue, signal });

const KINDS: { readonly [Kind in keyof EditsByKind]: InExcel<EditsByKind[Kind]> } = {
  set_cells: {
    writeRun: (edits, { link, signal }) => writeCells(link, edits, signal),
    losses: lostByWriting,
    outdates: "cells",
  },
  format: {
    writeRun: (edits, { link, defaultFont, signal }) => writeFormats(link, edits, defaultFont, signal),
    losses: lostByFormatting,
  },
  set_part: {
    writeRun: (edits, { link, signal }) => writeParts(link, edits, signal),
    losses: none,
    outdates: "nothing",
  },
  set_calculation: { writeRun: queued(queueCalculation), losses: lostByCalculation, outdates: "nothing" },
  set_column_width: {
    writeRun: queued(queueWidth),
    losses: ({ left, right }, { sheet }) =>
      hiddenAmong(sheet, { axis: "columns", first: left, last: right }, "Setting a width shows the"),
  },
  set_lines: {
    writeRun: queued(queueLines),
    losses: (edit, { sheet }) =>
      edit.change.height === undefined ? [] : hiddenAmong(sheet, edit, "Setting a height shows the"),
  },
  group_lines: { write: groupLines, isAllOrNothing: true, losses: none },
  insert_lines: { write: insertLines, isAllOrNothing: true, losses: none, echoesFormats: true },
  delete_lines: { write: deleteLines, isAllOrNothing: true, losses: lostByDeletingLines },
  add_sheet: { write: addSheet, isAllOrNothing: true, losses: none },
  remove_sheet: { write: removeSheet, isAllOrNothing: true, losses: lostByRemoving, refusal: refusedRemoval },
  rename_sheet: { write: renameSheet, isAllOrNothing: true, losses: none },
  set_sheet: { write: setSheet, losses: none },
  set_name: { write: (_, edit, { link, signal }) => setName(link, edit, signal), losses: none },
  set_merge: { write: setMerge, losses: lostByMerging },
  set_filter: { write: setFilter, losses: none },
  set_validation: { write: setValidation, losses: none },
  set_conditional_format: {
    write: setConditionalFormat,
    isAllOrNothing: true,
    echoesFormats: true,
    losses: none,
    shortfall: ({ format }, { name: sheet }) =>
      format?.partial &&
      `The conditional format of ${format.rects.map((rect) => formatArea({ sheet, ...rect })).join(", ")} has settings that undo cannot make again.`,
  },
  set_comment: {
    write: setComment,
    losses: none,
    shortfall: ({ cell, comment }, sheet) =>
      comment?.partial &&
      !findComment(sheet, cell) &&
      `Undo would put back the comment on ${formatCell(cell)} in your name, and without any replies.`,
  },
  set_links: { writeRun: async () => {}, losses: none, refusal: () => "Links cannot be moved in Excel yet." },
  // Office.js reads no sparkline, so no Snapshot of this host has one to move.
  set_sparklines: { writeRun: async () => {}, losses: none, outdates: "nothing" },
  recall: { writeRun: async () => {}, losses: none, outdates: "nothing" },
  carry: { writeRun: async () => {}, losses: none, outdates: "nothing" },
  set_table: {
    write: setTable,
    echoesFormats: true,
    losses: none,
    refusal: refusedTable,
    shortfall: ({ name, table }, sheet) =>
      table?.partial &&
      !findTable(sheet, name) &&
      `Undo cannot make the table ${name} again with its totals row, or without a header row.`,
  },
  set_chart: {
    write: setChart,
    losses: lostByChangingChart,
    refusal: refusedChart,
    shortfall: ({ name, chart }, sheet) =>
      chart?.partial &&
      !findChart(sheet, name) &&
      `Undo would bring back the chart ${name} without its styling, or not at all.`,
  },
  set_pivot: {
    write: setPivot,
    echoesFormats: true,
    losses: none,
    refusal: refusedPivot,
    shortfall: ({ name, pivot }) =>
      pivot?.partial && `Undo would bring back the pivot table ${name} without its settings, or not at all.`,
  },
};

export const inExcel = (edit: Edit): InExcel<Edit> => KINDS[edit.kind];

const homeOf = (snapshot: Snapshot, edit: Edit): Sheet => sheetOrEmpty(snapshot, sheetOf(edit) ?? "");

export function refusal(transaction: Transaction): string | undefined {
  for (const [before, edit] of transaction) {
    const reason = inExcel(edit).refusal?.(edit, homeOf(before, edit));
    if (reason) return reason;
  }
  return undefined;
}

/** What each edit destroys, and the objects that the undo, tried on a copy, would make from less than they were. */
export function irreversible(transaction: Transaction): string[] {
  const resized = transaction.edits.flatMap((edit) => (edit.kind === "set_table" ? edit.name : []));
  const losses = [...transaction].flatMap(([before, edit]) =>
    inExcel(edit).losses(edit, { before, sheet: homeOf(before, edit), resized }),
  );
  const undo = transaction.inverse.some((step) => inExcel(step).shortfall)
    ? [...new Transaction(transaction.after, transaction.inverse)]
    : [];
  const shortfalls = undo.flatMap(([before, step]) => inExcel(step).shortfall?.(step, homeOf(before, step)) || []);
  return [...new Set([...losses, ...shortfalls])];
}

/**
 * `stop` is heeded only until something has been written, since stopping later would leave a part that could not be
 * put back until the user leaves the cell anyway. A failure says in `reached` how many edits may have landed.
 */
export async function writeEdits(
  link: Link,
  edits: readonly Edit[],
  defaultFont: Snapshot["defaultFont"],
  stop?: AbortSignal,
): Promise<void> {
  let done = 0;
  for (const run of splitWhere(edits, (last, next) => last.kind !== next.kind || "write" in inExcel(next))) {
    const [edit] = run;
    if (!edit) continue;
    const [kind, turn] = [inExcel(edit), { link, defaultFont, signal: done === 0 ? stop : undefined }];
    const writer = new Writer(link, sheetOf(edit) ?? "", turn.signal);
    try {
      await ("write" in kind ? kind.write(writer, edit, turn) : kind.writeRun(run, turn));
    } catch (error) {
      const isWhollyRefused = "write" in kind && (kind.isAllOrNothing || failedWith(error, "AccessDenied"));
      const reached = done + (isWhollyRefused && !writer.hasWritten ? 0 : run.length);
      throw error instanceof Error && error !== stop?.reason ? Object.assign(error, { reached }) : error;
    }
    done += run.length;
  }
}
