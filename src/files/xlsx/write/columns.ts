import { LAST_COLUMN } from "../../../formula/rect.ts";
import { sameStyle } from "../../../workbook/style.ts";
import { pointsToWidth } from "../column-width.ts";
import { ORDER } from "../package/vocabulary.ts";
import { element, type XmlElement } from "../xml/element.ts";
import type { SheetChange } from "./saving.ts";

/** For each column, the element of the run of columns that it is in. */
export function columnRuns(worksheet: XmlElement): (XmlElement | undefined)[] {
  const runs = Array<XmlElement | undefined>(LAST_COLUMN + 1).fill(undefined);
  for (const run of worksheet.children("cols").flatMap((list) => list.children("col"))) {
    runs.fill(run, Math.max(0, (run.number("min") ?? 1) - 1), run.number("max") ?? 0);
  }
  return runs;
}

/** Undefined once nothing sets the column apart. */
function changedRun(old: XmlElement | undefined, column: number, change: SheetChange): XmlElement | undefined {
  const { before, sheet, saving } = change;
  const [was, line] = [before.columnLines.get(column), sheet.columnLines.get(column)];
  const run = old?.clone() ?? element("col", { min: 1, max: 1 });
  // Excel takes a run without a width to have none.
  if (line?.size !== was?.size || !run.number("width")) {
    const width = pointsToWidth(line?.size ?? sheet.defaultColumnWidth, saving.now.defaultFont);
    run.set({ width, customWidth: line?.size !== undefined || undefined, bestFit: undefined });
  }
  if (line?.hidden || was?.hidden) run.set({ hidden: line?.hidden });
  if (line?.level !== was?.level) run.set({ outlineLevel: line?.level });
  if (!sameStyle(line?.style, was?.style))
    run.set({ style: saving.styles.derive(run.number("style") ?? 0, line?.style) });
  return run.attributeNames.some((name) => !["min", "max", "width"].includes(name)) ? run : undefined;
}

export function writeColumns(worksheet: XmlElement, changed: readonly number[], change: SheetChange): void {
  const runs = columnRuns(worksheet);
  for (const column of changed) {
    const run = changedRun(runs[column], column, change);
    runs[column] = run?.toXml() === runs[column - 1]?.toXml() ? runs[column - 1] : run;
  }
  writeRuns(worksheet, runs);
}

/** The reverse of `columnRuns`. */
export function writeRuns(worksheet: XmlElement, runs: readonly (XmlElement | undefined)[]): void {
  const written: XmlElement[] = [];
  let min = 1;
  for (const [column, run] of runs.entries()) {
    if (run === runs[column + 1]) continue;
    const isIntact = run?.number("min") === min && run.number("max") === column + 1;
    if (run) written.push(isIntact ? run : run.clone().set({ min, max: column + 1 }));
    min = column + 2;
  }
  worksheet.remove(...worksheet.children("cols"));
  if (written.length > 0) worksheet.add(element("cols", {}, written), ORDER.worksheet);
}
