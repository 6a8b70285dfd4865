import { unzip } from "es-toolkit";
import { textOf } from "../../../analysis/structure/headings.ts";
import { regionsOf } from "../../../analysis/structure/regions.ts";
import { cached, cellsOf, rowsOf, type Scan } from "../../../analysis/structure/scan.ts";
import type { Area, CellAddress } from "../../../formula/address.ts";
import { heightOf, sizeOf } from "../../../formula/rect.ts";
import type { Cell } from "../../../workbook/snapshot.ts";

const LARGEST = 100_000;

/** A block of a sheet without its header, as rows of cells. */
export interface List {
  readonly area: Area;
  readonly rows: readonly (readonly CellAddress[])[];
  readonly columns: readonly (readonly CellAddress[])[];
}

export const listsOf = cached((scan: Scan): List[] =>
  scan.snapshot.sheets.flatMap((sheet) =>
    regionsOf(sheet).flatMap(({ rect, headerRow }) => {
      const area = { ...rect, sheet: sheet.name, top: headerRow === undefined ? rect.top : headerRow + 1 };
      if (heightOf(area) < 2 || sizeOf(area) > LARGEST) return [];
      const rows = rowsOf(area).map((row) => cellsOf([row]));
      return { area, rows, columns: unzip(rows) };
    }),
  ),
);

/** What is typed in a cell. */
export const entryOf = (cell: Cell | undefined): string | number | undefined =>
  cell?.formula === undefined && !cell?.spilled
    ? typeof cell?.value === "number"
      ? cell.value
      : textOf(cell)
    : undefined;
