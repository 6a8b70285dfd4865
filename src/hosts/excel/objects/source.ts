/** What we put in a `source`. It may have been stored in a journal, or come from another host, so it can be anything. */
export function parseSource<Original>(source: string | undefined): Partial<Original> {
  try {
    const original: unknown = JSON.parse(source ?? "{}");
    return typeof original === "object" && original !== null ? original : {};
  } catch {
    return {};
  }
}

/** Excel gives the operand of a rule as a number, a formula, or a constant that has lost its `=`. */
export const asFormula = (operand: unknown): string => String(operand).replace(/^=?/, "=");
