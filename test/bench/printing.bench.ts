import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { range, uniq } from "es-toolkit";
import fc from "fast-check";
import { paginate } from "../../src/analysis/print/pages.ts";
import { tidyBreaks } from "../../src/analysis/print/splits.ts";
import { regionsOf } from "../../src/analysis/structure/regions.ts";
import { formatPosition, parseRect } from "../../src/formula/address.ts";
import { localWorkbook, openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { MARGINS } from "../../src/workbook/page.ts";
import { printInLibreOffice } from "../support/libreoffice.ts";
import { seed } from "../support/seed.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

const SHEETS = 60;
const TITLE_ROWS = 2;

const layouts = fc.record({
  periods: fc.integer({ min: 4, max: 18 }),
  blocks: fc.array(fc.integer({ min: 4, max: 24 }), { minLength: 2, maxLength: 7 }),
  labelWidth: fc.integer({ min: 110, max: 260 }),
  width: fc.integer({ min: 45, max: 85 }),
  hasTitles: fc.boolean(),
  page: fc.record({
    landscape: fc.constantFrom(true, null),
    paper: fc.constantFrom(1, 9, 9, 5, 8),
    margins: fc.constantFrom(null, null, MARGINS.narrow, MARGINS.wide),
    zoom: fc.constantFrom(null, null, 75, { wide: 1, tall: 0 }, { wide: 1, tall: 0 }),
  }),
});

/** Blocks whose every cell holds its address, so that a page's text tells which lines it has. */
function laidOut({ periods, blocks, labelWidth, width, hasTitles, page }) {
  const filled = [TITLE_ROWS, ...blocks].flatMap((length) => [...Array(length).fill(true), false]).slice(0, -1);
  const rows = filled.map((has, row) =>
    range(periods + 1).map((column) => (has ? formatPosition({ row, column }) : null)),
  );
  const titles = {
    kind: "set_name",
    name: "Print_Titles",
    sheet: "S",
    definition: { formula: `=S!$1:$${TITLE_ROWS}` },
  };
  return applyAll(snapshotOf({ S: { A1: rows } }), [
    { kind: "set_column_width", sheet: "S", left: 0, right: 0, width: labelWidth },
    { kind: "set_column_width", sheet: "S", left: 1, right: periods, width },
    { kind: "set_page", sheet: "S", change: { ...page, centerFooter: "page &P" } },
    ...(hasTitles ? [titles] : []),
  ]);
}

/** The first row and column of each page but the first, leaving out the repeated titles. */
function startsIn(pages) {
  const cells = pages.map((text) =>
    (text.match(/\b[A-Z]\d+\b/g) ?? []).map(parseRect).filter(({ top }) => top >= TITLE_ROWS),
  );
  const starts = (side) =>
    uniq(cells.filter((own) => own.length > 0).map((own) => Math.min(...own.map((cell) => cell[side]))))
      .sort((a, b) => a - b)
      .slice(1);
  return { rows: starts("top"), columns: starts("left") };
}

async function madeSheets() {
  const plain = fc.sample(layouts, { seed: seed(18), numRuns: SHEETS, unbiased: true }).map(laidOut);
  const tidied = plain.flatMap((snapshot) => {
    const rowBreaks = tidyBreaks(snapshot, snapshot.sheets[0]);
    return rowBreaks ? applyAll(snapshot, [{ kind: "set_page", sheet: "S", change: { rowBreaks } }]) : [];
  });
  const files = await Promise.all(
    [...plain, ...tidied].map(async (snapshot) => (await localWorkbook(snapshot)).save()),
  );
  const printed = printInLibreOffice(files).map(startsIn);
  const pairs = plain.map((snapshot, index) => [paginate(snapshot, snapshot.sheets[0]).ranges[0], printed[index]]);
  const count = (name, test, among = pairs) => printFigure(`${name}, of ${among.length}`, among.filter(test).length);
  const isNear =
    (axis) =>
    ([ours, theirs]) =>
      Math.abs(ours[axis][0] - theirs[axis][0]) <= 1 || ours[axis][0] === theirs[axis][0];
  const split = pairs.filter(([, theirs]) => theirs.columns.length > 0);
  count("Sheets split across pages that we say are", ([ours]) => ours.columns.length > 0, split);
  count(
    "The others that we say are whole",
    ([ours]) => ours.columns.length === 0,
    pairs.filter((pair) => !split.includes(pair)),
  );
  count("First column break within one column", isNear("columns"));
  count("First row break within one row", isNear("rows"));
  count(
    "Sheets whose blocks print whole with the breaks that we offer",
    ([sheet, { rows }]) =>
      !regionsOf(sheet).some(({ rect }) => rows.some((row) => row > rect.top && row <= rect.bottom)),
    tidied.map(({ sheets }, index) => [sheets[0], printed[SHEETS + index]]),
  );
}

/** Each sheet as the playbooks set it up, with a footer that tells which sheet a page is of. */
async function realSheets(folder) {
  const books = [];
  for (const name of readdirSync(folder).filter((one) => one.endsWith(".xlsx"))) {
    const workbook = await openLocalWorkbook(readFileSync(join(folder, name)), name);
    const change = (index) => ({ landscape: true, paper: 9, zoom: { wide: 1, tall: 0 }, centerFooter: `@${index}@` });
    await workbook.apply(
      (await workbook.read()).sheets.map(({ name: sheet }, index) => ({
        kind: "set_page",
        sheet,
        change: change(index),
      })),
    );
    books.push({ name, snapshot: await workbook.read(), bytes: await workbook.save() });
  }
  const printed = printInLibreOffice(books.map(({ bytes }) => bytes));
  const gaps = books.flatMap(({ name, snapshot }, book) =>
    snapshot.sheets.flatMap((sheet, index) => {
      const theirs = printed[book].filter((text) => text.includes(`@${index}@`)).length;
      const ours = paginate(snapshot, sheet).ranges.reduce((sum, { rows }) => sum + rows.length + 1, 0);
      if (sheet.visibility !== "visible" || ours + theirs === 0) return [];
      if (Math.abs(ours - theirs) > 0)
        console.log(`  ${name}, ${sheet.name}: we say ${ours} pages, and it prints ${theirs}`);
      return Math.abs(ours - theirs);
    }),
  );
  printFigure(`Real sheets whose pages we count exactly, of ${gaps.length}`, gaps.filter((gap) => gap === 0).length);
  printFigure("Within one page", gaps.filter((gap) => gap <= 1).length);
}

export async function run(dataFolder) {
  await madeSheets();
  await realSheets(join(dataFolder, "models"));
}
