import { recalculate } from "../calc/recalculate.ts";
import { writeWorkbook } from "../files/xlsx/write.ts";
import { type CellAddress, coalesceCells, formatArea } from "../formula/address.ts";
import { cellAt, cellsIn } from "../workbook/cells.ts";
import { closeValue, isError, type Snapshot } from "../workbook/snapshot.ts";
import { Destination } from "./destination.ts";
import { print } from "./terminal.ts";
import { openFile } from "./workbook-file.ts";

const AREAS_LISTED = 8;
/** Excel solves IRR and its kin less closely than it stores them. */
const TOLERANCE = 1e-6;

/** `crossfoot recalc`: calculates every formula afresh, and says what changed and what could not be calculated. */
export async function recalc(file: string, options: { readonly out: string }): Promise<number> {
  const destination = await Destination.check(file, options.out);
  const { bytes, snapshot } = await openFile(file);
  const calculated = recalculate(snapshot);
  const { saved, failed } = await destination.save(() => writeWorkbook(bytes, snapshot, calculated));
  if (saved === null) return 1;
  const { formulas, notes } = survey(snapshot, calculated);
  print(`Recalculated ${count(formulas, "formula")} into ${saved}.`);
  for (const [note, cells] of notes) print(`${note}: ${describe(cells)}`);
  for (const { area, reason } of snapshot.unread) print(`Not read (${reason}): ${formatArea(area)}`);
  return failed ? 1 : 0;
}

function survey(saved: Snapshot, calculated: Snapshot): { formulas: number; notes: Map<string, CellAddress[]> } {
  const notes = new Map<string, CellAddress[]>();
  let formulas = 0;
  for (const [index, sheet] of calculated.sheets.entries()) {
    for (const { row, column, cell } of cellsIn(sheet)) {
      if (cell.formula !== undefined) formulas++;
      else if (!cell.spilled) continue;
      const before = cellAt(saved.sheets[index] ?? sheet, row, column)?.value ?? null;
      let note: string | undefined;
      if (cell.uncalculated)
        note = `Not calculated, ${cell.value === null ? "left empty" : "saved result kept"} (${cell.uncalculated})`;
      else if (isError(cell.value)) note = `Shows ${cell.value.error}`;
      else if (before !== null && !closeValue(before, cell.value, TOLERANCE)) note = "Differs from the saved result";
      if (note === undefined) continue;
      const cells = notes.get(note) ?? [];
      notes.set(note, cells);
      cells.push({ sheet: sheet.name, row, column });
    }
  }
  return { formulas, notes };
}

const count = (number: number, noun: string): string =>
  `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

function describe(cells: readonly CellAddress[]): string {
  const areas = coalesceCells(cells);
  const rest = areas.length > AREAS_LISTED ? ` and ${count(areas.length - AREAS_LISTED, "more range")}` : "";
  return `${count(cells.length, "cell")}, in ${areas.slice(0, AREAS_LISTED).map(formatArea).join(", ")}${rest}`;
}
