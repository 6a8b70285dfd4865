import { expect, test } from "vitest";
import { isTooWide } from "../../src/analysis/text-width.ts";
import { audit } from "../../src/checks/audit.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { sampleWorkbook } from "../support/sample.ts";
import { setCells, valueIn } from "../support/workbooks.ts";

async function calculated(...edits) {
  const workbook = await localWorkbook(sampleWorkbook());
  await workbook.apply(edits);
  return workbook.read();
}

test("the sample calculates to what LibreOffice makes of it", async () => {
  const sample = await calculated();
  expect(valueIn(sample, "Income!H22")).toBeCloseTo(2794.619069, 5);
  expect(valueIn(sample, "Balance sheet!H10")).toBeCloseTo(13214.32847, 5);
  expect(valueIn(sample, "Valuation!C21")).toBeCloseTo(20486.390516, 5);
  expect(valueIn(sample, "Checks!C12")).toBe("OK");
});

test("it still balances through a loss and an early payoff", async () => {
  const sample = await calculated(setCells("Assumptions!E12", [[0.9]]), setCells("Assumptions!C27", [[1500]]));
  expect(valueIn(sample, "Income!E22")).toBeLessThan(0);
  expect(valueIn(sample, "Debt!H8")).toBe(0);
  expect(["Checks!E6", "Checks!H6", "Checks!E7"].map((cell) => valueIn(sample, cell))).toEqual(["OK", "OK", "ERROR"]);
});

test("a number typed over a formula fails its checks", async () => {
  expect(valueIn(await calculated(setCells("Balance sheet!F9", [[5000]])), "Checks!C12")).toBe("ERROR");
});

test("the audit warns of nothing, and every figure fits its column", async () => {
  const sample = await calculated();
  expect(audit(sample).findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  const tooWide = sample.sheets.flatMap((sheet) =>
    [...cellsIn(sheet)].filter(({ row, column }) => isTooWide(sample, sheet, row, column)),
  );
  expect(tooWide).toEqual([]);
});
