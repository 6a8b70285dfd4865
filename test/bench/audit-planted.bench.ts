import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { audit } from "../../src/checks/audit.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatPosition } from "../../src/formula/address.ts";
import { withCells } from "../../src/workbook/cells.ts";
import { withSheet } from "../../src/workbook/snapshot.ts";
import { flaggedCells } from "../support/audits.ts";
import { printFigure } from "./figure.ts";
import { CELL_FAULTS, filledRows, ROW_FAULTS } from "./planting.ts";

const SEED = Number(process.env.SEED ?? 1);
const PER_KIND_AND_FILE = 12;

const nameOf = (sheet, position) => `${sheet.name}!${formatPosition(position)}`;

/** One fault to a copy, in rows that the audit passes untouched. Any cell of a row may be hit, its ends too. */
function* plantings(snapshot, flagged) {
  const rows = snapshot.sheets
    .flatMap((sheet) => [...filledRows(sheet)].map((run) => ({ sheet, run })))
    .filter(({ sheet, run }) => !run.some((placed) => flagged.has(nameOf(sheet, placed))));
  const draws = fc.sample(fc.noBias(fc.tuple(fc.nat(), fc.nat(), fc.boolean())), {
    seed: SEED,
    numRuns: rows.length || 1,
  });
  const shuffled = rows.map((row, index) => ({ ...row, draw: draws[index] })).sort((a, b) => a.draw[0] - b.draw[0]);
  for (const [kind, plant] of Object.entries(CELL_FAULTS)) {
    const planted = shuffled.flatMap(({ sheet, run, draw: [, position, coin] }) => {
      const placed = run[position % run.length];
      const cell = plant(placed, coin);
      const isEnd = placed === run[0] || placed === run.at(-1);
      return cell ? [{ kind, group: isEnd ? "end" : "inside", sheet, cells: [{ ...placed, cell }] }] : [];
    });
    yield* planted.slice(0, PER_KIND_AND_FILE);
  }
  for (const [kind, plant] of Object.entries(ROW_FAULTS)) {
    const planted = shuffled.map(({ sheet, run, draw }) => ({
      kind,
      group: "row",
      sheet,
      cells: plant(sheet, run, draw[2]),
    }));
    yield* planted.filter(({ cells }) => cells).slice(0, PER_KIND_AND_FILE);
  }
}

export async function run(dataFolder) {
  const folder = join(dataFolder, "models");
  const trials = [];
  let [untouched, formulas] = [0, 0];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".xlsx"))) {
    const snapshot = await readWorkbook(readFileSync(join(folder, file)), file);
    const report = audit(snapshot);
    const flagged = flaggedCells(report);
    untouched += flagged.size;
    formulas += report.coverage.formulas;
    console.log(`${file.padEnd(44)} ${flagged.size} cells flagged untouched, of ${report.coverage.formulas} formulas`);
    for (const { kind, group, sheet, cells } of plantings(snapshot, flagged)) {
      // The copy is not recalculated, so its values are taken as given. Otherwise any planted cell would show as stale.
      const after = flaggedCells(audit(withSheet(snapshot, withCells(sheet, cells)), { host: "excel" }));
      const found = cells.filter((placed) => after.has(nameOf(sheet, placed))).length * 2 >= cells.length;
      const [{ cell }] = cells;
      if (!found)
        console.log(`  missed: ${kind} (${group}) in ${nameOf(sheet, cells[0])}, ${cell.formula ?? cell.value}`);
      trials.push({ kind, group, found });
    }
  }
  const printShare = (name, isIn, atLeast = undefined) => {
    const chosen = trials.filter(isIn);
    printFigure(`${name} (${chosen.length})`, chosen.filter(({ found }) => found).length / chosen.length, {
      atLeast,
      unit: "%",
    });
  };
  for (const name of Object.keys({ ...CELL_FAULTS, ...ROW_FAULTS }))
    printShare(`Found: ${name}`, ({ kind }) => kind === name);
  printShare("Found in one cell inside a row", ({ group }) => group === "inside");
  printShare("Found in the first or last cell of a row", ({ group }) => group === "end");
  printShare("Found in one cell, anywhere in a row", ({ group }) => group !== "row", 0.99);
  printShare("Found across a whole row", ({ group }) => group === "row", 0.9);
  printFigure("Cells flagged untouched, as a share of formulas", untouched / formulas, { atMost: 0.02, unit: "%" });
}
