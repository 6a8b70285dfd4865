import { graphOf } from "../../analysis/graph/graph.ts";
import { RectIndex } from "../../analysis/graph/rect-index.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { groupBy } from "../../base/lists.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type Area, type CellAddress, coalesceCells, formatArea, formatCell } from "../../formula/address.ts";
import { rectAt } from "../../formula/rect.ts";
import { cellsIn, findCell, formulasWhere } from "../../workbook/cells.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import { sourceOf } from "../../workbook/uncalculated.ts";
import type { Written } from "./written.ts";

const MOST_PLACES = 100;
const MANUAL = "calculation is manual";

/** The results outside `areas` that the write reaches and that were not brought up to date, each with the reason. */
function staleCells({ aligned, after }: Written, areas: readonly Area[]): (CellAddress & { reason: string })[] {
  const isManual = after.calculation.mode === "manual";
  const marked = formulasWhere(after, ({ uncalculated }) => uncalculated !== undefined);
  if (marked.length === 0 && !isManual) return [];
  // A move, a name or a computed reference reaches cells by ways that the graph does not show.
  const newlyMarked = marked.filter((cell) => findCell(aligned, cell)?.uncalculated === undefined);
  const stale = new Map<string, CellAddress & { reason: string }>();
  const index = new RectIndex(areas, (area) => area);
  const isWritten = (cell: CellAddress) => index.search(rectAt(cell)).some(({ sheet }) => sheet === cell.sheet);
  const starts = coalesceCells(newlyMarked);
  for (const area of [...starts, ...graphOf(after).downstream([...areas, ...starts])]) {
    for (const { row, column, cell } of cellsIn(requireSheet(after, area.sheet), area)) {
      const reason = cell.uncalculated ?? (isManual ? MANUAL : undefined);
      const address = { sheet: area.sheet, row, column };
      if (reason !== undefined && !isWritten(address)) stale.set(formatCell(address), { ...address, reason });
    }
  }
  for (const cell of marked) {
    const reason = findCell(after, cell)?.uncalculated ?? "";
    if (stale.has(sourceOf(reason) ?? "") && !isWritten(cell)) stale.set(formatCell(cell), { ...cell, reason });
  }
  return [...stale.values()];
}

/** Names the dependents that still show what they did before the write. */
export function staleLine(written: Written, areas: readonly Area[]): string | false {
  const cells = staleCells(written, areas);
  const places = [...groupBy(cells, ({ reason }) => reason)].map(
    ([reason, group]) => `${someOf(coalesceCells(group).map(formatArea), MOST_PLACES)} (${oneLine(reason)})`,
  );
  const opening = `NOT CALCULATED, so out of date: ${counted(cells.length, "dependent cell")}`;
  return cells.length > 0 && `${opening}: ${someOf(places, MOST_PLACES, "; ")}.`;
}
