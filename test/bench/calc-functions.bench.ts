import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { dateFromSerial } from "numfmt";
import { recalculate } from "../../src/calc/recalculate.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell } from "../../src/formula/address.ts";
import { cellsIn, findCell } from "../../src/workbook/cells.ts";
import { sameValue } from "../../src/workbook/snapshot.ts";
import { fedBy } from "./calc-accuracy.bench.ts";
import { printFigure } from "./figure.ts";

const MOST_LISTED = 20;
/** Excel's own words for logicals and errors, in a text that a formula made. */
const FOREIGN_WORD = /\b(VERDADERO|FALSO|WAHR|FALSCH|VRAI|FAUX|VERO|VERDADEIRO)\b|#¡|#¿|#WERT!|#VALEUR!/;

const isSame = (a, b) =>
  typeof a === "number" && typeof b === "number"
    ? Math.abs(a - b) <= Math.max(1e-6 * Math.abs(a), 1e-6 * Math.abs(b), 1e-12)
    : sameValue(a, b);

function isFromExcel(bytes) {
  const [properties] = Object.values(unzipSync(bytes, { filter: ({ name }) => name === "docProps/app.xml" }));
  return properties !== undefined && /Application>Microsoft[^<]*Excel/.test(strFromU8(properties));
}

function isDayForMonth(saved, ours) {
  const [[year, month, day], other] = [saved, ours].map((serial) => dateFromSerial(serial));
  return `${[year, day, month]}` === `${other.slice(0, 3)}`;
}

/** A decimal comma, a word of Excel's or a date read with the day first, where we have what US English gives. */
function showsLocale({ formula = "", saved, ours, outcome }) {
  if (outcome !== "differs" || typeof saved !== typeof ours) return false;
  if (typeof saved === "number") return /VALUE\(/.test(formula) && isDayForMonth(saved, ours);
  return typeof saved === "string" && (FOREIGN_WORD.test(saved) || saved.replace(/(\d),(\d)/g, "$1.$2") === ours);
}

/** Each result that Excel saved, beside what `recalc` makes of it. Those fed by the clock or by chance are left out. */
async function resultsIn(path) {
  const bytes = readFileSync(path);
  if (!isFromExcel(bytes)) return [];
  const snapshot = await readWorkbook(bytes, path);
  const [calculated, volatile] = [recalculate(snapshot), fedBy(snapshot)];
  return snapshot.sheets.flatMap((sheet) =>
    [...cellsIn(sheet)].flatMap(({ row, column, cell }) => {
      if ((cell.formula === undefined && !cell.spilled) || cell.value === null || volatile.has(cell)) return [];
      const address = { sheet: sheet.name, row, column };
      const { value: ours = null, uncalculated } = findCell(calculated, address) ?? {};
      const outcome = uncalculated ? "marked" : isSame(cell.value, ours) ? "matched" : "differs";
      return { path, address, formula: cell.formula, saved: cell.value, ours, outcome };
    }),
  );
}

function report(title, files, targets = false) {
  const results = files.flat();
  const count = (wanted) => results.filter(({ outcome }) => outcome === wanted).length;
  console.log(`${title}: ${results.length} results in ${files.filter((file) => file.length > 0).length} files`);
  if (results.length === 0) return;
  printFigure("  Match", count("matched") / results.length, { unit: "%", ...(targets && { atLeast: 0.97 }) });
  printFigure("  Marked as not calculated", count("marked"));
  printFigure("  Differ with no mark", count("differs"));
  printFigure("  That is, in 10,000", (10_000 * count("differs")) / results.length, targets ? { atMost: 1 } : {});
}

async function resultsUnder(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.xls[xm]$/.test(name));
  const files = [];
  for (const name of names.sort()) files.push(await resultsIn(join(folder, name)));
  return files;
}

export async function run(dataFolder) {
  const functions = await resultsUnder(join(dataFolder, "functions"));
  const large = await resultsUnder(join(dataFolder, "large"));
  const english = (files) => files.filter((file) => !file.some(showsLocale));
  for (const half of [0, 1])
    report(`functions, half ${half + 1} by file name`, english(functions.filter((_, index) => index % 2 === half)));
  report("large", english(large));
  const all = english([...functions, ...large]);
  report("Together", all, true);
  report(
    "Saved in other locales",
    [...functions, ...large].filter((file) => file.some(showsLocale)),
  );
  const differing = all.flat().filter(({ outcome }) => outcome === "differs");
  for (const { path, address, formula = "", saved, ours } of differing.slice(
    0,
    Number(process.env.LISTED ?? MOST_LISTED),
  ))
    console.log(path.slice(dataFolder.length + 1), formatCell(address), formula.slice(0, 80), saved, ours);
}
