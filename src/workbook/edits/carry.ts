import type { Area } from "../../formula/address.ts";
import type { Edit } from "../edit.ts";
import { type EditKind, none, same, unmoved } from "./kind.ts";

/**
 * A pair of these brackets the edits of a sort or a move, and changes nothing in a Snapshot. A host that can sort or
 * move cells by itself may do so at `start`, to take along what it cannot read, and then write what still differs.
 */
export interface Carry {
  readonly kind: "carry";
  readonly edge: "start" | "end";
  readonly from: Area;
  readonly to: Area;
  /** Of a sort: for each row, counted from the top, the row that ends up there. */
  readonly order?: readonly number[];
}

export function carried(edits: readonly Edit[], route: Pick<Carry, "from" | "to" | "order">): Edit[] {
  if (edits.length === 0) return [];
  return [{ kind: "carry", edge: "start", ...route }, ...edits, { kind: "carry", edge: "end", ...route }];
}

function inverted(order: readonly number[]): number[] {
  const back = [...order];
  for (const [to, from] of order.entries()) back[from] = to;
  return back;
}

export const CARRY: EditKind<Carry> = {
  isLocal: true,
  needsNoDetails: true,
  effect: () => "none",
  isUndoneByOpposite: () => true,
  apply: (snapshot) => snapshot,
  opposite: (_, { kind, edge, from, to, order }) => [
    { kind, edge: edge === "start" ? "end" : "start", from: to, to: from, ...(order && { order: inverted(order) }) },
  ],
  // It may lie on two sheets, so `rebase` follows it.
  shift: unmoved,
  mapFormulas: same,
  validate: none,
  differences: none,
};
