import { sumBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { type Area, type CellAddress, coalesceCells, cornerOf, formatArea, sameName } from "../../formula/address.ts";
import { toPattern } from "../../formula/pattern.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import { type Content, contentOf, sameContent } from "../../workbook/edit.ts";
import { looksTyped } from "../../workbook/looks-typed.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import { revealCharacters } from "../invisible.ts";
import { columnLabel, labelOf, rowLabel } from "../structure/labels.ts";
import type { Preview, PreviewRow } from "./preview.ts";

const MOST_ROWS = 300;

interface Changed extends CellAddress {
  readonly before: Content;
  readonly after: Content;
}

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

const patternKey = (content: Content, at: CellAddress) =>
  "formula" in content ? toPattern(content.formula, at) : [content.value];

const replacesFormula = ({ before, after }: Changed): boolean => "formula" in before && !("formula" in after);

/** The rows of a card: the cells whose contents differ, folded where both the old and the new are one pattern. */
export function cellRows(
  before: Snapshot,
  after: Snapshot,
  cells: readonly CellAddress[],
): Pick<Preview, "rows" | "cellsNotShown" | "replacedFormulas"> {
  const contentsOf = (cell: CellAddress): Changed => ({
    ...cell,
    before: contentOf(findCell(before, cell)),
    after: contentOf(findCell(after, cell)),
  });
  const changed = cells.map(contentsOf).filter((cell) => !sameContent(cell.before, cell.after));
  const groups = groupBy(changed, (cell) =>
    JSON.stringify([patternKey(cell.before, cell), patternKey(cell.after, cell)]),
  );
  const order = (name: string) => after.sheets.findIndex((sheet) => sameName(sheet.name, name));
  const runs = [...groups.values()]
    .flatMap((group) => coalesceCells(group).map((area) => ({ area, replaces: replacesFormula(group[0]) })))
    .sort((a, b) => order(a.area.sheet) - order(b.area.sheet) || a.area.top - b.area.top || a.area.left - b.area.left);
  const rows = runs.slice(0, MOST_ROWS).map(({ area, replaces }): PreviewRow => {
    const corner = cornerOf(area);
    const isText = typeof findCell(after, corner)?.value === "string" && findCell(after, corner)?.formula === undefined;
    const label = isText ? undefined : areaLabel(after, area);
    return {
      cells: formatArea(area),
      count: sizeOf(area),
      label,
      before: show(before, corner),
      after: show(after, corner),
      replacesFormula: replaces,
    };
  });
  return {
    rows,
    cellsNotShown: sumBy(runs.slice(MOST_ROWS), ({ area }) => sizeOf(area)),
    replacedFormulas: coalesceCells(changed.filter(replacesFormula)).map(formatArea),
  };
}
