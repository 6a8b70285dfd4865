import type { Area } from "../../formula/address.ts";
import type { Unresolved } from "../graph/links.ts";

export type Direction = "precedents" | "dependents";

/** Cells, with their telling values in the notation of the readers. */
export interface TracedCells {
  readonly areas: readonly Area[];
  readonly values: string;
}

/**
 * A reference to cells that have a node elsewhere in the tree.
 * - `shared`: they are reached by more than one way.
 * - `recurring`: another period of a formula on the way here, as a closing balance is to the next opening one.
 * - `circular`: they and the node depend on one another.
 */
export interface Repeat {
  readonly area: Area;
  readonly kind: "shared" | "recurring" | "circular";
}

export interface TraceNode extends TracedCells {
  /** 0 for the cells asked about. A node's parent is the nearest before it with a lower level. */
  readonly level: number;
  readonly label?: string;
  /** That of the first cell. Absent for typed and blank cells. */
  readonly formula?: string;
  /** The name, table, spill or 3D reference through which it is linked to its parent. */
  readonly via?: string;
  /** Hidden, invisible, spilled or not recalculated, each in brackets. */
  readonly remarks: string;
  /** Of a spill, the cells that were asked about or referred to, if not all. */
  readonly part?: TracedCells;
  /** More cells of the same filled formula, reached at this level or deeper. The children are theirs too. */
  readonly folded?: TracedCells;
  readonly repeats: readonly Repeat[];
  readonly unresolved: readonly Unresolved[];
  /** The depth asked for ended the trace here. */
  readonly goesOn: boolean;
}

export interface Trace {
  readonly area: Area;
  readonly direction: Direction;
  readonly depth?: number;
  /** Depth first. A list, since a chain of thousands of levels could not be copied or drawn if it were nested. */
  readonly nodes: readonly TraceNode[];
  /** The cells of each circular reference that the trace meets. */
  readonly cycles: readonly (readonly Area[])[];
  /** For dependents: formulas whose references are only known on calculating, and so may read the area too. */
  readonly untraceable: readonly Area[];
  /** What the host did not read. */
  readonly unread: readonly string[];
}
