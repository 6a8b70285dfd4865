import { memoize } from "es-toolkit";
import { formatRect } from "../../formula/address.ts";
import { contains, overlaps, type Position, type Rect } from "../../formula/rect.ts";
import { cellAt, styleAt } from "../../workbook/cells.ts";
import type { ConditionalFormat } from "../../workbook/rules.ts";
import type { Cell, Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { type DataBar, effectOf } from "./effects.ts";

/** A cell, blank or not, in the style that it shows. */
export interface ShownCell extends Cell {
  readonly bar?: DataBar;
}

/** How a sheet's cells look once its conditional formats have had their say. */
export interface Looks {
  at(position: Position): ShownCell;
  /** A sentence for each rule in the rectangle that is left out, or not followed in full. */
  omittedIn(rect: Rect): string[];
}

const KINDS = {
  formula: "a formula",
  cellValue: "a comparison",
  colorScale: "a colour scale",
  dataBar: "data bars",
  other: "another kind",
};

function omission(rule: ConditionalFormat, isDrawn: boolean): string[] {
  if (isDrawn && !rule.partial) return [];
  const what = rule.label ?? (rule.formulas.join(" and ") || KINDS[rule.type]);
  const where = rule.rects.map(formatRect).join(", ");
  return [`The conditional format on ${where} (${what}) is ${isDrawn ? "drawn only roughly" : "not drawn"}.`];
}

export function looksOf(snapshot: Snapshot, sheet: Sheet): Looks {
  const effectAt = memoize((rule: ConditionalFormat) => effectOf(snapshot, sheet, rule));

  function at({ row, column }: Position): ShownCell {
    const own = cellAt(sheet, row, column) ?? { value: null, style: styleAt(sheet, row, column) };
    let style: Cell["style"];
    let bar: DataBar | undefined;
    for (const rule of sheet.conditionalFormats) {
      const effect = rule.rects.some((rect) => contains(rect, row, column)) && effectAt(rule)?.({ row, column });
      if (!effect) continue;
      // Where two rules set the same thing, the earlier wins.
      style = { ...effect.style, ...style };
      bar ??= effect.bar;
      if (rule.stopIfTrue) break;
    }
    return style ? { ...own, style: { ...own.style, ...style }, bar } : own;
  }

  const omittedIn = (area: Rect) =>
    sheet.conditionalFormats
      .filter(({ rects }) => rects.some((rect) => overlaps(rect, area)))
      .flatMap((rule) => omission(rule, effectAt(rule) !== undefined));

  return { at, omittedIn };
}
