import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { formatCell } from "../../src/formula/address.ts";
import { positionsIn } from "../../src/formula/rect.ts";
import { shiftPosition } from "../../src/formula/shift.ts";
import { openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { cellAt, cellsIn, isFilled, spanRect, usedRect } from "../../src/workbook/cells.ts";
import { shiftOf } from "../../src/workbook/edits/insert-delete.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";
import { isError } from "../../src/workbook/snapshot.ts";
import { invertAll, Transaction } from "../../src/workbook/transaction.ts";
import { requirePossible } from "../../src/workbook/validate.ts";
import { changedParts, unzip } from "../files/xlsx/files.ts";
import { modelled } from "../files/xlsx/modelled.ts";
import { packageFaults } from "../files/xlsx/package-faults.ts";
import { resaveInLibreOffice } from "../support/libreoffice.ts";
import { setCells } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

/** Wider than rounding, since iteration stops at a workbook's own tolerance. */
const TOLERANCE = 1e-6;

const rows = (kind, sheet, first, count) => ({ kind, sheet: sheet.name, axis: "rows", first, last: first + count - 1 });

function isAllowed(workbook, transaction) {
  try {
    requirePossible(transaction);
  } catch (error) {
    if (error instanceof WorkbookError) return false;
    throw error;
  }
  return !workbook.refusal(transaction);
}

/** The first edit that the host takes, among those for the rows from a fraction of the way down the sheet. */
function firstAllowed(workbook, snapshot, sheet, fraction, editAt) {
  const { top = 0, bottom = 0 } = usedRect(sheet) ?? {};
  for (let row = Math.floor(top + (bottom - top) * fraction); row <= bottom; row++) {
    const edit = editAt(row);
    if (edit && isAllowed(workbook, new Transaction(snapshot, [edit]))) return [edit];
  }
  return [];
}

/** On every sheet, one row deleted from its lower half, and then two inserted in its upper half. */
function planEdits(workbook, snapshot, isToDelete) {
  return snapshot.sheets.flatMap((sheet) => {
    const deletion = (row) =>
      isToDelete([...(sheet.rows.get(row)?.values() ?? [])]) && rows("delete_lines", sheet, row, 1);
    const deleted = firstAllowed(workbook, snapshot, sheet, 0.6, deletion);
    const insertion = (row) => row < (deleted[0]?.first ?? Infinity) && rows("insert_lines", sheet, row, 2);
    return [...deleted, ...firstAllowed(workbook, snapshot, sheet, 0.3, insertion)];
  });
}

/** A deleted blank row leaves the model calculating. A filled one tests #REF!, and ranges that shrink. */
const PLANS = {
  "a blank row": (cells) => !cells.some(isFilled),
  "a filled row": (cells) => cells.some(isFilled),
};

/** Any two errors agree, since LibreOffice reads #REF! in a formula as an unknown name. */
function agree(ours, theirs) {
  if (isError(ours) || isError(theirs)) return isError(ours) && isError(theirs);
  if (typeof ours !== "number" || typeof theirs !== "number") return String(ours || "") === String(theirs || "");
  return Math.abs(ours - theirs) <= TOLERANCE * Math.max(1, Math.abs(ours));
}

const resultsOf = (snapshot) =>
  snapshot.sheets.flatMap((sheet, index) =>
    [...cellsIn(sheet)]
      .filter(({ cell }) => cell.formula || cell.spilled)
      .map((placed) => ({ ...placed, sheet: sheet.name, index })),
  );

const isMatched = ({ index, row, column, cell }, other) =>
  agree(cell.value, cellAt(other.sheets[index], row, column)?.value ?? null);

/** Where the results go that LibreOffice does not reproduce even before the edits. A spill goes with its formula. */
function unreproduced({ before, after, edits }, theirs) {
  const follow = (place, edit) => (place?.sheet === edit.sheet ? shiftPosition(place, shiftOf(edit)) : place);
  const places = resultsOf(before).filter((result) => !isMatched(result, theirs));
  const moved = new Set(places.flatMap((place) => edits.reduce(follow, place) ?? []).map(formatCell));
  for (const anchor of resultsOf(after).filter((result) => result.cell.span && moved.has(formatCell(result)))) {
    for (const position of positionsIn(spanRect(anchor))) moved.add(formatCell({ ...anchor, ...position }));
  }
  return moved;
}

function withoutResults(snapshot) {
  const plain = modelled(snapshot);
  const cells = plain.sheets.flatMap((sheet) => Object.values(sheet.rows).flatMap(Object.values));
  for (const cell of cells) if (cell.formula || cell.spilled) delete cell.value;
  return plain;
}

/** No two programs draw the same random numbers, so their saved values are typed in first. So is today's date. */
async function steadied(path) {
  const workbook = await openLocalWorkbook(readFileSync(path), path);
  const volatile = resultsOf(await workbook.read()).filter(({ cell }) => /\b(RAND\w*|TODAY|NOW)\(/.test(cell.formula));
  await workbook.apply(volatile.map((result) => setCells(formatCell(result), [[result.cell.value]])));
  return { path, original: volatile.length > 0 ? await workbook.save() : readFileSync(path) };
}

async function trial({ path, original }, isToDelete) {
  const workbook = await openLocalWorkbook(original, path);
  const before = await workbook.read();
  const edits = planEdits(workbook, before, isToDelete);
  await workbook.apply(edits);
  const [saved, after] = [await workbook.save(), await workbook.read()];
  await workbook.apply(invertAll(before, edits));
  const [undone, inherited] = [await workbook.save(), packageFaults(original)];
  const readsAs = async (bytes, snapshot) =>
    isDeepStrictEqual(withoutResults(await readWorkbook(bytes, path)), withoutResults(snapshot));
  const beyondCells = changedParts(unzip(original), unzip(undone)).filter(
    (part) => !/worksheets\/\w+\.xml|workbook\.xml$/.test(part),
  );
  const problems = {
    "that read back as edited": (await readsAs(saved, after)) ? [] : ["it differs"],
    "that broke no rule of the file format": packageFaults(saved).filter((fault) => !inherited.includes(fault)),
    "that undo restored, formulas and formats": (await readsAs(undone, before)) ? beyondCells : ["it differs"],
  };
  return { path, before, after, edits, saved, problems };
}

async function recalculated(files) {
  const saved = resaveInLibreOffice(files, { recalculate: true });
  return Promise.all(saved.map((bytes) => readWorkbook(bytes ?? new Uint8Array(), "LibreOffice's copy")));
}

function report(trials, theirs, baselines) {
  const counts = {
    compared: 0,
    "not reproduced by LibreOffice before the edits": 0,
    "marked as not calculated by us": 0,
  };
  const [compared, unreliable, marked] = Object.keys(counts);
  for (const [index, { path, after, problems }] of trials.entries()) {
    const excused = unreproduced(trials[index], baselines[index]);
    if (excused.size > 0)
      console.log(
        `  ${basename(path)}: ${excused.size} of ${resultsOf(after).length} results left out, first ${[...excused][0]}`,
      );
    problems["that LibreOffice calculates as we do"] = resultsOf(after).flatMap((result) => {
      const group = excused.has(formatCell(result)) ? unreliable : result.cell.uncalculated ? marked : compared;
      counts[group]++;
      return group === compared && !isMatched(result, theirs[index]) ? formatCell(result) : [];
    });
  }
  printFigure("Inserts and deletes", trials.flatMap(({ edits }) => edits).length);
  for (const [group, count] of Object.entries(counts)) printFigure(`Results ${group}`, count);
  for (const check of Object.keys(trials[0].problems)) {
    const failed = trials.filter(({ problems }) => problems[check].length > 0);
    printFigure(`Workbooks ${check}`, trials.length - failed.length, { atLeast: trials.length });
    for (const { path, problems } of failed)
      console.log(`  ${path}: ${problems[check].length}, first ${problems[check].slice(0, 3).join(", ")}`);
  }
}

export async function run(dataFolder) {
  const folder = join(dataFolder, "models");
  const paths = readdirSync(folder)
    .filter((name) => /\.xls[xm]$/.test(name))
    .map((name) => join(folder, name));
  const files = await Promise.all(paths.map(steadied));
  const baselines = await recalculated(files.map(({ original }) => original));
  for (const [name, isToDelete] of Object.entries(PLANS)) {
    console.log(`Two rows inserted and ${name} deleted on every sheet`);
    const trials = [];
    for (const file of files) trials.push(await trial(file, isToDelete));
    report(trials, await recalculated(trials.map(({ saved }) => saved)), baselines);
  }
}
