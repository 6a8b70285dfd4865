import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { cellsIn, valueAt } from "../../src/workbook/cells.ts";
import { closeValue } from "../../src/workbook/snapshot.ts";
import { buildCalls } from "../support/builds.ts";
import { resaveInLibreOffice } from "../support/libreoffice.ts";
import { PROPERTY } from "../support/reference-models.ts";
import { call, write } from "../support/script.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";
import { withSource } from "./with-source.ts";

const ONE_WAY = { output: "Returns!B12", down_input: "Inputs!B7", down_values: [0.0575, 0.0625, 0.0675] };
const TWO_WAY = { ...ONE_WAY, across_input: "Inputs!B4", across_values: [0.02, 0.03, 0.04] };
const CASES = {
  inputs: ["Inputs!B6", "Inputs!B12"],
  scenarios: [
    [0.03, 0.07],
    [0.01, 0.055],
  ],
};

/** The file is saved after each. */
const STAGES = [
  [
    ...buildCalls(PROPERTY.sheets, PROPERTY.formats),
    call("write_range", { range: "Inputs!A16", sensitivity: TWO_WAY, live: true }),
    call("write_range", { range: "Inputs!A22", sensitivity: ONE_WAY, live: true }),
    call("write_range", { range: "Sheet1!A1", cases: CASES, live: true }),
    call("write_range", { range: "Returns!A16", sensitivity: TWO_WAY }),
    call("write_range", { range: "Returns!A22", cases: CASES }),
  ],
  [write("Sheet1!B2", [[3]]), write("Inputs!B3", [[1_250_000]])],
  [
    call("edit_structure", { action: "insert_rows", range: "Inputs!5:6" }),
    call("edit_structure", { action: "insert_columns", range: "Inputs!A:A" }),
    call("edit_structure", { action: "rename_sheet", range: "Inputs", name: "Deal inputs" }),
  ],
];

/** Every kind of table on the property model, against LibreOffice calculating the saved file afresh. */
export const run = () => withSource("/test/support/harness.ts", measure);

async function measure({ startHarness }) {
  const app = await startHarness({}, { snapshot: snapshotOf({ Sheet1: {} }) });
  const saved = [];
  for (const stage of STAGES) {
    for (const { name, arguments: input } of stage) {
      const { status, text } = await app.tool(name, input);
      if (status !== "done") throw new Error(text);
    }
    saved.push({ ours: await app.workbook.read(), bytes: await app.workbook.save() });
  }
  await app.close();
  const resaved = resaveInLibreOffice(
    saved.map(({ bytes }) => bytes),
    { recalculate: true },
  );
  let [agreeing, results] = [0, 0];
  for (const [index, { ours }] of saved.entries()) {
    const theirs = await readWorkbook(resaved[index], "resaved.xlsx");
    for (const sheet of ours.sheets) {
      for (const { row, column, cell } of cellsIn(sheet)) {
        if (cell.formula === undefined && !cell.spilled) continue;
        results++;
        if (closeValue(cell.value, valueAt(theirs, { sheet: sheet.name, row, column }), 1e-6)) agreeing++;
      }
    }
  }
  printFigure("Results compared", results);
  printFigure("Results that LibreOffice calculates as we do", agreeing, { atLeast: results });
}
