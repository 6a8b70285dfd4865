import type { Edit } from "../workbook/edit.ts";

/** One applied card in the journal. */
export interface Change {
  readonly id: string;
  readonly run: string;
  readonly title: string;
  readonly at: number;
  /** Restores what was there before. */
  readonly inverse: readonly Edit[];
  /** The edits as the workbook holds them: what undo expects to find, and what redo applies. */
  readonly result: readonly Edit[];
  /** `lost`: a journal from storage says applied, but the cells do not, as after closing without saving. */
  readonly state: "applied" | "undone" | "lost";
}
