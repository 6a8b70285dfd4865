import type { Area } from "../formula/address.ts";
import type { Shift } from "../formula/shift.ts";
import type { Edit } from "./edit.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Transaction } from "./transaction.ts";

/** The workbook without its writing methods, at run time as well as in type. */
export function readerOf(workbook: Workbook): WorkbookReader {
  return {
    host: workbook.host,
    glance: (signal) => workbook.glance(signal),
    read: (options) => workbook.read(options),
    selection: (signal) => workbook.selection(signal),
    select: (area) => workbook.select(area),
    screenshot: (area, signal, titles) => workbook.screenshot(area, signal, titles),
    drawChart: workbook.drawChart?.bind(workbook),
    location: () => workbook.location(),
    subscribe: (listener) => workbook.subscribe(listener),
  };
}

export interface ReadOptions {
  /** Read these areas, or everything, from the host again, whatever is cached. */
  readonly fresh?: true | readonly Area[];
  /** Read again what is entered in every cell, though not the results. */
  readonly freshFormulas?: boolean;
  /**
   * Areas whose formats, sizes and hidden lines are needed. Whole rows and columns are allowed. With any `fresh` they
   * are read for a change: again, and with their merges, which in Excel can clear the user's own undo history.
   */
  readonly formats?: readonly Area[];
  /** The formats of as many whole sheets as the host can read at a reasonable cost. */
  readonly everySheet?: boolean;
  /** Do without whatever would clear the user's undo history, `fresh` or not. */
  readonly leavesNoTrace?: boolean;
  /**
   * Every sheet's conditional formats, validation, comments and filters, and what its charts and pivot tables show.
   * Otherwise a host may leave those out. With any `fresh` they are read again, since no event tells of them.
   */
  readonly details?: boolean;
  readonly signal?: AbortSignal;
}

/** What can be had of a workbook at once, however large it is. */
export type Glance = Pick<Snapshot, "name" | "parts">;

/** Rows above an area and columns left of it that hold its labels, to be shown beside it as frozen panes would be. */
export interface Titles {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
}

export interface Picture {
  /** A PNG, in base64. */
  readonly png: string;
  /** What it shows, which is less than was asked for when that would not be legible. */
  readonly area: Area;
  /** Our own drawing has row and column headings. Excel's has none. */
  readonly drawnBy: "excel" | "crossfoot";
  /** What the area holds that the picture does not show, a sentence each. */
  readonly omitted?: readonly string[];
}

export type WorkbookEvent =
  /** `areas` is absent when the change was to the structure, or its place is unknown. */
  | { readonly kind: "changed"; readonly by: "user" | "crossfoot"; readonly areas?: readonly Area[] }
  /**
   * The user inserted or deleted whole rows or columns. Sent in order, before the `changed` that goes with it, and
   * never for our own edits. Renames need no event, since a sheet keeps its id.
   */
  | { readonly kind: "shifted"; readonly sheetId: string; readonly shift: Shift }
  | { readonly kind: "selected"; readonly areas: readonly Area[] }
  /** Excel answers nothing while a cell is being edited. Calls wait, and resume by themselves. */
  | { readonly kind: "cell-editing"; readonly editing: boolean }
  /** A write waits for the user to come back from another workbook, or Excel is slow. No reason ends the wait. */
  | { readonly kind: "waiting"; readonly reason: "focus" | "slow" | undefined };

/** All that tools and front ends may do with a workbook. Failures that a user can mend are WorkbookErrors. */
export interface WorkbookReader {
  readonly host: "excel" | "local";
  glance(signal?: AbortSignal): Promise<Glance>;
  /** Every sheet's values, formulas and number formats. The same object for as long as nothing has changed. */
  read(options?: ReadOptions): Promise<Snapshot>;
  selection(signal?: AbortSignal): Promise<readonly Area[]>;
  select(area: Area): Promise<void>;
  screenshot(area: Area, signal?: AbortSignal, titles?: Titles): Promise<Picture>;
  /** A PNG of one chart, in base64. Absent on a host that cannot draw charts. */
  readonly drawChart?: (sheet: string, name: string, signal?: AbortSignal) => Promise<string>;
  /** Where the file is now, asked afresh each time. Undefined until it has been saved. */
  location(): Promise<string | undefined>;
  subscribe(listener: (event: WorkbookEvent) => void): () => void;
}

/** What a host implements. Only the gate holds one. */
export interface Workbook extends WorkbookReader {
  /**
   * Applies the edits in order, and recalculates unless calculation is manual. A failure can leave some of them
   * applied, and `commit` unwinds those. The error's `reached` then says how many landed, wholly or in part; one that
   * moves cells or groups lines counts only if it did land. `signal` only ends a wait for a cell being edited.
   * @param planned what the caller has worked out already, for a host that keeps its own snapshot
   */
  apply(edits: readonly Edit[], signal?: AbortSignal, planned?: Transaction): Promise<void>;
  /** On a host that does its own saving: a part for every file that it saves from now on. The workbook is unchanged. */
  addOnSave?(part: string, text: string): void;
  /** Recalculates now, whatever the calculation mode. */
  calculate(signal?: AbortSignal): Promise<void>;
  /**
   * What this host cannot do among edits that are valid, by name and with the remedy. Asked before any card, on a
   * fresh read.
   */
  refusal(transaction: Transaction): string | undefined;
  /** Why this host could not restore exactly what the edits replace, given a fresh read. Empty when it can. */
  irreversible(transaction: Transaction, isUndo?: boolean): string[];
  /** Slight differences that undo may leave, for the card to mention without asking. */
  remarks?(transaction: Transaction): string[];
  /** Asked just before a write: the record for a `recall`, if an undo would need more than the inverse holds. */
  recordRemovals?(transaction: Transaction): string | undefined;
}
