import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Journal } from "../../src/agent/gate/journal.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { proposeShift } from "../../src/tools/lowering/shift.ts";
import { usedRect } from "../../src/workbook/cells.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { validate } from "../../src/workbook/validate.ts";
import { inOrder } from "../support/arbitrary-edits.ts";
import { chainedModel } from "../support/large-models.ts";
import { inserting } from "../support/line-edits.ts";
import { printFigure } from "./figure.ts";

const ABOUT = "Benchmark";

async function journalOn(workbook) {
  const journal = new Journal(workbook, async () => {});
  await journal.restore([]);
  return journal;
}

/** In the middle of the fullest sheet. */
function changesFor(snapshot) {
  const sheet = snapshot.sheets.toSorted((a, b) => b.rows.size - a.rows.size)[0];
  const { top, bottom, left, right } = usedRect(sheet);
  const rows = { sheet: sheet.name, axis: "rows", first: (top + bottom) >> 1, last: ((top + bottom) >> 1) + 1 };
  const columns = { sheet: sheet.name, axis: "columns", first: (left + right) >> 1, last: (left + right) >> 1 };
  return [
    () => proposeShift(snapshot, { kind: "insert_lines", ...rows }, true).edits,
    () => [{ kind: "delete_lines", ...rows }],
    () => [{ kind: "delete_lines", ...columns }],
    () => [{ kind: "rename_sheet", sheet: sheet.name, name: "Bob's plan" }],
    () => [{ kind: "remove_sheet", sheet: sheet.name }],
  ];
}

/** The edits, unless they are refused as they would be before a card. */
function accepted(workbook, before, change) {
  try {
    const edits = change();
    validate(new Transaction(before, edits));
    return workbook.refusal(new Transaction(before, edits)) ? undefined : edits;
  } catch (error) {
    if (error instanceof WorkbookError) return undefined;
    throw error;
  }
}

async function undoEach(folder, name, tally) {
  const bytes = await readFile(join(folder, name));
  let workbook = await openLocalWorkbook(bytes, name);
  const before = await workbook.read();
  for (const change of changesFor(before)) {
    const edits = accepted(workbook, before, change);
    tally[edits ? "tried" : "refused"]++;
    if (!edits) continue;
    const journal = await journalOn(workbook);
    const { mismatches } = await journal.apply(new Transaction(await workbook.read(), edits), ABOUT);
    const failure = await journal.undo(journal.changes.get()).then(() => undefined, String);
    if (!failure && mismatches.length === 0 && isDeepStrictEqual(inOrder(await workbook.read()), inOrder(before))) {
      tally.exact++;
      continue;
    }
    console.log(`${name}, ${edits[0].kind}: ${failure ?? mismatches[0] ?? "not as it was"}`);
    workbook = await openLocalWorkbook(bytes, name);
  }
}

async function cpuSeconds(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

async function measureSpeed() {
  let model;
  const calculating = await cpuSeconds(() => {
    model = recalculate(chainedModel(100_000));
  });
  const workbook = await localWorkbook(model);
  const journal = await journalOn(workbook);
  const applying = await cpuSeconds(async () =>
    journal.apply(new Transaction(await workbook.read(), [inserting("Model!5:5")]), ABOUT),
  );
  const undoing = await cpuSeconds(() => journal.undo(journal.changes.get()));
  printFigure("Calculating 100,000 formulas, CPU", calculating, { unit: "s" });
  printFigure("Inserting a row above them, in calculations", applying / calculating, { atMost: 3 });
  printFigure("Undoing that, in calculations", undoing / calculating);
}

export async function run(dataFolder) {
  await measureSpeed();
  const folder = join(dataFolder, "models");
  const names = (await readdir(folder, { recursive: true })).filter((name) => /\.xls[xm]$/.test(name));
  const tally = { tried: 0, refused: 0, exact: 0 };
  for (const name of names) await undoEach(folder, name, tally);
  printFigure(`Structural changes made in ${names.length} models`, tally.tried);
  printFigure("Refused before any card", tally.refused);
  printFigure("Undone exactly, values included", tally.exact / tally.tried, { atLeast: 1, unit: "%" });
}
