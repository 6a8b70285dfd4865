import type { CellAddress } from "../formula/address.ts";
import type { Edit } from "../workbook/edit.ts";
import type { Move } from "../workbook/moves.ts";
import type { Value } from "../workbook/snapshot.ts";
import type { Landmark } from "../workbook/undo/landmarks.ts";
import type { Bearing } from "./gate/bearings.ts";

/** One applied card in the journal, as plain data. Its addresses are those of when it was last applied or undone. */
export interface Change {
  readonly id: string;
  readonly run: string;
  readonly title: string;
  readonly at: number;
  /** Restores what was there before. */
  readonly inverse: readonly Edit[];
  /** The edits as the workbook holds them: what undo expects to find, and what redo applies. */
  readonly result: readonly Edit[];
  /** How cells have moved since, by the user's hand or by other changes. */
  readonly since: readonly Move[];
  readonly landmarks: readonly (Landmark | Bearing)[];
  /** A value from each stretch of lines that it deleted. If one is back in its place, so are the lines. */
  readonly deleted: readonly (CellAddress & { readonly value: Value })[];
  /** `lost`: a journal from storage says applied, but the cells do not, as after closing without saving. */
  readonly state: "applied" | "undone" | "lost";
}

/** The latest change to the model that still stands, or all those of its run. Notes saved in the workbook do not count. */
export function latestChanges(journal: readonly Change[], scope: "change" | "run"): Change[] {
  const standing = journal.filter(({ state, run }) => state === "applied" && run !== "");
  return scope === "run" ? standing.filter(({ run }) => run === standing.at(-1)?.run) : standing.slice(-1);
}
