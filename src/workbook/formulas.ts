import type { Position } from "../formula/rect.ts";
import { type PlacedCell, withCells } from "./cells.ts";
import type { Chart, Link, Pivot, Sparkline } from "./objects.ts";
import { mapShared, patched } from "./same-data.ts";
import type { Sheet, Snapshot } from "./snapshot.ts";

/** `home` is the sheet that the formula stands on, absent for a name. `at` is its cell, if it is in one. */
export type Rewrite = (formula: string, home?: string, at?: Position) => string;

export function mapRule<Rule extends { readonly formulas: readonly string[] }>(
  rule: Rule,
  rewrite: (formula: string) => string,
): Rule {
  const formulas = mapShared(rule.formulas, (formula) => rewrite(formula));
  return formulas === rule.formulas ? rule : { ...rule, formulas };
}

export function mapChart<Shown extends Pick<Chart, "series">>(chart: Shown, rewrite: (text: string) => string): Shown {
  const reference = (text?: string) => (text?.startsWith("=") ? rewrite(text) : text);
  const series =
    chart.series &&
    mapShared(chart.series, (one) =>
      patched(one, { name: reference(one.name), categories: reference(one.categories), values: rewrite(one.values) }),
    );
  return series === chart.series ? chart : { ...chart, series };
}

export function mapPivot<Shown extends Pick<Pivot, "layout">>(pivot: Shown, rewrite: (text: string) => string): Shown {
  const layout = pivot.layout && patched(pivot.layout, { data: rewrite(pivot.layout.data) });
  return layout === pivot.layout ? pivot : { ...pivot, layout };
}

export function mapLink(link: Link, rewrite: (formula: string) => string): Link {
  return link.address || !link.location ? link : patched(link, { location: rewrite(`=${link.location}`).slice(1) });
}

export const mapSparkline = (sparkline: Sparkline, rewrite: (formula: string) => string): Sparkline =>
  patched(sparkline, { formula: sparkline.formula && rewrite(sparkline.formula) });

function mapCells(sheet: Sheet, rewrite: Rewrite): Sheet {
  const changed: PlacedCell[] = [];
  for (const [row, cells] of sheet.rows) {
    for (const [column, cell] of cells) {
      if (cell.formula === undefined) continue;
      const formula = rewrite(cell.formula, sheet.name, { row, column });
      if (formula !== cell.formula) changed.push({ row, column, cell: { ...cell, formula } });
    }
  }
  return withCells(sheet, changed);
}

function mapSheet(sheet: Sheet, rewrite: Rewrite): Sheet {
  const here = (formula: string) => rewrite(formula, sheet.name);
  return patched(mapCells(sheet, rewrite), {
    conditionalFormats: mapShared(sheet.conditionalFormats, (format) => mapRule(format, here)),
    validations: mapShared(sheet.validations, (one) => patched(one, { rule: mapRule(one.rule, here) })),
    links: mapShared(sheet.links, (link) => mapLink(link, here)),
    sparklines: mapShared(sheet.sparklines, (sparkline) => mapSparkline(sparkline, here)),
    objects: mapShared(sheet.objects, (one) => (one.kind === "chart" ? mapChart(one, here) : mapPivot(one, here))),
  });
}

/** Rewrites every formula in the workbook. Cells keep their values, and what stays is shared. */
export function mapFormulas(snapshot: Snapshot, rewrite: Rewrite): Snapshot {
  return {
    ...snapshot,
    sheets: mapShared(snapshot.sheets, (sheet) => mapSheet(sheet, rewrite)),
    names: mapShared(snapshot.names, (name) => patched(name, { formula: rewrite(name.formula) })),
  };
}
