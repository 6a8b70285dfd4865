import { Calculator } from "../../src/calc/calculator.ts";
import { examine } from "../../src/checks/examine.ts";
import { formatRect, parseArea } from "../../src/formula/address.ts";
import { cellsIn, usedRect } from "../../src/workbook/cells.ts";
import { findSheet } from "../../src/workbook/snapshot.ts";
import { calculated, ITERATING } from "./calculated.ts";
import { filled } from "./inherited-model.ts";
import { setCells } from "./workbooks.ts";

function editOf(sheet, address, entry) {
  const area = { sheet, ...parseArea(address, sheet) };
  const fill = () =>
    Array.from({ length: area.bottom - area.top + 1 }, () => Array(area.right - area.left + 1).fill(entry));
  const isFormula = typeof entry === "string" && entry.startsWith("=");
  const given = isFormula ? filled(address, entry)[address] : !Array.isArray(entry) ? fill() : entry;
  const rows = Array.isArray(given[0]) ? given : [given];
  const width = Math.max(...rows.map((row) => row.length));
  const edit = setCells(
    `'${sheet}'!${address}`,
    rows.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? null)),
  );
  const cells = edit.cells.map((row) =>
    row.map((cell) => (cell.value === null ? null : cell.value === "" ? { value: null } : cell)),
  );
  return { ...edit, cells };
}

/** The edits that write a build (see builds.ts), with no tool in between. */
export const editsOf = (sheets) =>
  Object.entries(sheets).flatMap(([sheet, entries]) =>
    Object.entries(entries).map(([address, entry]) => editOf(sheet, address, entry)),
  );

const emptyBook = (sheets, rest) => calculated(Object.fromEntries(Object.keys(sheets).map((name) => [name, {}])), rest);

export const built = (sheets, rest) => new Calculator(emptyBook(sheets, rest)).apply(editsOf(sheets));

/** Examines edits to a workbook, with each sheet that they touch as one section. */
export function examinedEdits(before, edits, inverse = []) {
  const after = new Calculator(before).apply(edits);
  const written = edits.flatMap((edit) => (edit.kind === "set_cells" ? edit.area : []));
  const sheets = new Set(edits.flatMap((edit) => edit.area?.sheet ?? []));
  const sections = [...sheets].map((sheet) => ({ sheet, ...usedRect(findSheet(after, sheet)) }));
  const examination = examine({ before, after, inverse, written, sections });
  const fresh = examination.findings.filter(({ inherited }) => !inherited);
  return { ...examination, after, fresh, objections: fresh.filter(({ severity }) => severity !== "note") };
}

/** Examines a build in an empty workbook. The later entries replace the earlier. */
export const examinedBuild = (sheets, later = {}, rest = {}) =>
  examinedEdits(emptyBook(sheets, rest), [...editsOf(sheets), ...editsOf(later)]);

/** Examines one of the benchmark's models, built on whatever its workbook held before. */
export function examinedModel({ existing = {}, sheets, iterate }, later = {}) {
  const blank = Object.fromEntries(Object.keys(sheets).map((name) => [name, {}]));
  const before = built({ ...blank, ...existing }, iterate ? ITERATING : {});
  return examinedEdits(before, [...editsOf(sheets), ...editsOf(later)]);
}

/** The entries that type a range's results over it, rounded if `decimals` is given. */
export function pastedOver(snapshot, { paste, decimals }) {
  const area = parseArea(paste);
  const rows = [];
  for (const { row, cell } of cellsIn(findSheet(snapshot, area.sheet), area)) {
    rows[row - area.top] ??= [];
    rows[row - area.top].push(decimals === undefined ? cell.value : Number(cell.value.toFixed(decimals)));
  }
  return { [area.sheet]: { [formatRect(area)]: rows } };
}
