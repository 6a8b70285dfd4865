import { type EditKind, none, same, unmoved } from "./kind.ts";

/**
 * Opens the undo of a removal, with the host's own record of what was removed. It changes nothing by itself: the edits
 * after it bring things back, and the host takes from the record whatever a Snapshot does not hold of them.
 */
export interface Recall {
  readonly kind: "recall";
  readonly record: string;
}

export const RECALL: EditKind<Recall> = {
  isLocal: true,
  needsNoDetails: true,
  effect: () => "none",
  isUndoneByOpposite: () => true,
  apply: (snapshot) => snapshot,
  opposite: none,
  shift: unmoved,
  mapFormulas: same,
  validate: none,
  differences: none,
};
