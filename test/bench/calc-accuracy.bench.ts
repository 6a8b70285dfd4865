import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { graphOf } from "../../src/analysis/graph/graph.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell } from "../../src/formula/address.ts";
import { cellsIn, findCell, spanRect, withCells } from "../../src/workbook/cells.ts";
import { closeValue, findSheet } from "../../src/workbook/snapshot.ts";
import { printFigure } from "./figure.ts";

const TOLERANCE = 1e-6;

const resultsIn = (sheet) => [...cellsIn(sheet)].filter(({ cell }) => cell.formula !== undefined || cell.spilled);

/** The cells that use random numbers or the clock, or that `isSource` picks, with all that they feed. */
export function fedBy(snapshot, isSource = () => false) {
  const graph = graphOf(snapshot);
  const sources = snapshot.sheets.flatMap((sheet) =>
    resultsIn(sheet)
      .map(({ row, column, cell }) => ({ sheet: sheet.name, row, column, cell }))
      .filter((placed) => /\b(RAND\w*|TODAY|NOW)\(/i.test(placed.cell.formula ?? "") || isSource(placed))
      .map((placed) => ({ sheet: sheet.name, ...spanRect(placed) })),
  );
  const cellsOf = (area) => [...cellsIn(findSheet(snapshot, area.sheet), area)].map(({ cell }) => cell);
  return new Set([...sources, ...graph.downstream(sources)].flatMap(cellsOf));
}

function stripped(snapshot) {
  const strip = (placed) => ({ ...placed, cell: { ...placed.cell, value: null } });
  return { ...snapshot, sheets: snapshot.sheets.map((sheet) => withCells(sheet, resultsIn(sheet).map(strip))) };
}

/** Each saved result beside the one calculated without any of them. */
export async function compare(path) {
  const saved = await readWorkbook(readFileSync(path), path);
  const isLinked = (cell) =>
    graphOf(saved)
      .unresolved(cell)
      .some(({ kind }) => kind === "external");
  const [ours, aside] = [recalculate(stripped(saved)), fedBy(saved, isLinked)];
  return saved.sheets.flatMap((sheet) =>
    resultsIn(sheet)
      .filter(({ cell }) => cell.value !== null && !aside.has(cell))
      .map(({ row, column, cell }) => {
        const address = { sheet: sheet.name, row, column };
        const found = findCell(ours, address);
        return {
          place: `${path} ${formatCell(address)}`,
          cell,
          found,
          same: closeValue(cell.value, found?.value ?? null, TOLERANCE),
        };
      }),
  );
}

export async function run(dataFolder) {
  for (const set of ["models", "labelled", "tasks"]) {
    const files = readdirSync(join(dataFolder, set), { recursive: true }).filter((file) => file.endsWith(".xlsx"));
    const results = (await Promise.all(files.map((file) => compare(join(dataFolder, set, file))))).flat();
    const numbers = results.filter(({ cell }) => typeof cell.value === "number");
    const others = results.filter(({ cell }) => typeof cell.value !== "number");
    const share = (some) => some.filter(({ same }) => same).length / some.length;
    printFigure(`${set}: matching, of ${numbers.length} numbers in ${files.length} files`, share(numbers), {
      unit: "%",
      ...(set === "models" && { atLeast: 0.999 }),
    });
    printFigure(`${set}: matching, of ${others.length} other results`, share(others), { unit: "%" });
    printFigure(
      `${set}: results that differ and are not marked`,
      results.filter(({ same, found }) => !same && !found?.uncalculated).length,
    );
  }
}
