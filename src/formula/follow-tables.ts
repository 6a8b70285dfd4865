import { parseStructRef, stringifyStructRef, tokenize, tokenTypes } from "@borgar/fx";
import { sameName } from "./address.ts";
import { escapeColumns, hidePaths } from "./paths.ts";

export interface TableReference {
  /** Absent in a formula inside the table that does not name it. */
  readonly table?: string;
  /** None for all, one, or the first and last. */
  readonly columns: readonly string[];
  readonly sections: readonly string[];
}

/**
 * Rewrites the references to a table that `change` gives something for: another reference, or the text to put there.
 * @param isInside whether the formula stands in the table, where it need not name it
 */
export function mapTableReferences(
  formula: string,
  table: string,
  isInside: boolean,
  change: (reference: TableReference) => TableReference | string | undefined,
): string {
  if (!(isInside && formula.includes("[")) && !formula.toLowerCase().includes(table.toLowerCase())) return formula;
  const readable = escapeColumns(formula);
  const { text, restore } = hidePaths(readable);
  const texts = tokenize(text).map(({ type, value }) => {
    const isBare = type === tokenTypes.REF_NAMED && sameName(value, table);
    const parsed = isBare ? { table: value } : type === tokenTypes.REF_STRUCT ? parseStructRef(value) : undefined;
    if (!parsed || !(parsed.table ? sameName(parsed.table, table) : isInside)) return value;
    const changed = change({ columns: [], sections: [], ...parsed, table: parsed.table || undefined });
    if (changed === undefined || typeof changed === "string") return changed ?? value;
    if (isBare) return changed.table;
    return stringifyStructRef({ ...changed, columns: [...changed.columns], sections: [...changed.sections] });
  });
  const rewritten = restore(texts.join(""));
  return rewritten === readable ? formula : rewritten;
}
