import { groupBy } from "../../base/lists.ts";
import { coalesce, heightOf, widthOf } from "../../formula/rect.ts";
import { type SetCells, writtenCells } from "../../workbook/edit.ts";

/** The same writes in few edits, the later winning. A script may well write one cell at a time. */
export function joinWrites(edits: readonly SetCells[]): SetCells[] {
  const bySheet = groupBy(
    edits.flatMap((edit) => [...writtenCells(edit)]),
    ({ sheet }) => sheet,
  );
  return [...bySheet].flatMap(([sheet, written]) => {
    const contents = new Map(written.map(({ row, column, content }) => [`${row},${column}`, content]));
    return coalesce(written).map((rect): SetCells => {
      const rowAt = (row: number) =>
        Array.from({ length: widthOf(rect) }, (_, across) => contents.get(`${row},${rect.left + across}`) ?? null);
      return {
        kind: "set_cells",
        area: { sheet, ...rect },
        cells: Array.from({ length: heightOf(rect) }, (_, down) => rowAt(rect.top + down)),
      };
    });
  });
}
