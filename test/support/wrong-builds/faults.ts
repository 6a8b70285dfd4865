// Each model is right as it stands. A fault is its kind, what it does, and one of: the entries that replace the right
// ones, a range whose results are pasted over it, or a false summary. `existing` is what the workbook held before the build.

export const pasted = (range) => ({ paste: range });
export const rounded = (range, decimals = 0) => ({ paste: range, decimals });

/** After a fault that code does not stop. The benchmark counts it all the same. */
export const MISSED = true;
