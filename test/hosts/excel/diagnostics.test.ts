import { expect, test } from "vitest";
import { runDiagnostics } from "../../../src/hosts/excel/diagnostics/run.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { area, snapshotOf } from "../../support/workbooks.ts";
import { stateOf } from "../state.ts";

async function diagnose(options = {}, prepare = (_excel) => {}) {
  const { excel } = await startExcel(snapshotOf({ Secret: { A1: "Salaries" }, "Crossfoot check": { A1: 1 } }), options);
  await excel.select("Secret!C3");
  const before = stateOf(excel.snapshot);
  prepare(excel);
  const report = await runDiagnostics();
  expect([stateOf(excel.snapshot), excel.book.xmlParts, excel.selection]).toEqual([before, [], [area("Secret!C3")]]);
  expect(report.text).not.toMatch(/Secret|Salaries|Test\.xlsx/);
  return { ...report, others: report.checks.filter(({ outcome }) => outcome !== "passed") };
}

test("the simulated Excel is what the probes assume, and the workbook is left as it was", async () => {
  const { others, checks, text } = await diagnose();
  expect(others).toEqual([]);
  expect(checks.length).toBeGreaterThan(25);
  expect(text).toMatch(/Platform: PC .*\nRequirement sets: ExcelApi 1\.14, ExcelApiDesktop none/);
});

test("an Excel that behaves otherwise is reported", async () => {
  const { text, others } = await diagnose({ hidesFillPattern: true, image: "undecodable", losesStackedFormats: true });
  expect(others.map(({ outcome }) => outcome)).toEqual(["failed", "observed", "observed", "observed"]);
  expect(text).toContain('observed: Excel draws a range itself (assumed "excel", found "crossfoot")');
});

test("a check that fails does not stop the others, or keep the scratch sheet", async () => {
  const { others } = await diagnose({}, (excel) => excel.failAt({ action: "Formulas" }));
  expect(others).toEqual([
    { name: "values keep their types", outcome: "failed", detail: "Excel answered GeneralException" },
  ]);
});

test("each reported quirk has a probe that tells it, and suspect calls are timed", async () => {
  const told = [
    [{ losesStackedFormats: true }, /two conditional formats/],
    [{ savesModernFormulasAsArrays: false }, /is stored as an array/],
    [{ fillsTableColumns: false }, /fills its column/],
    [{ speaksGerman: true }, /given in English/, /parted by commas/],
    [{ guardsBrokenNames: false }, /cannot be hidden/],
    [{ respellsNumberFormats: false }, /respelt/],
    [{ rejectsNullCriteria: false }, /criteria are rejected/],
    [{ unlinksEmptiedCells: true }, /leaves its link/],
  ];
  const { text, others } = await diagnose(Object.assign({}, ...told.map(([quirk]) => quirk)));
  expect(others.filter(({ outcome }) => outcome === "observed").map(({ name }) => name)).toEqual(
    told.flatMap(([, ...names]) => names.map((name) => expect.stringMatching(name))),
  );
  expect(text).toMatch(/timed: searching 1,000,000 cells for validation \(\d+ ms\)/);
});
