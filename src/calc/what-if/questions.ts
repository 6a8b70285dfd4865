import type { Assignment } from "../../analysis/saved/sensitivities.ts";
import type { Area, CellAddress } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { Value } from "../../workbook/snapshot.ts";

// What can be asked of the calculation copy, and its answers. Plain data, since they cross to a worker.

/** A key output, with its values as the cell would display them. */
export interface OutputChange {
  readonly cell: string;
  readonly label: string;
  readonly before: string;
  /** Absent when the copy cannot predict it. */
  readonly after?: string;
  readonly pinned: boolean;
}

/** What edits would do downstream, worked out on the calculation copy. */
export interface Effect {
  /** Cells whose values change, besides the edited ones. */
  readonly moved: number;
  readonly outputs: readonly OutputChange[];
  readonly newErrors: readonly { readonly cells: string; readonly error: string }[];
  readonly failingChecks: readonly { readonly cell: string; readonly label: string }[];
  readonly unpredictable: readonly { readonly cells: string; readonly reason: string }[];
}

/** What a cell would hold, or why the copy cannot say. */
export type Prediction = { readonly value: Value } | { readonly reason: string };

export interface WhatIf {
  /** Edits that the workbook does not have yet, on which every case builds. */
  readonly first?: readonly Edit[];
  readonly cases: readonly (readonly Assignment[])[];
  /** When empty, the key outputs that the cases reach. */
  readonly outputs: readonly CellAddress[];
}

export interface Trial extends Pick<Effect, "newErrors" | "failingChecks"> {
  readonly outputs: readonly Prediction[];
  /** An input whose data validation would refuse the value tried, and what it allows. */
  readonly invalid?: { readonly cell: string; readonly allowed: string };
}

export interface Trials {
  readonly outputs: readonly CellAddress[];
  readonly present: readonly Prediction[];
  /** One for each case. */
  readonly trials: readonly Trial[];
}

export interface Goal {
  readonly input: Area;
  readonly output: CellAddress;
  readonly target: number;
}

/** The nearest that the search came. */
export interface Solution {
  readonly input: number;
  readonly output: number;
  readonly reached: boolean;
}
