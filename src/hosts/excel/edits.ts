import { formatArea, formatCell, quoteSheet } from "../../formula/address.ts";
import type { Edit, EditsByKind } from "../../workbook/edit.ts";
import { none } from "../../workbook/edits/kind.ts";
import { findChart, findComment } from "../../workbook/edits/objects.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { findTable } from "../../workbook/tables.ts";
import { forEach, type Job } from "./batches.ts";
import {
  hiddenAmong,
  lostByCalculation,
  lostByCarrying,
  lostByChangingChart,
  lostByDeletingLines,
  lostByFormatting,
  lostByMerging,
  lostByRemoving,
  lostByWriting,
  type Scene,
} from "./irreversible.ts";
import type { Lack } from "./lacks.ts";
import type { Link } from "./link.ts";
import { isNote, setComment } from "./objects/comments.ts";
import { setConditionalFormat } from "./objects/conditional-formats.ts";
import { setFilter } from "./objects/filters.ts";
import { setLinks } from "./objects/links.ts";
import { setName } from "./objects/names.ts";
import { CUSTOM_PAPER, setPage } from "./objects/page.ts";
import { setPivot } from "./objects/pivots.ts";
import { setTable } from "./objects/tables.ts";
import { setValidation } from "./objects/validations.ts";
import { setChart } from "./objects/write-charts.ts";
import { writeParts } from "./parts.ts";
import { refusedChart, refusedName, refusedPivot, refusedRemoval, refusedTable } from "./refusal.ts";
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
  setSheet,
} from "./structure.ts";
import { writeCells } from "./write-cells.ts";
import { writeFormats } from "./write-formats.ts";
import type { Writer } from "./writer.ts";

export interface Turn {
  readonly link: Link;
  /** The workbook as last read. */
  readonly known: Snapshot;
  /** That read was the one for these edits, and nothing has changed since. */
  readonly isFresh: boolean;
  readonly signal: AbortSignal | undefined;
}

/** All that this host knows of a kind of edit. */
type InExcel<Own> = {
  /** Why undo could not restore what it replaces: Office.js can destroy more than it can make. */
  losses(edit: Own, scene: Scene): string[];
  /** Why, as a step of an undo, it would not bring back what was there. What is `partial` comes from an inverse. */
  shortfall?(step: Own, sheet: Sheet): string | false | undefined;
  /** What Office.js cannot do, though Excel can. */
  refusal?(edit: Own, sheet: Sheet, before: Snapshot): string | undefined;
  /** What has to have been read for it to be undone. */
  readonly needs?: readonly Lack[];
  /** What has to be read again, if less than all of its sheet and the formulas that refer to that. */
  readonly outdates?: "nothing" | "cells" | "looks";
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
    writeRun: (edits, { link, known, isFresh, signal }) => writeCells(link, edits, isFresh ? known : undefined, signal),
    needs: ["cells", "tables"],
    losses: lostByWriting,
    outdates: "cells",
  },
  format: {
    writeRun: (edits, { link, known, signal }) => writeFormats(link, edits, known.defaultFont, signal),
    needs: ["formats", "defaultFont"],
    outdates: "looks",
    losses: lostByFormatting,
  },
  set_part: {
    writeRun: (edits, { link, signal }) => writeParts(link, edits, signal),
    needs: ["parts"],
    losses: none,
    outdates: "nothing",
  },
  set_calculation: {
    writeRun: queued(queueCalculation),
    needs: ["calculation"],
    losses: lostByCalculation,
    outdates: "nothing",
  },
  set_column_width: {
    writeRun: queued(queueWidth),
    needs: ["formats"],
    outdates: "looks",
    losses: ({ left, right }, { sheet }) =>
      hiddenAmong(sheet, { axis: "columns", first: left, last: right }, "Setting a width shows the"),
  },
  set_lines: {
    writeRun: queued(queueLines),
    needs: ["formats"],
    losses: (edit, { sheet }) =>
      edit.change.height === undefined ? [] : hiddenAmong(sheet, edit, "Setting a height shows the"),
  },
  group_lines: { write: groupLines, isAllOrNothing: true, losses: none },
  insert_lines: { write: insertLines, isAllOrNothing: true, losses: none, echoesFormats: true },
  delete_lines: { write: deleteLines, isAllOrNothing: true, losses: lostByDeletingLines },
  add_sheet: { write: addSheet, isAllOrNothing: true, outdates: "nothing", losses: none },
  remove_sheet: { write: removeSheet, isAllOrNothing: true, losses: lostByRemoving, refusal: refusedRemoval },
  rename_sheet: { write: renameSheet, isAllOrNothing: true, losses: none },
  set_sheet: { write: setSheet, needs: ["view"], outdates: "nothing", losses: none },
  set_page: {
    write: setPage,
    needs: ["page"],
    outdates: "looks",
    losses: ({ change }, { sheet }) =>
      change.paper && sheet.page?.paper === CUSTOM_PAPER
        ? [`Excel does not name the paper that ${quoteSheet(sheet.name)} has now, so undo could not choose it again.`]
        : [],
  },
  set_name: {
    write: (writer, edit, { known }) => setName(writer, edit, known),
    needs: ["names"],
    outdates: "nothing",
    losses: none,
    refusal: refusedName,
  },
  set_merge: { write: setMerge, needs: ["merges", "formats"], losses: lostByMerging },
  set_filter: { write: setFilter, needs: ["filter"], losses: none },
  set_validation: { write: setValidation, needs: ["validations"], outdates: "looks", losses: none },
  set_conditional_format: {
    write: setConditionalFormat,
    needs: ["conditionalFormats"],
    outdates: "looks",
    isAllOrNothing: true,
    echoesFormats: true,
    losses: none,
    shortfall: ({ format }, { name: sheet }) =>
      format?.partial &&
      `The conditional format of ${format.rects.map((rect) => formatArea({ sheet, ...rect })).join(", ")} has settings that undo cannot make again.`,
  },
  set_comment: {
    write: setComment,
    needs: ["comments"],
    outdates: "looks",
    losses: none,
    shortfall: ({ cell, comment }, sheet) =>
      comment?.partial &&
      !findComment(sheet, cell) &&
      (isNote(comment)
        ? `Undo would put back the note on ${formatCell(cell)} in your name, and in plain text.`
        : `Undo would put back the comment on ${formatCell(cell)} in your name, and without any replies.`),
  },
  set_links: { write: setLinks, needs: ["links"], outdates: "looks", losses: none, echoesFormats: true },
  // Office.js reads no sparkline, so no Snapshot of this host has one to move.
  set_sparklines: { writeRun: async () => {}, losses: none, outdates: "nothing" },
  recall: { writeRun: async () => {}, losses: none, outdates: "nothing" },
  // `Writing` makes a sort or a move as a whole.
  carry: { writeRun: async () => {}, losses: lostByCarrying, outdates: "nothing", echoesFormats: true },
  set_table: {
    write: setTable,
    needs: ["tables", "tableLooks"],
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
    needs: ["objects"],
    outdates: "looks",
    losses: lostByChangingChart,
    refusal: refusedChart,
    shortfall: ({ name, chart }, sheet) =>
      chart?.partial &&
      !findChart(sheet, name) &&
      `Undo would bring back the chart ${name} without its styling, or not at all.`,
  },
  set_pivot: {
    write: setPivot,
    needs: ["objects"],
    echoesFormats: true,
    losses: none,
    refusal: refusedPivot,
    shortfall: ({ name, pivot }) =>
      pivot?.partial && `Undo would bring back the pivot table ${name} without its settings, or not at all.`,
  },
};

export const inExcel = (edit: Edit): InExcel<Edit> => KINDS[edit.kind];
