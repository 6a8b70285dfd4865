import type { Cell } from "../../workbook/snapshot.ts";

// The reasons in `Cell.uncalculated` that do not come from a function.

export const CIRCULAR = "circular reference";
export const NOT_CONVERGED = "circular reference that does not converge";
export const MISMATCH = "Crossfoot's calculation does not reproduce its saved result";
const NO_RESULT = "has no saved result";
export const UNSOLVED_TABLE = "is part of a data table, which this trial leaves out";
export const TOO_LARGE = "is too large or too deeply nested to calculate";

/** Why the value that a cell holds cannot be relied on. */
export const markOf = ({ uncalculated, value, formula }: Cell): string | undefined =>
  uncalculated ?? (value === null && formula !== undefined ? NO_RESULT : undefined);
