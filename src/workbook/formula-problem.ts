import { isReference, tokenize } from "@borgar/fx";
import { quoteSheet, sameName, splitSheet } from "../formula/address.ts";
import { targetOf } from "../formula/references.ts";
import { nodesOf, refusalOf } from "../formula/refusals.ts";
import { type Expression, entryProblem, parseFormula } from "../formula/syntax.ts";
import { findSheet, type Snapshot } from "./snapshot.ts";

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

/** A missing name gives #NAME?, but a missing table or column is refused. */
function tableProblem({ sheets }: Snapshot, tree: Expression): string | undefined {
  const tables = sheets.flatMap((sheet) => sheet.tables);
  for (const [node] of nodesOf(tree)) {
    if (node.type !== "ReferenceIdentifier" || node.kind !== "table") continue;
    const target = targetOf(node, { row: 0, column: 0 });
    if (target.kind !== "table" || !target.table) continue;
    const table = tables.find(({ name }) => sameName(name, target.table));
    if (!table) return `${node.value} refers to the table ${target.table}, which does not exist. Create it first.`;
    const missing = target.columns.find((name) => !table.columns.some((other) => sameName(other.trim(), name.trim())));
    if (missing !== undefined)
      return `The table ${table.name} has no column "${missing}". Use one of: ${table.columns.join(", ")}.`;
  }
  return undefined;
}

/** Why Excel would not take the formula, with the remedy. */
export function formulaProblem(snapshot: Snapshot, formula: string): string | undefined {
  const syntax = entryProblem(formula);
  const tree = syntax ? undefined : parseFormula(formula);
  if (!tree) return syntax;
  const refusal = refusalOf(tree) ?? tableProblem(snapshot, tree);
  if (refusal) return refusal;
  const bare = snapshot.sheets.find(({ name }) => lacksQuotes(formula, name));
  if (bare) return `${formula} needs quotes around the sheet's name. Write ${quoteSheet(bare.name)}!.`;
  const missing = sheetsNamedIn(formula).find((name) => !findSheet(snapshot, name));
  if (missing === undefined) return undefined;
  const sheets = snapshot.sheets.map(({ name }) => quoteSheet(name)).join(", ");
  return `${formula} refers to the sheet ${quoteSheet(missing)}, which does not exist. Create it first, or use one of: ${sheets}.`;
}
