import { execFileSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { maxBy, sumBy } from "es-toolkit";
import { footTable } from "../../src/analysis/structure/footing.ts";
import { openPdf } from "../../src/files/pdf/document.ts";
import type { PdfPage } from "../../src/files/pdf/page.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { command } from "./command.ts";
import { printFigure } from "./figure.ts";

/** Of FinanceBench's filings. Any other PDF counts towards the figures for all pages. */
const STATEMENTS: Record<string, number[]> = {
  "3M_2018_10K.pdf": [58, 60],
  "ADOBE_2015_10K.pdf": [59, 63],
  "AMCOR_2023Q4_EARNINGS.pdf": [10, 12],
  "BESTBUY_2024Q2_10Q.pdf": [17, 18, 19, 20],
  "GENERALMILLS_2020_10K.pdf": [50, 52],
};

const FIGURE = /^(\(|-)?(\d{1,3}(?:,\d{3})*(?:\.\d+)?|\d*\.\d+|[-–—])\)?(%)?\)?$/;

/** The figures that end the lines of `pdftotext -layout`. It shares no code with the reader. */
function figuresIn(text: string): number[] {
  return text.split("\n").flatMap((line) => {
    const fields = line
      .replace(/\$ */g, "")
      .replace(/(?<=[\d)—]) +(?=[)%])|(?<=\() +/g, "")
      .trim()
      .split(/ {2,}/);
    // The first field is a label, a bullet or the page's number.
    const start = Math.max(
      1,
      fields.findLastIndex((field) => !field.split(" ").every((word) => FIGURE.test(word))) + 1,
    );
    return fields
      .slice(start)
      .flatMap((field) => field.split(" "))
      .map((word) => {
        const [, sign, digits = "", percent] = FIGURE.exec(word) ?? [];
        return ((sign ? -1 : 1) * (Number(digits.replaceAll(",", "")) || 0)) / (percent ? 100 : 1);
      });
  });
}

function score(page: PdfPage, text: string) {
  const cells = page.tables.flatMap(({ rect }) => [...cellsIn(page.sheet, rect)].map(({ cell }) => cell.value));
  const expected = figuresIn(text);
  const missed = expected.filter((figure) => {
    const at = cells.findIndex((value) => typeof value === "number" && Math.abs(value - figure) < 1e-9);
    return at < 0 || !cells.splice(at, 1);
  });
  const totals = page.tables.flatMap(({ rect }) => footTable(page.sheet, rect));
  const unfooted = totals.filter(({ columns }) => columns.length === 0 || columns.some(({ foots }) => !foots));
  return { page: page.number, figures: expected.length, missed, totals: totals.length, unfooted };
}
type Score = ReturnType<typeof score>;

function printScores(name: string, scores: readonly Score[], atLeast?: number) {
  const [figures, totals] = [sumBy(scores, (each) => each.figures), sumBy(scores, (each) => each.totals)];
  if (figures === 0) return;
  const right = 1 - sumBy(scores, ({ missed }) => missed.length) / figures;
  printFigure(`${name}: right, of ${figures} figures`, right, { unit: "%", atLeast });
  const footed = 1 - sumBy(scores, ({ unfooted }) => unfooted.length) / totals;
  printFigure(`${name}: foot, of ${totals} totals`, footed, { unit: "%" });
}

/** From the file's bytes, with a thread of its own to start. */
async function timed(bytes: Uint8Array, read: (document: Awaited<ReturnType<typeof openPdf>>) => Promise<unknown>) {
  const start = performance.now();
  await read(await openPdf(bytes, "filing.pdf"));
  return performance.now() - start;
}

async function measureCost(path: string, pageCount: number) {
  const [name, bytes] = [basename(path), await readFile(path)];
  const number = STATEMENTS[name]?.[0] ?? Math.ceil(pageCount / 2);
  const one = await timed(bytes, (document) => document.page(number));
  const all = await timed(bytes, (document) => document.all());
  printFigure(`Reading all ${pageCount} pages of ${name}`, all / 1000, { unit: "s" });
  printFigure(`  opening it and reading page ${number}, as a share`, one / all, { unit: "%", atMost: 0.1 });

  const folder = await mkdtemp(join(tmpdir(), "crossfoot-"));
  try {
    const [book, blank] = [join(folder, "blank.xlsx"), snapshotOf({ Data: {} })];
    await writeFile(book, await writeWorkbook(undefined, blank, blank));
    const calls = [{ name }, { name, range: `Page ${number}`, image: true }].flatMap((input) => [
      "read_attachment",
      JSON.stringify(input),
    ]);
    const { output, megabytes } = await command(["tool", book, ...calls, "--attach", path]);
    if (!output.includes("Picture of page")) throw new Error(`The command did not read it: ${output}`);
    printFigure("  memory of the command, for an outline and a picture", megabytes, { unit: "MB", atMost: 500 });
  } finally {
    await rm(folder, { recursive: true });
  }
}

export async function run(dataFolder: string) {
  const names = (await readdir(dataFolder, { recursive: true })).filter((name) => /\.pdf$/i.test(name)).sort();
  const files = [];
  for (const path of names.map((name) => join(dataFolder, name))) {
    const name = basename(path);
    const texts = execFileSync("pdftotext", ["-layout", path, "-"], { encoding: "utf8", maxBuffer: 1e9 }).split("\f");
    const { pages, unread } = await (await openPdf(await readFile(path), name)).all();
    if (unread.length > 0) throw new Error(unread.join(" "));
    const scores = pages.map((page) => score(page, texts[page.number - 1] ?? ""));
    const statements = scores.filter(({ page }) => STATEMENTS[name]?.includes(page));
    console.log(name);
    printScores("  statement pages", statements);
    for (const { page, missed, unfooted } of statements) {
      if (missed.length > 0) console.log(`    page ${page} lacks ${missed.join(", ")}`);
      for (const { label } of unfooted) console.log(`    page ${page} does not foot at "${label}"`);
    }
    printScores("  all pages", scores);
    files.push({ path, scores, statements });
  }
  const longest = maxBy(files, ({ scores }) => scores.length);
  if (!longest) return console.log("The folder holds no PDF.");
  printScores(
    "Statement pages",
    files.flatMap(({ statements }) => statements),
    0.995,
  );
  printScores(
    "All pages",
    files.flatMap(({ scores }) => scores),
  );
  await measureCost(longest.path, longest.scores.length);
}
