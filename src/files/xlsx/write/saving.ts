import type { Sheet, Snapshot } from "../../../workbook/snapshot.ts";
import type { Book } from "../package/book.ts";
import type { Removed } from "../recall/record.ts";
import type { StyleNumbers } from "./styles.ts";

/** What the writers of the parts share during one save. */
export interface Saving {
  readonly book: Book;
  readonly opened: Snapshot;
  /** What the file reads as, once lines have been inserted and deleted in it, and sheets renamed and removed. */
  readonly saved: Snapshot;
  readonly now: Snapshot;
  /** What undos have handed back of the things that earlier saves left out. */
  readonly records: readonly Removed[];
  readonly styles: StyleNumbers;
  /** Looked up when the first dynamic array is written. */
  dynamicArrayMark?: number;
  /** A value or formula differs from the saved one. */
  contentsChanged: boolean;
  /** The calculation chain may list a formula that has gone. */
  formulasRemoved: boolean;
}

export interface SheetChange {
  readonly before: Sheet;
  readonly sheet: Sheet;
  readonly saving: Saving;
}
