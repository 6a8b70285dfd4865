import { memoize, partition, uniq } from "es-toolkit";
import { someOf } from "../../base/wording.ts";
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
  /** A sentence for the rules in the rectangle that are left out, and one for those not followed in full. */
  omittedIn(rect: Rect): string[];
}

const MOST_NAMED = 4;

const KINDS = {
  formula: "a formula",
  cellValue: "a comparison",
  colorScale: "a colour scale",
  dataBar: "data bars",
  other: "another kind",
};

/** One sentence for all the rules, since copying cells leaves many that differ only in their range. */
function omission(rules: readonly ConditionalFormat[], outcome: string): string[] {
  if (rules.length === 0) return [];
  const what = uniq(rules.map((rule) => rule.label ?? (rule.formulas.join(" and ") || KINDS[rule.type])));
  const where = uniq(rules.flatMap(({ rects }) => rects.map(formatRect)));
  const [noun, verb] = what.length > 1 ? ["formats", "are"] : ["format", "is"];
  return [`The conditional ${noun} on ${someOf(where, MOST_NAMED)} (${someOf(what, MOST_NAMED)}) ${verb} ${outcome}.`];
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

  function omittedIn(area: Rect): string[] {
    const rules = sheet.conditionalFormats.filter(({ rects }) => rects.some((rect) => overlaps(rect, area)));
    const [drawn, undrawn] = partition(rules, (rule) => effectAt(rule) !== undefined);
    const rough = drawn.filter(({ partial }) => partial);
    return [...omission(undrawn, "not drawn"), ...omission(rough, "drawn only roughly")];
  }

  return { at, omittedIn };
}
