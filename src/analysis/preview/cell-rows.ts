import { sumBy } from "es-toolkit";
import { type Area, type CellAddress, coalesceCells, cornerOf, formatArea } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { type Content, contentOf, type Edit, sameContent } from "../../workbook/edit.ts";
import { looksTyped } from "../../workbook/looks-typed.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { revealCharacters } from "../invisible.ts";
import { columnLabel, labelOf, rowLabel } from "../structure/labels.ts";
import { patternOf } from "../structure/patterns.ts";
import type { Preview, PreviewRow } from "./preview.ts";
import { Runs, writtenRows } from "./runs.ts";

const MOST_ROWS = 300;

function show(snapshot: Snapshot, address: CellAddress): string {
  const cell = findCell(snapshot, address);
  const content = contentOf(cell);
  if ("formula" in content) return revealCharacters(content.formula);
  const { value } = content;
  if (typeof value === "string")
    return revealCharacters(looksTyped(value) || value !== value.trim() ? `"${value}"` : value);
  if (typeof value !== "number") return displayText(value);
  // The format can round away the very digits that are being changed.
  const displayed = displayText(value, cell?.style?.numberFormat, snapshot.date1904).trim();
  const digits = Number(displayed.replace(/[^\d.]/g, "")) / (displayed.includes("%") ? 100 : 1);
  const isWhole = displayed !== "" && Math.abs(digits - Math.abs(value)) <= 1e-12 * Math.abs(value);
  return isWhole ? displayed : `${value}${displayed === "" || displayed === String(value) ? "" : ` (${displayed})`}`;
}

/** The label that all of the cells share. A block has none. */
export function areaLabel(snapshot: Snapshot, area: Area): string | undefined {
  const sheet = findSheet(snapshot, area.sheet);
  if (sizeOf(area) === 1) return labelOf(snapshot, cornerOf(area));
  const label = heightOf(area) === 1 ? rowLabel : widthOf(area) === 1 ? columnLabel : undefined;
  return sheet && label?.(sheet, area.top, area.left, snapshot.date1904);
}

const patternKey = (content: Content, { row, column }: CellAddress) =>
  "formula" in content ? patternOf(content.formula, row, column) : [content.value];

/** The rows of a card: the cells whose contents differ, folded where both the old and the new are one pattern. */
export function cellRows(
  before: Snapshot,
  after: Snapshot,
  edits: readonly Edit[],
): Pick<Preview, "rows" | "cellsNotShown" | "replacedFormulas"> {
  const replacesFormula = (cell: CellAddress) =>
    findCell(before, cell)?.formula !== undefined && findCell(after, cell)?.formula === undefined;
  const keyOf = (cell: CellAddress) =>
    JSON.stringify([before, after].map((snapshot) => patternKey(contentOf(findCell(snapshot, cell)), cell)));
  const [runs, replaced]: [Runs, CellAddress[]] = [new Runs(MOST_ROWS), []];
  let count = 0;
  for (const [{ name: sheet, rows }, written] of writtenRows(after, edits)) {
    const oldRows = findSheet(before, sheet)?.rows;
    for (const [row, columns] of written) {
      const [old, cells] = [oldRows?.get(row), rows.get(row)];
      const changed = columns.filter((at) => !sameContent(contentOf(old?.get(at)), contentOf(cells?.get(at))));
      count += changed.length;
      runs.addRow(sheet, row, changed, keyOf);
      for (const column of changed)
        if (old?.get(column)?.formula && replacesFormula({ sheet, row, column })) replaced.push({ sheet, row, column });
    }
  }
  const rows = runs.found.map((area): PreviewRow => {
    const corner = cornerOf(area);
    const isText = typeof findCell(after, corner)?.value === "string" && findCell(after, corner)?.formula === undefined;
    const label = isText ? undefined : areaLabel(after, area);
    return {
      cells: formatArea(area),
      count: sizeOf(area),
      label,
      before: show(before, corner),
      after: show(after, corner),
      replacesFormula: replacesFormula(corner),
    };
  });
  return {
    rows,
    cellsNotShown: count - sumBy(runs.found, sizeOf),
    replacedFormulas: coalesceCells(replaced).map(formatArea),
  };
}
