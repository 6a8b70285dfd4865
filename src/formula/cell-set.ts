import type { CellAddress } from "./address.ts";

/** A set of addresses that makes no key for each, which for a million cells would be most of the work. */
export class CellSet {
  private readonly sheets = new Map<string, (Set<number> | undefined)[]>();

  /** False if the cell was in it already. */
  add({ sheet, row, column }: CellAddress): boolean {
    const columns = this.sheets.get(sheet) ?? [];
    if (columns.length === 0) this.sheets.set(sheet, columns);
    const rows = columns[column] ?? new Set<number>();
    columns[column] = rows;
    return rows.size < rows.add(row).size;
  }
}
