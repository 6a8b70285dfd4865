import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "../../src/checks/audit.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { flaggedCells } from "../support/audits.ts";
import { printFigure } from "./figure.ts";

/** More than half of all the labelled cells are in this one file. */
const LARGEST = "inter2.xlsx";

const trimmed = (cell) => cell.replace(/^\s*(.*?)\s*!(\w+)$/s, "$1!$2");

function scoreFile(snapshot, { sheets, missing_formula, formula_error }) {
  const labelled = new Set([...missing_formula, ...formula_error].map(trimmed));
  const isScored = (cell) => sheets.some((sheet) => sheet.trim() === cell.slice(0, cell.lastIndexOf("!")));
  const flagged = [...flaggedCells(audit(snapshot)).keys()].map(trimmed).filter(isScored);
  return {
    flagged: flagged.length,
    labelled: labelled.size,
    right: flagged.filter((cell) => labelled.has(cell)).length,
  };
}

function pooled(scores) {
  const total = (key) => scores.reduce((sum, score) => sum + score[key], 0);
  const [right, flagged, labelled] = ["right", "flagged", "labelled"].map(total);
  return { precision: right / flagged, recall: right / labelled, f1: (2 * right) / (flagged + labelled) };
}

export async function run(dataFolder) {
  const folder = join(dataFolder, "labelled");
  const scores = [];
  for (const [file, labels] of Object.entries(JSON.parse(readFileSync(join(folder, "labels.json"), "utf8")))) {
    const score = scoreFile(await readWorkbook(readFileSync(join(folder, file)), file), labels);
    console.log(`${file.padEnd(44)} ${score.right} right of ${score.flagged} flagged; ${score.labelled} labelled`);
    scores.push({ file, ...score });
  }
  const [all, others] = [pooled(scores), pooled(scores.filter(({ file }) => file !== LARGEST))];
  printFigure("Precision", all.precision, { atLeast: 0.75 });
  printFigure("Recall", all.recall);
  printFigure("F1", all.f1, { atLeast: 0.8 });
  printFigure(`Precision without ${LARGEST}`, others.precision, { atLeast: 0.75 });
  printFigure(`Recall without ${LARGEST}`, others.recall);
  printFigure(`F1 without ${LARGEST}`, others.f1);
}
