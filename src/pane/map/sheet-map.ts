import { patternAt } from "../../analysis/structure/patterns.ts";
import { cellAt, isFilled } from "../../workbook/cells.ts";
import type { Cell, Sheet } from "../../workbook/snapshot.ts";

export const FORMULA_SHADES = ["formula", "secondFormula", "thirdFormula"] as const;
export type Shade = "text" | "input" | (typeof FORMULA_SHADES)[number];

/** The rows and columns that a map draws, ascending. */
export interface Axes {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
}

/** Neighbours in a row that are drawn as one bar. `down` and `across` are places on the axes. */
export interface Bar {
  readonly down: number;
  readonly across: number;
  length: number;
  readonly shade: Shade;
}

/** The lines in use, with one empty line standing for each gap, so that a far stray cell costs nothing. */
function withGaps(used: Iterable<number>): number[] {
  const lines = [...used].sort((a, b) => a - b);
  return lines.flatMap((line, index) => (line - 1 > (lines[index - 1] ?? -1) ? [line - 1, line] : line));
}

export function axesOf(sheet: Sheet): Axes {
  const [rows, columns] = [new Set<number>(), new Set<number>()];
  for (const [row, cells] of sheet.rows) {
    for (const [column, cell] of cells) {
      if (!isFilled(cell)) continue;
      rows.add(row);
      columns.add(column);
    }
  }
  return { rows: withGaps(rows), columns: withGaps(columns) };
}

/** A pattern keeps its shade over the map, and takes one that sets it apart from any fill that it breaks. */
function formulaShader(sheet: Sheet) {
  const shades = new Map<string | undefined, Shade>();
  return (pattern: string, row: number, column: number): Shade => {
    const known = shades.get(pattern);
    if (known) return known;
    const above = patternAt(sheet, row - 1, column);
    const breaksColumn = above === patternAt(sheet, row - 2, column) || above === patternAt(sheet, row + 1, column);
    const taken = [shades.get(patternAt(sheet, row, column - 1)), breaksColumn && shades.get(above)];
    const shade = FORMULA_SHADES.find((free) => !taken.includes(free)) ?? "formula";
    shades.set(pattern, shade);
    return shade;
  };
}

function valueShade({ value, spilled }: Cell): Shade {
  if (spilled) return "formula";
  return typeof value === "string" ? "text" : "input";
}

export function barsOf(sheet: Sheet, { rows, columns }: Axes): Bar[] {
  const shadeOfFormula = formulaShader(sheet);
  const bars: Bar[] = [];
  for (const [down, row] of rows.entries()) {
    let previous: string | undefined;
    for (const [across, column] of columns.entries()) {
      const cell = cellAt(sheet, row, column);
      const pattern = patternAt(sheet, row, column);
      const shade =
        cell && isFilled(cell) ? (pattern ? shadeOfFormula(pattern, row, column) : valueShade(cell)) : undefined;
      const content = pattern ?? shade;
      const open = content === previous ? bars.at(-1) : undefined;
      if (shade && open) open.length++;
      else if (shade) bars.push({ down, across, length: 1, shade });
      previous = content;
    }
  }
  return bars;
}
