import type { Area } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { Change } from "../comparison.ts";

/** When a change is made on the way from the old version to the new. A typed value comes before the formulas, which may now read it where it used to read them. */
export const STAGES = ["setting", "added", "hardcode", "formula", "input", "cleared"] as const;

export type Stage = (typeof STAGES)[number];

/** A change, with what the bridge needs to take it back. */
export interface Found {
  readonly change: Change;
  /** Absent for one that can move no result. Unlike `revert`, its edits may read the old values of deleted cells. */
  readonly undo?: { readonly stage: Stage; readonly area?: Area; readonly edits: readonly Edit[] };
}

/** A change that is told in words, where `undefined` is the version that has no such thing. */
export const described = (
  kind: Change["kind"],
  [old, now]: readonly [string | undefined, string | undefined],
  [before, after]: readonly [string | undefined, string | undefined],
  rest: Pick<Change, "label" | "revert"> = {},
): Change => ({
  kind,
  old: old ?? null,
  new: now ?? null,
  before: before ?? null,
  after: after ?? null,
  shown: { before: before ?? "none", after: after ?? "none" },
  ...rest,
});
