import { type Area, type CellAddress, sameName } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import { eachWrittenCell } from "../../workbook/moves.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";

type Growing = { -readonly [Side in keyof Area]: Area[Side] } & { readonly key: string };

const ascending = (a: number, b: number) => a - b;

/** The columns that a batch writes in each row of a sheet, in reading order, at the addresses that it leaves. */
export function writtenRows({ sheets }: Snapshot, edits: readonly Edit[]): [Sheet, [row: number, number[]][]][] {
  const bySheet = new Map<string, Map<number, number[]>>();
  eachWrittenCell(edits, (sheet, row, column) => {
    const rows = bySheet.get(sheet) ?? new Map<number, number[]>();
    const columns = rows.get(row);
    if (columns) columns.push(column);
    else bySheet.set(sheet, rows.set(row, [column]));
  });
  return sheets.map((sheet) => {
    const [rows = new Map<number, number[]>(), ...others] = [...bySheet].flatMap(([name, own]) =>
      sameName(name, sheet.name) ? [own] : [],
    );
    for (const [row, columns] of others.flatMap((other) => [...other]))
      rows.set(row, [...(rows.get(row) ?? []), ...columns]);
    const sorted = [...rows].sort(([a], [b]) => a - b);
    return [sheet, sorted.map(([row, columns]) => [row, [...new Set(columns)].sort(ascending)])];
  });
}

/** The first few rectangles of cells with equal keys, given row by row. Cells past those are not even asked for a key. */
export class Runs {
  readonly found: Growing[] = [];

  constructor(private readonly most: number) {}

  addRow(sheet: string, row: number, columns: readonly number[], keyOf: (cell: CellAddress) => string): void {
    const open = this.found.filter((run) => run.bottom === row - 1 && run.sheet === sheet);
    const isFull = this.found.length >= this.most;
    // With the cell on each side, which decides where a run ends.
    const isWanted = (column: number) => open.some(({ left, right }) => column >= left - 1 && column <= right + 1);
    const runs: Growing[] = [];
    for (const column of isFull ? columns.filter(isWanted) : columns) {
      const [key, last] = [keyOf({ sheet, row, column }), runs.at(-1)];
      if (last?.key === key && last.right === column - 1) last.right = column;
      else runs.push({ sheet, top: row, bottom: row, left: column, right: column, key });
    }
    for (const run of runs) {
      const above = open.find(({ left, right, key }) => left === run.left && right === run.right && key === run.key);
      if (above) above.bottom = row;
      else if (this.found.length < this.most) this.found.push(run);
    }
  }
}
