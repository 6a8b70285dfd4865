import { uniqBy } from "es-toolkit";
import { type SensitivityTable, sensitivityTables } from "../../analysis/saved/sensitivities.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import type { Copy } from "../../calc/what-if/copy.ts";
import { type CellAddress, formatArea, formatCell } from "../../formula/address.ts";
import { valueAt } from "../../workbook/cells.ts";
import { closeValue, isError } from "../../workbook/snapshot.ts";

/** Wider than the solvers' own tolerance, so that IRR and loops never outdate a table by themselves. */
const TOLERANCE = 1e-6;

export interface Doubt {
  readonly table: SensitivityTable;
  /** Otherwise it could not be compared. */
  readonly outdated: boolean;
  readonly message: string;
}

/** The corners and the middle. A change to the model that moves none of them is very unlikely to move the rest. */
function samplesOf({ results: { sheet, top, left, bottom, right } }: SensitivityTable): CellAddress[] {
  const places = [
    [(top + bottom) >> 1, (left + right) >> 1],
    [top, left],
    [top, right],
    [bottom, left],
    [bottom, right],
  ] as const;
  const cells = places.map(([row, column]) => ({ sheet, row, column }));
  return uniqBy(cells, formatCell);
}

function doubtAbout(copy: Copy, table: SensitivityTable): Doubt | undefined {
  const { snapshot } = copy;
  const name = `The sensitivity snapshot in ${formatArea(table.area)}`;
  const unknown = (why: string) => ({ table, outdated: false, message: `${name} could not be compared: ${why}.` });
  if (!table.source)
    return { table, outdated: true, message: `${name} has lost a cell that it was calculated from. Make it again.` };
  const { output, inputsAt } = table.source;
  for (const cell of samplesOf(table)) {
    const scenario = copy.assigned(inputsAt(cell));
    const [saved, value] = [valueAt(snapshot, cell), scenario.value(output)];
    if (value === undefined) return unknown(`${formatCell(output)} ${scenario.reason(output)}`);
    if (closeValue(saved, value, TOLERANCE) || (isError(value) && typeof saved === "string")) continue;
    const [shows, gives] = [saved, value].map((figure) => shownIn(snapshot, cell, figure));
    const evidence = `${formatCell(cell)} shows ${shows} where the model now gives ${gives}`;
    return { table, outdated: true, message: `${name} is outdated: ${evidence}. Make the table again to refresh it.` };
  }
  return undefined;
}

/** The sensitivity snapshots that are not known to agree with the model. */
export const doubtfulSnapshots = (copy: Copy): Doubt[] =>
  sensitivityTables(copy.snapshot).flatMap((table) => doubtAbout(copy, table) ?? []);
