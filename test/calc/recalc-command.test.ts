import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { recalc } from "../../src/cli/recalc.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { unzip } from "../files/xlsx/files.ts";
import { snapshotOf, valueIn } from "../support/workbooks.ts";

async function recalculated(cells) {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-recalc-"));
  const printed = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => {
    printed.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const [file, out] = [join(folder, "in.xlsx"), join(folder, "out.xlsx")];
  const model = snapshotOf({ S: cells });
  const bytes = await writeWorkbook(undefined, model, model);
  writeFileSync(file, bytes);
  expect(await recalc(file, { out })).toBe(0);
  expect(readFileSync(file).equals(bytes)).toBe(true);
  return {
    result: await readWorkbook(readFileSync(out), "out.xlsx"),
    settings: unzip(readFileSync(out))["xl/workbook.xml"],
    text: printed.mock.calls.join(""),
  };
}

test("recalc replaces stale results, keeps those it cannot calculate, and says which", async () => {
  const { result, text } = await recalculated({
    A1: [2, { formula: "=A1*2", value: 99 }, { formula: "=MACRO(A1)", value: 7 }, "=B1+C1"],
  });
  expect(["S!B1", "S!C1", "S!D1"].map((address) => valueIn(result, address))).toEqual([4, 7, 11]);
  expect(text).toContain("Differs from the saved result: 1 cell, in S!B1");
  expect(text).toMatch(/saved result kept \(uses MACRO.*: 1 cell, in S!C1/);
  expect(text).toContain("Calculated from a result that was kept: 1 cell, in S!D1");
});

test("new errors count among the differences, which are traced to their start and left for Excel to settle", async () => {
  const { text, settings } = await recalculated({
    A1: [0, { formula: "=1/A1", value: 5 }, { formula: "=B1+1", value: 6 }],
  });
  expect(text).toContain("Differs from the saved result: 2 cells, in S!B1:C1");
  expect(text).toContain("The differences start in 1 cell, in S!B1. S!B1 was saved as 5 and gives #DIV/0!.");
  expect(settings).toContain("fullCalcOnLoad");
});

test("a workbook that is reproduced is said to be", async () => {
  const { text } = await recalculated({ A1: [2, { formula: "=A1*2", value: 4 }] });
  expect(text).toContain("Differs from the saved result: 0 cells");
});
