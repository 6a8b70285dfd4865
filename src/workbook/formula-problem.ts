import { isReference, tokenize } from "@borgar/fx";
import { quoteSheet, splitSheet } from "../formula/address.ts";
import { entryProblem } from "../formula/syntax.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";

const LONGEST_FORMULA = 8_192;

/** The sheets of this workbook that a formula names. A 3D reference names its two ends. */
function sheetsNamedIn(formula: string): string[] {
  if (!formula.includes("!")) return [];
  return tokenize(formula)
    .filter((token) => isReference(token) && token.type !== "structured")
    .flatMap(({ value }) => splitSheet(value).sheet ?? [])
    .filter((prefix) => !/[[\\/]/.test(prefix))
    .flatMap((prefix) => prefix.split(":"));
}

/** The tokeniser takes `Q1!B2` and `2027!B2`, which Excel cannot read from a file. */
function lacksQuotes(formula: string, sheet: string): boolean {
  const prefix = `${sheet.toLowerCase()}!`;
  if (!formula.toLowerCase().includes(prefix) || !/^(\d.*|[A-Z]{1,3}\d+)$/i.test(sheet) || quoteSheet(sheet) === sheet)
    return false;
  return tokenize(formula).some((token) => isReference(token) && token.value.toLowerCase().startsWith(prefix));
}

/** Why Excel would not take the formula, with the remedy. */
export function formulaProblem(snapshot: Snapshot, formula: string): string | undefined {
  if (formula.length > LONGEST_FORMULA)
    return `a formula has at most ${LONGEST_FORMULA} characters. Split it into steps.`;
  const syntax = entryProblem(formula);
  if (syntax) return syntax;
  const bare = snapshot.sheets.find(({ name }) => lacksQuotes(formula, name));
  if (bare) return `${formula} needs quotes around the sheet's name. Write ${quoteSheet(bare.name)}!.`;
  const missing = sheetsNamedIn(formula).find((name) => !findSheet(snapshot, name));
  if (missing === undefined) return undefined;
  const sheets = snapshot.sheets.map(({ name }) => quoteSheet(name)).join(", ");
  return `${formula} refers to the sheet ${quoteSheet(missing)}, which does not exist. Create it first, or use one of: ${sheets}.`;
}
