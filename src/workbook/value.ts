/** An error value such as #DIV/0!. An object, so that the text "#N/A" stays text. */
export interface CellError {
  readonly error: string;
}

/** What a cell holds or calculates to. Dates are serial numbers, and null is a blank. */
export type Value = number | string | boolean | CellError | null;

export const LONGEST_TEXT = 32_767;

export const isError = (value: Value | undefined): value is CellError => typeof value === "object" && value !== null;

export function sameValue(a: Value, b: Value): boolean {
  return isError(a) && isError(b) ? a.error === b.error : a === b;
}

/** Equal but for the noise of floating point. */
export function closeValue(a: Value, b: Value, tolerance = 1e-9): boolean {
  if (typeof a !== "number" || typeof b !== "number") return sameValue(a, b);
  return Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(a), Math.abs(b));
}
