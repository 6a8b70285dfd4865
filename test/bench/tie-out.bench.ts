import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { range } from "es-toolkit";
import { attach, openDocument } from "../../src/agent/attachment.ts";
import { tiesOf } from "../../src/analysis/ties/ties.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { describeTie, isTied, standingOf } from "../../src/checks/ties/describe.ts";
import { columnName } from "../../src/formula/address.ts";
import { tieWrite } from "../../src/tools/ties/cited.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellAt } from "../../src/workbook/cells.ts";
import { setCells, snapshotOf } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

const FEWEST_LINES = 5;
const yearOf = (heading) => /\b20(\d\d)\b/.exec(heading)?.[1];

/** A table's columns that are headed by a year, and its lines that have a figure in each. */
function periodsOf({ sheet }, { rect, headerRows }) {
  const at = (row, column) => cellAt(sheet, row, column)?.value;
  const columns = range(rect.left + 1, rect.right + 1).filter((column) => yearOf(at(rect.top, column)));
  const lines = range(rect.top + 1, rect.bottom + 1)
    .map((row) => [at(row, rect.left), ...columns.map((column) => at(row, column))])
    .filter(([label, ...figures]) => typeof label === "string" && figures.every((own) => typeof own === "number"));
  if (headerRows === 0 || columns.length < 2 || lines.length < FEWEST_LINES) return [];
  return [{ headings: columns.map((column) => at(rect.top, column)), lines }];
}

/** The year alone, where that tells the columns apart. */
const short = (headings) =>
  new Set(headings.map(yearOf)).size === headings.length ? headings.map((own) => `FY${yearOf(own)}`) : headings;

/** Ways to type a table correctly. */
const STYLES = {
  "as printed": ({ headings, lines }) => ({ cells: [["", ...headings], ...lines] }),
  "labels cut to three words": ({ headings, lines }) => ({
    cells: [["", ...short(headings)], ...lines.map(([label, ...rest]) => [label.split(" ", 3).join(" "), ...rest])],
  }),
  "other words, scale and signs": ({ headings, lines }) => ({
    cells: [
      ["", ...short(headings)],
      ...lines.map(([, ...figures], down) => [
        `Z${columnName(down + 26).toLowerCase()}x`,
        ...figures.map((figure) => Number(((down % 2 ? -figure : figure) / 1000).toPrecision(14))),
      ]),
    ],
    scale: 0.001,
    flipped: range(3, lines.length + 2, 2)
      .map((row) => `${row}:${row}`)
      .join(),
  }),
};

/** What a slip puts in a cell. A sign that the cell's row was given stays. */
const SLIPS = {
  "transposed digits": (cells, row, column) =>
    Number(String(cells[row][column]).replace(/([1-9])(?!\1)(\d)(?=\d?$)/, "$2$1")),
  "the wrong period": (cells, row, column) => cells[row][column === 1 ? 2 : column - 1],
  "the wrong line": (cells, row, column) => cells[row > 2 ? row - 2 : row + 2][column],
  "the wrong sign": (cells, row, column) => -cells[row][column],
};

async function faultsIn(file, page, { cells, ...citation }) {
  const [before, write] = [snapshotOf({ Model: {} }), setCells("Model!A1", cells)];
  const context = { attachments: [file], examiner: createExaminer(), signal: new AbortController().signal };
  const { edits } = await tieWrite(write, { page: `${page}`, ...citation }, before, context);
  const after = applyAll(before, [write, ...edits]);
  return [...tiesOf(after).values()]
    .filter((tie) => !isTied(standingOf(after, tie)))
    .map((tie) => ({ ...tie.cell, text: describeTie(after, tie) }));
}

export async function run(dataFolder: string) {
  const tables = [];
  for (const name of (await readdir(dataFolder, { recursive: true })).filter((own) => /\.pdf$/i.test(own)).sort()) {
    const file = await attach({ name: basename(name), bytes: await readFile(join(dataFolder, name)) });
    for (const page of (await (await openDocument(file)).all()).pages)
      tables.push(...page.tables.flatMap((table) => periodsOf(page, table)).map((own) => ({ ...own, file, page })));
  }
  printFigure("Tables with two or more years and five or more lines", tables.length);
  for (const [style, type] of Object.entries(STYLES)) {
    const [alarms, planted] = [[], []];
    for (const [index, { file, page, ...table }] of tables.entries()) {
      const spread = type(table);
      alarms.push(await faultsIn(file, page.number, spread));
      for (const [turn, [kind, slip]] of Object.entries(SLIPS).entries()) {
        const [row, column] = [1 + ((7 * index + turn) % table.lines.length), 1 + (index % table.headings.length)];
        const value = slip(spread.cells, row, column);
        if (value === spread.cells[row][column]) continue;
        const cells = spread.cells.with(row, spread.cells[row].with(column, value));
        const faults = await faultsIn(file, page.number, { ...spread, cells });
        const isCaught = faults.some((fault) => fault.row === row && fault.column === column);
        planted.push({ kind, isCaught, text: `${kind}, ${file.name} ${page.number}: ${cells[row].join(" | ")}` });
      }
    }
    const figures = tables.reduce((sum, { headings, lines }) => sum + headings.length * lines.length, 0);
    console.log(`Typed ${style}`);
    printFigure(`  correct figures that are questioned, of ${figures}`, alarms.flat().length / figures, { unit: "%" });
    printFigure("  correct tables with any question", alarms.filter(({ length }) => length > 0).length);
    for (const kind of Object.keys(SLIPS)) {
      const own = planted.filter((slip) => slip.kind === kind);
      const caught = own.filter(({ isCaught }) => isCaught).length;
      printFigure(`  caught: ${kind}, of ${own.length}`, caught / own.length, { unit: "%" });
    }
    for (const [first] of alarms) if (first) console.log(`    questioned: ${first.text}`);
    for (const { isCaught, text } of planted) if (!isCaught) console.log(`    missed: ${text}`);
  }
}
