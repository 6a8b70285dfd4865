import type { Content, Edit } from "./edit.ts";
import { mapChart, mapPivot, mapRule, mapStoredPart, type Rewrite } from "./formulas.ts";

/** The edit with every formula and stored address in it rewritten. */
export function mapEditFormulas(edit: Edit, rewrite: Rewrite): Edit {
  const on = (sheet: string) => (formula: string) => rewrite(formula, sheet);
  switch (edit.kind) {
    case "set_cells": {
      const mapped = (content: Content | null) =>
        content && "formula" in content ? { ...content, formula: rewrite(content.formula, edit.area.sheet) } : content;
      return { ...edit, cells: edit.cells.map((row) => row.map(mapped)) };
    }
    case "set_name": {
      const { definition } = edit;
      return { ...edit, definition: definition && { ...definition, formula: rewrite(definition.formula) } };
    }
    case "set_validation":
      return { ...edit, rule: edit.rule && mapRule(edit.rule, on(edit.area.sheet)) };
    case "set_conditional_format": {
      const [old = null, format = null] = [edit.old, edit.format].map((rule) => rule && mapRule(rule, on(edit.sheet)));
      return { ...edit, old, format };
    }
    case "set_chart":
      return { ...edit, chart: edit.chart && mapChart(edit.chart, on(edit.sheet)) };
    case "set_pivot":
      return { ...edit, pivot: edit.pivot && mapPivot(edit.pivot, on(edit.sheet)) };
    case "set_part":
      return { ...edit, text: edit.text && mapStoredPart(edit.name, edit.text, rewrite) };
    default:
      return edit;
  }
}
