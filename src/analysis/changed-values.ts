import { groupBy } from "../base/lists.ts";
import { type Area, type CellAddress, coalesceCells } from "../formula/address.ts";
import { closeValue, findSheet, isError, type Snapshot, type Value } from "../workbook/snapshot.ts";

export interface ChangedValue extends CellAddress {
  readonly before: Value;
  readonly after: Value;
}

/** The cells of `after` whose values are not those of `before`. Rows that the two share are skipped unread. */
export function* changedValues(before: Snapshot, after: Snapshot): Generator<ChangedValue> {
  for (const sheet of after.sheets) {
    const earlier = findSheet(before, sheet.name)?.rows;
    if (earlier === sheet.rows) continue;
    for (const [row, cells] of sheet.rows) {
      const earlierCells = earlier?.get(row);
      if (earlierCells === cells) continue;
      for (const [column, { value }] of cells) {
        const was = earlierCells?.get(column)?.value ?? null;
        if (!closeValue(was, value)) yield { sheet: sheet.name, row, column, before: was, after: value };
      }
    }
  }
}

/** Where an error value stands that did not before, folded by error. */
export function newErrors(changes: Iterable<ChangedValue>): { area: Area; error: string }[] {
  const errors = [...changes].flatMap((change) =>
    isError(change.after) && !isError(change.before) ? { ...change, error: change.after.error } : [],
  );
  return [...groupBy(errors, ({ error }) => error)].flatMap(([error, cells]) =>
    coalesceCells(cells).map((area) => ({ area, error })),
  );
}
