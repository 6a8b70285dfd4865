import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell, formatPosition } from "../../src/formula/address.ts";
import { contains } from "../../src/formula/rect.ts";
import { openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { cellAt, cellsIn, usedRect } from "../../src/workbook/cells.ts";
import { isError, sameValue } from "../../src/workbook/snapshot.ts";
import { sameStyle } from "../../src/workbook/style.ts";
import { packageFaults } from "../files/xlsx/package-faults.ts";
import { resaveInLibreOffice } from "../support/libreoffice.ts";
import { area, cellOf, setCells } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

const FORMAT = { bold: true, fill: "#FFF2CC", numberFormat: "0.000" };
const TEXT = " =stays text";
/** What lists the new sheet and the new format. */
const INDEX_PARTS = ["[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"];

/** The first typed number that can be changed, and a free cell below everything on its sheet. */
function chooseCells({ sheets }) {
  for (const sheet of sheets.filter((candidate) => !candidate.protected)) {
    for (const { row, column, cell } of cellsIn(sheet)) {
      const isInPivot = sheet.objects.some(({ kind, rect }) => kind === "pivot" && contains(rect, row, column));
      if (typeof cell.value !== "number" || cell.formula || cell.spilled || isInPivot) continue;
      const free = formatCell({ sheet: sheet.name, row: usedRect(sheet).bottom + 3, column: 1 });
      return { input: formatCell({ sheet: sheet.name, row, column }), free, value: cell.value + 1 };
    }
  }
  return undefined;
}

/** The edits, and what each cell should then hold. A workbook with every sheet protected takes the new sheet alone. */
function planEdits(snapshot) {
  const { input, free, value } = chooseCells(snapshot) ?? { input: "Added!C1", free: "Added!C2", value: 1 };
  return {
    edits: [
      { kind: "add_sheet", sheet: "Added" },
      setCells(input, [[value]]),
      setCells(free, [[`=${input}*2`]]),
      { kind: "format", area: area(free), change: FORMAT },
      setCells("Added!A1", [[TEXT, `=IFS(TRUE,${input})`]]),
    ],
    expected: [
      [input, value],
      [free, value * 2, FORMAT],
      ["Added!A1", TEXT],
      ["Added!B1", value],
    ],
  };
}

function missingEdits(snapshot, expected) {
  return expected.flatMap(([address, value, format = {}]) => {
    const cell = cellOf(snapshot, address);
    const holds =
      typeof value === "number" ? Math.abs(cell?.value - value) <= 1e-9 * Math.abs(value) : cell?.value === value;
    return holds && Object.keys(format).every((key) => cell.style?.[key] === format[key]) ? [] : [address];
  });
}

function differingCells(sheet, other) {
  const differs = (a, b) =>
    a.formula !== b?.formula || !sameValue(a.value, b?.value ?? null) || !sameStyle(a.style, b?.style);
  return [...cellsIn(sheet)].filter(({ row, column, cell }) => differs(cell, cellAt(other, row, column)));
}

/** Parts, and cells and elements of changed sheets, that differ though nothing in them was edited or recalculated. */
function needlessChanges(original, saved, before, after) {
  const [old, now] = [unzipSync(original), unzipSync(saved)];
  return Object.keys(old).flatMap((path) => {
    if (INDEX_PARTS.includes(path) || (now[path] && Buffer.from(old[path]).equals(now[path]))) return [];
    const index = before.sheets.findIndex(({ id }) => id === path);
    if (index < 0) return [path];
    const changed = new Set(differingCells(after.sheets[index], before.sheets[index]).map(formatPosition));
    const [was, is] = [old, now].map((parts) => Buffer.from(parts[path]).toString());
    const cellsOf = (xml) => xml.match(/<c r="\w+"[^>]*?(\/>|>.*?<\/c>)/gs) ?? [];
    const kept = new Set(cellsOf(is));
    const respelled = cellsOf(was).filter((cell) => !kept.has(cell) && !changed.has(cell.split('"')[1]));
    const keepsTail = was.split("</sheetData>")[1] === is.split("</sheetData>")[1];
    return changed.size > 0 && respelled.length === 0 && keepsTail ? [] : [`${path} ${respelled[0] ?? ""}`];
  });
}

async function roundTrip(path) {
  const original = readFileSync(path);
  const before = await readWorkbook(original, path);
  const workbook = await openLocalWorkbook(original, path);
  const { edits, expected } = planEdits(before);
  await workbook.apply(edits);
  const [saved, after] = [await workbook.save(), await workbook.read()];
  const reopened = await readWorkbook(saved, path);
  const inherited = packageFaults(original);
  const misread = after.sheets.flatMap((sheet, index) =>
    differingCells(sheet, reopened.sheets[index])
      // The newer errors, such as #SPILL!, are saved as no result.
      .filter(
        ({ row, column, cell }) =>
          !(isError(cell.value) && cellAt(reopened.sheets[index], row, column)?.value === null),
      )
      .map((cell) => formatCell({ sheet: sheet.name, ...cell })),
  );
  return {
    path,
    saved,
    expected,
    problems: {
      "read back as edited and recalculated": [...missingEdits(reopened, expected), ...misread],
      "kept all else byte for byte": needlessChanges(original, saved, before, after),
      "broke no rule of the file format": packageFaults(saved).filter((fault) => !inherited.includes(fault)),
    },
  };
}

export async function run(dataFolder) {
  const paths = ["models", "labelled"].flatMap((set) =>
    readdirSync(join(dataFolder, set))
      .filter((name) => /\.xls[xm]$/.test(name))
      .map((name) => join(dataFolder, set, name)),
  );
  const trips = [];
  for (const path of paths) trips.push(await roundTrip(path));
  for (const [index, bytes] of resaveInLibreOffice(trips.map(({ saved }) => saved)).entries()) {
    const { path, expected, problems } = trips[index];
    problems["opened in LibreOffice with the edits in place"] = bytes
      ? missingEdits(await readWorkbook(bytes, path), expected)
      : ["it did not open"];
  }
  for (const check of Object.keys(trips[0].problems)) {
    const failed = trips.filter(({ problems }) => problems[check].length > 0);
    printFigure(`Workbooks that ${check}`, trips.length - failed.length, { atLeast: trips.length });
    for (const { path, problems } of failed) console.log(`  ${path}: ${problems[check].slice(0, 3).join(", ")}`);
  }
}
