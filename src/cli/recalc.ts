import { graphOf } from "../analysis/graph/graph.ts";
import { valueText } from "../analysis/reading/notation.ts";
import { groupBy } from "../base/lists.ts";
import { counted } from "../base/wording.ts";
import { MISMATCH } from "../calc/engine/marks.ts";
import { recalculate, unreproducedAmong } from "../calc/recalculate.ts";
import { writeWorkbook } from "../files/xlsx/write.ts";
import { type CellAddress, coalesceCells, formatArea, formatCell } from "../formula/address.ts";
import { cellAt, cellsIn, withCells } from "../workbook/cells.ts";
import { requireSheet } from "../workbook/resolve.ts";
import { type Cell, closeValue, isError, type Snapshot, type Value, withSheet } from "../workbook/snapshot.ts";
import { Destination } from "./destination.ts";
import { print } from "./terminal.ts";
import { openFile } from "./workbook-file.ts";

const AREAS_LISTED = 8;
/** Excel solves IRR and its kin less closely than it stores them. */
const TOLERANCE = 1e-6;

interface Result extends CellAddress {
  readonly cell: Cell;
  readonly saved: Value;
}

/** `crossfoot recalc`: calculates every formula afresh, and says what changed and what could not be calculated. */
export async function recalc(file: string, options: { readonly out: string }): Promise<number> {
  const destination = await Destination.check(file, options.out);
  const { bytes, snapshot } = await openFile(file);
  const calculated = recalculate(snapshot);
  const results = resultsOf(snapshot, calculated);
  const differing = results.filter(({ cell, saved }) => saved !== null && !closeValue(saved, cell.value, TOLERANCE));
  const starts = unreproducedAmong(snapshot, differing);
  const { saved, failed } = await destination.save(() => writeWorkbook(bytes, snapshot, inDoubt(calculated, starts)));
  if (saved === null) return 1;
  const formulas = results.filter(({ cell }) => cell.formula !== undefined);
  print(`Recalculated ${counted(formulas.length, "formula")} into ${saved}.`);
  if (results.some((result) => result.saved !== null)) print(`Differs from the saved result: ${describe(differing)}`);
  if (starts[0]) print(startNote(starts, starts[0], calculated));
  for (const [note, cells] of groupBy(results, noteOn)) if (note) print(`${note}: ${describe(cells)}`);
  const resting = restingOnKept(calculated, results);
  if (resting.length > 0) print(`Calculated from a result that was kept: ${describe(resting)}`);
  for (const { area, reason } of snapshot.unread) print(`Not read (${reason}): ${formatArea(area)}`);
  return failed ? 1 : 0;
}

function resultsOf(saved: Snapshot, calculated: Snapshot): Result[] {
  const results: Result[] = [];
  for (const sheet of calculated.sheets) {
    const before = requireSheet(saved, sheet.name);
    for (const { row, column, cell } of cellsIn(sheet)) {
      if (cell.formula === undefined && !cell.spilled) continue;
      results.push({ sheet: sheet.name, row, column, cell, saved: cellAt(before, row, column)?.value ?? null });
    }
  }
  return results;
}

function noteOn({ cell: { uncalculated, value } }: Result): string | undefined {
  if (uncalculated) return `Not calculated, ${value === null ? "left empty" : "saved result kept"} (${uncalculated})`;
  return isError(value) ? `Shows ${value.error}` : undefined;
}

function startNote(starts: readonly CellAddress[], first: Result, { date1904 }: Snapshot): string {
  const [was, is] = [first.saved, first.cell.value].map((value) => valueText({ value }, { digits: 9, date1904 }));
  return `The differences start in ${describe(starts)}. ${formatCell(first)} was saved as ${was} and gives ${is}. Either the file was out of date, or Crossfoot calculates otherwise than Excel, which will calculate again when it opens the new file.`;
}

/** One marked cell is enough for the file to ask Excel to calculate. */
function inDoubt(calculated: Snapshot, [first]: readonly Result[]): Snapshot {
  if (!first) return calculated;
  const marked = { ...first, cell: { ...first.cell, uncalculated: MISMATCH } };
  return withSheet(calculated, withCells(requireSheet(calculated, first.sheet), [marked]));
}

function restingOnKept(calculated: Snapshot, results: readonly Result[]): CellAddress[] {
  const kept = coalesceCells(results.filter(({ cell }) => cell.uncalculated));
  const cells = (kept.length > 0 ? graphOf(calculated).downstream(kept) : []).flatMap((area) =>
    [...cellsIn(requireSheet(calculated, area.sheet), area)].map((placed) => ({ sheet: area.sheet, ...placed })),
  );
  return cells.filter(({ cell }) => !cell.uncalculated);
}

function describe(cells: readonly CellAddress[]): string {
  const areas = coalesceCells(cells);
  const rest = areas.length > AREAS_LISTED ? ` and ${counted(areas.length - AREAS_LISTED, "more range")}` : "";
  const places = areas.length > 0 ? `, in ${areas.slice(0, AREAS_LISTED).map(formatArea).join(", ")}${rest}` : "";
  return counted(cells.length, "cell") + places;
}
