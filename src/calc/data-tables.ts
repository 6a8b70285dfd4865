import { type Area, areaOf, type CellAddress, cornerOf, parseArea } from "../formula/address.ts";
import { positionsIn } from "../formula/rect.ts";
import { cellAt, cellsIn, type PlacedCell, spanRect, valueAt, withCells } from "../workbook/cells.ts";
import type { Edit } from "../workbook/edit.ts";
import { mapShared, patched } from "../workbook/same-data.ts";
import type { Sheet, Snapshot, Value } from "../workbook/snapshot.ts";
import { Calculator } from "./calculator.ts";

/** Fills the data tables that have no saved result, with a what-if for each cell. The same snapshot if there are none. */
export function fillDataTables(snapshot: Snapshot, anchors: readonly CellAddress[]): Snapshot {
  const calculator = new Calculator(snapshot);
  const sheets = mapShared(snapshot.sheets, (sheet) => {
    const solved = anchors
      .filter((anchor) => anchor.sheet === sheet.name)
      .flatMap((anchor) => [...cellsIn(sheet, areaOf(anchor))])
      .flatMap((anchor) => solve(calculator, sheet, anchor));
    return withCells(sheet, solved);
  });
  return patched(snapshot, { sheets });
}

/** Nothing, unless every cell of the table can be predicted. */
function solve(calculator: Calculator, sheet: Sheet, anchor: PlacedCell): PlacedCell[] {
  const inputs = /^=TABLE\((.*),(.*)\)$/i.exec(anchor.cell.formula ?? "")?.slice(1) ?? [];
  const [rowInput, columnInput] = inputs.map((text) => parseArea(text, sheet.name));
  const [above, beside] = [anchor.row - 1, anchor.column - 1];
  const isUnreadable = inputs.length === 0 || inputs.some((text) => text !== "" && !parseArea(text, sheet.name));
  if (above < 0 || beside < 0 || isUnreadable) return [];
  const trial = (input: Area | undefined, row: number, column: number): Edit[] => {
    const value: Value = valueAt(calculator.snapshot, { sheet: sheet.name, row, column });
    return input ? [{ kind: "set_cells", area: areaOf(cornerOf(input)), cells: [[{ value }]] }] : [];
  };
  const cells: PlacedCell[] = [];
  for (const { row, column } of positionsIn(spanRect(anchor))) {
    const scenario = calculator.whatIf([...trial(rowInput, above, column), ...trial(columnInput, row, beside)]);
    const value = scenario.value({
      sheet: sheet.name,
      row: columnInput ? above : row,
      column: rowInput ? beside : column,
    });
    if (value === undefined) return [];
    const { uncalculated: _solved, ...cell } = cellAt(sheet, row, column) ?? { spilled: true };
    cells.push({ row, column, cell: { ...cell, value: value ?? 0 } });
  }
  return cells;
}
