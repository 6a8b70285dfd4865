import { isWhitespace } from "@borgar/fx";
import { arityProblem } from "../../calc/functions/catalogue.ts";
import { isGroup, type Term, termsOf } from "../../files/xlsx/formulas/terms.ts";
import { formatArea, formatCell } from "../../formula/address.ts";
import { syntaxProblem } from "../../formula/syntax.ts";
import { type Edit, writtenCells } from "../../workbook/edit.ts";
import { mapFormulas } from "../../workbook/formulas.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

function miscounted(terms: readonly Term[]): string | undefined {
  for (const { name, items } of terms.filter(isGroup)) {
    const isEmpty = items.length === 1 && items.flat().every((term) => !isGroup(term) && isWhitespace(term));
    const problem = (name && arityProblem(name.toUpperCase(), isEmpty ? 0 : items.length)) || miscounted(items.flat());
    if (problem) return problem;
  }
  return undefined;
}

function problemIn(formula: string): string | undefined {
  const syntax = syntaxProblem(formula);
  const arity = syntax ? undefined : miscounted(termsOf(formula));
  return arity ? `The formula ${arity}. Correct the call.` : syntax;
}

function* newFormulas(edit: Edit): Generator<[formula: string, place: () => string]> {
  if (edit.kind === "set_cells") {
    for (const { content, ...cell } of writtenCells(edit)) {
      // A mode marks a formula that undo is putting back.
      if ("formula" in content && !content.mode) yield [content.formula, () => formatCell(cell)];
    }
  } else if (edit.kind === "set_name" && edit.definition) {
    yield [edit.definition.formula, () => `The name ${edit.name}`];
  } else if (edit.kind === "set_validation") {
    for (const formula of edit.rule?.formulas ?? [])
      yield [formula, () => `The validation of ${formatArea(edit.area)}`];
  } else if (edit.kind === "set_conditional_format") {
    for (const formula of edit.format?.formulas ?? []) yield [formula, () => `The conditional format on ${edit.sheet}`];
  }
}

function formulasIn(snapshots: readonly Snapshot[]): Set<string> {
  const formulas = new Set<string>();
  const collect = (formula: string) => {
    formulas.add(formula);
    return formula;
  };
  for (const snapshot of snapshots) mapFormulas(snapshot, collect);
  return formulas;
}

/**
 * Excel calls a file damaged if it holds a formula that could not have been typed.
 * One that a `trusted` snapshot has passes whatever we make of it, so that undo can always put it back.
 */
export function formulaRefusal(edit: Edit, trusted: readonly Snapshot[]): string | undefined {
  let known: Set<string> | undefined;
  for (const [formula, place] of newFormulas(edit)) {
    const problem = problemIn(formula);
    if (!problem) continue;
    known ??= formulasIn(trusted);
    if (!known.has(formula)) return `${place()}: ${problem}`;
  }
  return undefined;
}
