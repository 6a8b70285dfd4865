import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { regionsOf } from "../../src/analysis/structure/regions.ts";
import { examine } from "../../src/checks/examine.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { cellsIn, withCells } from "../../src/workbook/cells.ts";
import { withSheet } from "../../src/workbook/snapshot.ts";
import { printFigure } from "./figure.ts";

const SECTIONS_PER_MODEL = 10;
const LARGEST_FILE = 200_000;

/** Blocks with formulas, spread evenly through the workbook. */
export function sectionsIn(snapshot, most) {
  const all = snapshot.sheets.flatMap((sheet) =>
    regionsOf(sheet)
      .filter(({ rect }) => [...cellsIn(sheet, rect)].some(({ cell }) => cell.formula))
      .map(({ rect }) => ({ sheet, area: { sheet: sheet.name, ...rect } })),
  );
  const step = Math.max(1, all.length / most);
  return Array.from({ length: Math.min(most, all.length) }, (_, index) => all[Math.floor(index * step)]);
}

/** What would keep a section from being verified, had it just been built. */
export function objectionsTo(after, { sheet, area }) {
  const emptied = [...cellsIn(sheet, area)].map((placed) => ({ ...placed, cell: { value: null } }));
  const before = withSheet(after, withCells(sheet, emptied));
  const { findings } = examine({ after, before, inverse: [], written: [area], sections: [area] });
  return findings.filter(({ inherited, severity }) => !inherited && severity !== "note");
}

export async function run(dataFolder) {
  const folder = join(dataFolder, "models");
  const outcomes = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".xlsx"))) {
    const bytes = readFileSync(join(folder, file));
    if (bytes.length > LARGEST_FILE) {
      console.log(`  left out for its size: ${file}`);
      continue;
    }
    const snapshot = await readWorkbook(bytes, file);
    for (const section of sectionsIn(snapshot, SECTIONS_PER_MODEL)) {
      const objections = objectionsTo(snapshot, section);
      outcomes.push(objections.length > 0);
      for (const { rule, cells, message } of objections) console.log(`  ${file} ${rule} ${cells[0]}: ${message}`);
    }
  }
  printFigure(`stopped, of ${outcomes.length} sections of real models`, outcomes.filter(Boolean).length);
}
