import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { recalc } from "../../src/cli/recalc.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { snapshotOf, valueIn } from "../support/workbooks.ts";

test("recalc replaces stale results, keeps those it cannot calculate, and says which", async () => {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-recalc-"));
  const printed = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => {
    printed.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const [file, out] = [join(folder, "in.xlsx"), join(folder, "out.xlsx")];
  const model = snapshotOf({
    S: { A1: [2, { formula: "=A1*2", value: 99 }, { formula: "=MACRO(A1)", value: 7 }, "=B1+C1"] },
  });
  const bytes = await writeWorkbook(undefined, model, model);
  writeFileSync(file, bytes);

  expect(await recalc(file, { out })).toBe(0);
  const result = await readWorkbook(readFileSync(out), "out.xlsx");
  expect(["S!B1", "S!C1", "S!D1"].map((address) => valueIn(result, address))).toEqual([4, 7, 11]);
  expect(readFileSync(file).equals(bytes)).toBe(true);
  const text = printed.mock.calls.join("");
  expect(text).toContain("Differs from the saved result: 1 cell, in S!B1");
  expect(text).toMatch(/saved result kept \(uses MACRO.*: 1 cell, in S!C1/);
});
