import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { columnName } from "../../src/formula/address.ts";
import { cellAt, cellsIn, isFilled } from "../../src/workbook/cells.ts";
import { sameValue } from "../../src/workbook/snapshot.ts";
import { openHost } from "../hosts/excel/host-page.ts";
import { installExcel } from "../simulated-excel/install.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { launchBrowser } from "../support/browser.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

function misreadCells(truth, read): number {
  return truth.sheets
    .flatMap((sheet, index) =>
      [...cellsIn(sheet)].map((placed) => [placed.cell, cellAt(read.sheets[index], placed.row, placed.column)]),
    )
    .filter(([cell]) => isFilled(cell))
    .filter(
      ([cell, found]) =>
        !found ||
        !sameValue(cell.value, found.value) ||
        cell.formula !== found.formula ||
        cell.spilled !== found.spilled,
    ).length;
}

async function readModels(folder: string) {
  const results = [];
  for (const name of readdirSync(folder).filter((file) => /\.xls[xm]$/.test(file))) {
    const { workbook, excel } = await startExcel(await readWorkbook(readFileSync(join(folder, name)), name));
    const misread = misreadCells(excel.snapshot, await workbook.read());
    const first = excel.roundTrips;
    await workbook.read();
    results.push({ first, cached: excel.roundTrips - first, misread });
    if (first > 3 || misread > 0) console.log(`  ${name}: ${first} round trips, ${misread} cells misread`);
  }
  const firsts = results.map(({ first }) => first).sort((a, b) => a - b);
  printFigure(`Round trips to read a model, median of ${results.length}`, firsts[firsts.length >> 1], { atMost: 3 });
  printFigure("Round trips to read a model, most", firsts.at(-1));
  printFigure("Round trips for a cached Snapshot, most", Math.max(...results.map(({ cached }) => cached)), {
    atMost: 1,
  });
  printFigure(
    "Cells read otherwise than Excel holds them",
    results.reduce((sum, { misread }) => sum + misread, 0),
    { atMost: 0 },
  );
}

/** Tasks are timed on the page's own CPU clock, so that a busy machine does not lengthen them. */
async function longestTask(page, work): Promise<number> {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mainThreads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === "RunTask" && mainThreads.some((main) => main.pid === pid && main.tid === tid),
  );
  return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur / 1000), 0);
}

async function readLargeModel() {
  const rows = Array.from({ length: 1000 }, (_, row) =>
    Array.from({ length: 100 }, (_, column) => ({
      value: row + column / 7,
      formula: `=${columnName(column)}${row + 1}*1.05+$A$1`,
    })),
  );
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const excel = await installExcel(page, snapshotOf({ Model: { B1: rows } }));
    await openHost(page);
    await excel.whenListening();
    excel.roundTrips = 0;
    const read = () => page.evaluate(async () => (await (await window.connected).read({ fresh: true })).sheets.length);
    const first = await longestTask(page, read);
    printFigure("Round trips to read 100,000 formulas", excel.roundTrips);
    printFigure("Longest main-thread task, reading 100,000 formulas", first, { atMost: 100, unit: "ms" });
    printFigure("Longest main-thread task, reading them again", await longestTask(page, read), {
      atMost: 100,
      unit: "ms",
    });
  } finally {
    await browser.close();
  }
}

export async function run(dataFolder: string) {
  await readModels(join(dataFolder, "models"));
  await readLargeModel();
}
