import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readWorkbook } from "../../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../../src/files/xlsx/write.ts";
import { applyAll } from "../../../src/workbook/apply.ts";
import { packageFaults } from "./package-faults.ts";

export const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
export const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
export const SHEET = "xl/worksheets/sheet1.xml";

export const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

export const unzip = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, part]) => [path, strFromU8(part)]));

export const changedParts = (before, after) =>
  Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .sort();

export const links = (targets) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
    .map(
      ([kind, target], index) =>
        `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${kind}" Target="${target}"/>`,
    )
    .join("")}</Relationships>`;

/**
 * The parts of a workbook with one sheet, "Data", spelled by hand so that the reader is not tested against the writer.
 * `before` and `after` surround the rows, `settings` follows the list of sheets, and `related` gives the content of
 * the workbook's other parts by their kind.
 */
export function partsOf({ rows = "", before = "", after = "", settings = "", related = {}, files = {} }) {
  const roots = { sharedStrings: "sst", styles: "styleSheet", sheetMetadata: "metadata" };
  const wrap = (root, content) => `<${root} xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}">${content}</${root}>`;
  const kinds = Object.keys(related);
  const parts = {
    "xl/workbook.xml": wrap("workbook", `<sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets>${settings}`),
    [SHEET]: wrap("worksheet", `${before}<sheetData>${rows}</sheetData>${after}`),
    ...Object.fromEntries(kinds.map((kind) => [`xl/${kind}.xml`, wrap(roots[kind] ?? kind, related[kind])])),
    "_rels/.rels": links([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": links([
      ["worksheet", "worksheets/sheet1.xml"],
      ...kinds.map((kind) => [kind, `${kind}.xml`]),
    ]),
    ...files,
  };
  const overrides = Object.keys(parts)
    .filter((path) => !path.endsWith(".rels"))
    .map((path) => `<Override PartName="/${path}" ContentType="application/test"/>`);
  const defaults = `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`;
  const types = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${defaults}${overrides.join("")}</Types>`;
  return { "[Content_Types].xml": types, ...parts };
}

export const fileOf = (description) => zip(partsOf(description));

export const read = (description) => readWorkbook(fileOf(description), "Test.xlsx");

/** Refuses a file that Excel would have to repair, and reads it. */
export async function checked(bytes) {
  const faults = packageFaults(bytes);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return { bytes, parts: unzip(bytes), snapshot: await readWorkbook(bytes, "Test.xlsx") };
}

export const saved = async (original, before, now) => checked(await writeWorkbook(original, before, now));

export const savedAsNew = (snapshot) => saved(undefined, snapshot, snapshot);

export async function edited(original, edits) {
  const before = await readWorkbook(original, "Test.xlsx");
  return saved(original, before, applyAll(before, edits));
}
