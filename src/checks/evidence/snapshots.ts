import { uniqBy } from "es-toolkit";
import { IN_DOUBT, OUT_OF_DATE } from "../../analysis/saved/captions.ts";
import { type CaseTable, caseTables } from "../../analysis/saved/cases.ts";
import { type SensitivityTable, sensitivityTables } from "../../analysis/saved/sensitivities.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import type { Copy } from "../../calc/what-if/copy.ts";
import { type Area, type CellAddress, cornerOf, formatArea, formatCell } from "../../formula/address.ts";
import { valueAt } from "../../workbook/cells.ts";
import { closeValue, isError, type Snapshot } from "../../workbook/snapshot.ts";

/** Wider than the solvers' own tolerance, so that IRR and loops never outdate a table by themselves. */
const TOLERANCE = 1e-6;

export interface Doubt {
  readonly table: Pick<SensitivityTable, "area" | "results"> & { readonly record: { readonly caption: string } };
  /** Otherwise it could not be compared. */
  readonly outdated: boolean;
  readonly message: string;
}

const captionOf = (snapshot: Snapshot, area: Area): string => String(valueAt(snapshot, cornerOf(area)));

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

/** What the user sees on the sheet, whatever a sample of the results shows. */
function warningOf({ snapshot }: Copy, table: Doubt["table"], name: string): Doubt | undefined {
  const message = `${name} is outdated, as its caption says: the model has changed. Make it again to refresh it.`;
  return captionOf(snapshot, table.area).startsWith(OUT_OF_DATE) ? { table, outdated: true, message } : undefined;
}

function doubtAbout(copy: Copy, table: SensitivityTable): Doubt | undefined {
  const { snapshot } = copy;
  const name = `The ${table.isLive ? "data table" : "sensitivity snapshot"} in ${formatArea(table.area)}`;
  const unknown = (why: string) => ({ table, outdated: false, message: `${name} could not be compared: ${why}.` });
  if (!table.source)
    return { table, outdated: true, message: `${name} has lost a cell that it was calculated from. Make it again.` };
  if (table.isLive) return undefined;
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
  return warningOf(copy, table, name);
}

/** A table of cases is not calculated again: its own caption says whether the model has moved. */
function doubtAboutCases(copy: Copy, { record, area }: CaseTable): Doubt | undefined {
  const [table, name] = [{ record, area, results: area }, `The snapshot of cases in ${formatArea(area)}`];
  const message = `${name} could not be compared: the inputs that it varies have changed since it was made.`;
  const isInDoubt = captionOf(copy.snapshot, area).startsWith(IN_DOUBT);
  return isInDoubt ? { table, outdated: false, message } : warningOf(copy, table, name);
}

/** The snapshots that are not known to agree with the model. */
export const doubtfulSnapshots = (copy: Copy): Doubt[] => [
  ...sensitivityTables(copy.snapshot).flatMap((table) => doubtAbout(copy, table) ?? []),
  ...caseTables(copy.snapshot).flatMap((table) => doubtAboutCases(copy, table) ?? []),
];
