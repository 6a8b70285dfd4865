import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { scanOf } from "../../src/analysis/structure/scan.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { copyOf } from "../../src/calc/what-if/copy.ts";
import { runRules } from "../../src/checks/run-rules.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { areaOf, areasOverlap, formatCell } from "../../src/formula/address.ts";
import { withCells } from "../../src/workbook/cells.ts";
import { findSheet, withSheet } from "../../src/workbook/snapshot.ts";
import { printFigure } from "./figure.ts";
import { REAL_KINDS } from "./transplanting.ts";

const SEED = Number(process.env.SEED ?? 1);
const PER_KIND_AND_FILE = 4;

/** Models of different authors and layouts. None is of the held-out half. */
const FILES = [
  "faulty/dcf_varngill.xlsx",
  "faulty/lbo_single_sheet.xlsx",
  "models/packt_3stmt_working.xlsx",
  "models/solar_project_finance_apac.xlsx",
  "models/startup_budget_3yr.xlsx",
  "versions/equity_ABBV/v1_2024-10-09.xlsx",
  "versions/equity_AMZN/v3_2025-04-28.xlsx",
];

const raisedIn = (snapshot) =>
  runRules(copyOf(snapshot), { isAudit: true })
    .reported.filter(({ severity }) => severity !== "note")
    .flatMap(({ areas }) => areas);

const touches = (areas, cells) => cells.some((cell) => areas.some((area) => areasOverlap(area, areaOf(cell))));

function planted(snapshot, changes) {
  const put = (now, { sheet, ...placed }) => withSheet(now, withCells(findSheet(now, sheet), [placed]));
  return recalculate(changes.reduce(put, snapshot));
}

/** Plants the kinds of fault that real models have, each along a whole row or wherever an input is read. `KINDS` picks some. */
export async function run(dataFolder) {
  const kinds = Object.entries(REAL_KINDS).filter(([kind]) => new RegExp(process.env.KINDS ?? "").test(kind));
  const trials = [];
  for (const file of FILES) {
    const snapshot = await readWorkbook(readFileSync(join(dataFolder, file)), file);
    const [scan, raised] = [scanOf(snapshot), raisedIn(snapshot)];
    for (const [kind, plant] of kinds) {
      const faults = plant(scan)
        .map(({ changes, also = [] }) => ({ changes, cells: [...also, ...changes] }))
        .filter(({ cells }) => !touches(raised, cells));
      const count = Math.min(PER_KIND_AND_FILE, faults.length);
      const [chosen] = fc.sample(fc.shuffledSubarray(faults, { minLength: count, maxLength: count }), {
        seed: SEED,
        numRuns: 1,
      });
      for (const { changes, cells } of chosen) {
        const found = touches(raisedIn(planted(snapshot, changes)), cells);
        const [[first], [{ cell }]] = [cells, changes];
        const what = `${formatCell(first)} (${scan.rowLabel(first)}), ${scan.cell(changes[0]).formula} as ${cell.formula ?? cell.value}`;
        if (!found) console.log(`  missed: ${kind} in ${file.split("/")[1].slice(0, 12)} ${what.slice(0, 170)}`);
        trials.push({ kind, found });
      }
    }
  }
  for (const [kind] of [...kinds, ["all kinds"]]) {
    const own = trials.filter((trial) => kind === "all kinds" || trial.kind === kind);
    printFigure(`Found: ${kind} (${own.length})`, own.filter(({ found }) => found).length / own.length, { unit: "%" });
  }
}
