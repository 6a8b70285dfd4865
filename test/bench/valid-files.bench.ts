import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chunk } from "es-toolkit";
import { digest } from "../../src/base/hash.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell } from "../../src/formula/address.ts";
import { cellAt, cellsIn, findCell } from "../../src/workbook/cells.ts";
import { findSheet, isError, sameValue } from "../../src/workbook/snapshot.ts";
import { unzip } from "../files/xlsx/files.ts";
import { packageFaults } from "../files/xlsx/package-faults.ts";
import { resaveInLibreOffice } from "../support/libreoffice.ts";
import { hasSchema, schemaErrors } from "../support/schemas.ts";
import { printFigure } from "./figure.ts";
import { withSource } from "./with-source.ts";

/** Workbooks that share one start of the validator and of LibreOffice. */
const BATCH = 12;
const STAGES = ["built", "edited", "undone"];

const worksheet = (content) =>
  `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">${content}</worksheet>`;

/** A validator that finds nothing proves nothing. */
async function proveValidator(folder) {
  const parts = ["<sheetData/>", "<sheetData/><cols/>", '<sheetData><row r="x"/></sheetData>', "<sheetData>"];
  const counts = (await schemaErrors(folder, parts.map(worksheet))).map(({ length }) => Math.min(length, 1));
  if (counts.join() !== "0,1,1,1") throw new Error(`The schemas in ${folder} do not tell good parts from bad.`);
}

/** Parts may be renumbered, so a fault is known by the kind of its part. */
const unnumbered = (text) => text.replace(/^\S+/, (path) => path.replace(/\d+/g, ""));

function partsToCheck({ original, saved }) {
  const old = unzip(original);
  const seen = new Set(Object.values(old));
  const written = STAGES.flatMap((stage) =>
    Object.entries(unzip(saved[stage].bytes)).flatMap(([path, xml]) => {
      if (seen.has(xml) || !hasSchema(xml)) return [];
      seen.add(xml);
      return { stage, path, xml };
    }),
  );
  const kinds = new Set(written.map(({ path }) => unnumbered(path)));
  const originals = Object.entries(old).filter(([path, xml]) => kinds.has(unnumbered(path)) && hasSchema(xml));
  return [...originals.map(([path, xml]) => ({ path, xml })), ...written];
}

function agree(ours, theirs) {
  if (isError(ours) || isError(theirs)) return isError(ours) && isError(theirs);
  if (typeof ours === "string") return ours.replaceAll("\r", "") === (theirs ?? "").toString().replaceAll("\r", "");
  return theirs !== null && Math.abs(ours - theirs) <= 1e-9 * Math.max(1, Math.abs(ours));
}

/**
 * Every typed cell, and the tools' results that the random edits, which make cycles, have left as they were. The
 * `structure` benchmark compares a model's own results.
 */
function disagreements({ built, edited: { snapshot } }, theirs, added, tally) {
  const isKept = (sheet, row, column, { formula, value }) => {
    const was = added.includes(sheet) && findCell(built.snapshot, { sheet, row, column });
    return was && was.formula === formula && sameValue(was.value, value);
  };
  return snapshot.sheets.flatMap((sheet) => {
    const other = findSheet(theirs, sheet.name);
    if (!other) return `no sheet ${sheet.name}`;
    const pivots = sheet.objects.some(({ kind }) => kind === "pivot");
    return [...cellsIn(sheet)].flatMap(({ row, column, cell }) => {
      const isResult = cell.formula !== undefined || cell.spilled;
      // LibreOffice lays a pivot table out anew.
      if (cell.value === null || pivots || (isResult && !isKept(sheet.name, row, column, cell))) return [];
      tally[isResult ? "Results compared" : "Typed cells compared"]++;
      const value = cellAt(other, row, column)?.value ?? null;
      return agree(cell.value, value)
        ? []
        : `${formatCell({ sheet: sheet.name, row, column })} ${JSON.stringify([cell.value, value])}`;
    });
  });
}

async function checkBatch(trials, schemas, tally, added) {
  const parts = trials.map(partsToCheck);
  const errors = await schemaErrors(
    schemas,
    parts.flat().map(({ xml }) => xml),
  );
  const shown = trials.map(({ saved }) => saved.edited.bytes);
  const resaved = resaveInLibreOffice(shown, { recalculate: true });
  for (const [index, { original, saved, problems }] of trials.entries()) {
    const own = parts[index].map((part) => ({
      ...part,
      errors: errors.shift().map((error) => `${part.path}: ${error}`),
    }));
    const inherited = new Set(
      [...own.flatMap((part) => (part.stage ? [] : part.errors)), ...packageFaults(original)].map(unnumbered),
    );
    const fresh = (stage, faults) =>
      faults.filter((fault) => !inherited.has(unnumbered(fault))).map((fault) => `${stage}: ${fault}`);
    tally["Parts written or patched, and validated"] += own.filter(({ stage }) => stage).length;
    tally["Of those, with an error that the original had"] += own.filter(
      (part) => part.stage && part.errors.length > 0,
    ).length;
    problems["with no new error against the schemas"] = own.flatMap((part) => fresh(part.stage, part.errors));
    problems["that break no other rule of the format"] = STAGES.flatMap((stage) =>
      fresh(stage, packageFaults(saved[stage].bytes)),
    );
    problems["that LibreOffice opens with our values"] = resaved[index]
      ? disagreements(saved, await readWorkbook(resaved[index], "Copy"), added, tally)
      : ["it did not open"];
  }
}

export async function run(dataFolder) {
  const schemas = process.env.SCHEMAS ?? join(dataFolder, "..", "schemas");
  await proveValidator(schemas);
  const names = readdirSync(dataFolder, { recursive: true })
    .filter((name) => /\.xls[xm]$/.test(name) && new RegExp(process.env.MODEL ?? "").test(name))
    .sort();
  const tally = Object.fromEntries(
    [
      "Changes made",
      "Parts written or patched, and validated",
      "Of those, with an error that the original had",
      "Typed cells compared",
      "Results compared",
    ].map((name) => [name, 0]),
  );
  const passed = {};
  await withSource("/test/support/every-edit.ts", async ({ afterEveryEdit, ADDED }) => {
    for (const batch of chunk(names, BATCH)) {
      const trials = [];
      for (const name of batch) {
        const original = readFileSync(join(dataFolder, name));
        const seed = Number.parseInt(digest([name, process.env.SEED ?? ""]).slice(-4), 36);
        const saved = await afterEveryEdit(original, name, seed).catch((error) =>
          console.log(`  ${name}: ${error.stack}`),
        );
        if (!saved) continue;
        tally["Changes made"] += saved.made;
        const problems = {
          "that took every tool's work": saved.refused,
          "that undid it all after reopening": saved.failure ? [saved.failure] : [],
        };
        trials.push({ name, original, saved, problems });
      }
      await checkBatch(trials, schemas, tally, [ADDED, "Added bridge workings"]);
      for (const { name, problems } of trials) {
        for (const [check, found] of Object.entries(problems)) {
          passed[check] = (passed[check] ?? 0) + Number(found.length === 0);
          if (found.length > 0) console.log(`  ${name}: ${[...new Set(found)].slice(0, 4).join("\n    ")}`);
        }
      }
    }
  });
  for (const [name, count] of Object.entries(tally)) printFigure(name, count);
  for (const [check, count] of Object.entries(passed))
    printFigure(`Workbooks ${check}`, count, { atLeast: names.length });
}
