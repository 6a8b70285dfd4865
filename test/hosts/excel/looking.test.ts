import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyAll } from "../../../src/workbook/apply.ts";
import { readTargets } from "../../../src/workbook/commit.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { furnishedWorkbook } from "../../support/arbitrary-edits.ts";
import { until } from "../../support/harness.ts";
import { seed } from "../../support/seed.ts";
import { harness } from "../../support/test-harness.ts";
import { area, setCells, snapshotOf } from "../../support/workbooks.ts";
import { change, stateOf, WINDOW } from "../state.ts";
import { inExcel } from "./in-excel.ts";

test.each([false, true])("opening, inspecting and scanning send no write (read-only file: %s)", async (readOnly) => {
  const given = furnishedWorkbook();
  const { assistant, tool, excel } = await inExcel(given, { readOnly });
  const range = `'${given.sheets[0].name}'!A1:F9`;
  const outcomes = [
    await tool("inspect_workbook", { scope: "workbook" }),
    await tool("inspect_workbook", { scope: "range", range, formats: true }),
    await tool("screenshot", { range }),
  ];
  assistant.findings.start();
  const scan = await until(assistant.findings.scan, (now) => now.state !== "scanning" && now);
  expect([...outcomes.map(({ status }) => status), scan.state]).toEqual(Array(4).fill("done"));
  expect(excel.writes).toBe(0);
  expect(outcomes[1].text).toMatch(/bold.*C2/);
  expect(outcomes[1].text).not.toMatch(/would not give/);
});

test("a write to a read-only file says why it failed", async () => {
  const { tool } = await inExcel(snapshotOf({ S: { A1: 1 } }), { readOnly: true });
  expect((await tool("write_range", { range: "S!A1", cells: [[2]] })).text).toMatch(/The file is read-only/);
});

test("formats that are read quietly are those that Excel holds", async () => {
  const rects = fc
    .tuple(fc.nat(12), fc.nat(8), fc.nat(6), fc.nat(5))
    .map(([top, left, rows, columns]) => ({ sheet: "S", top, left, bottom: top + rows, right: left + columns }));
  const changes = fc.constantFrom(
    { bold: true },
    { fontColor: "#0000FF", fontSize: 9 },
    { fill: "#FFFF00" },
    { fill: "#FFFFFF" },
    { numberFormat: "0%", horizontal: "center" },
    { indent: 1, unlocked: true },
    { borderBottom: { line: "double" } },
    { borderLeft: { line: "thin", color: "#FF0000" } },
  );
  const edits = fc.oneof(
    { weight: 4, arbitrary: fc.record({ kind: fc.constant("format"), area: rects, change: changes }) },
    rects.map(({ left, right }) => ({ kind: "set_column_width", sheet: "S", left, right, width: 90 })),
    fc.tuple(rects, fc.constantFrom({ hidden: true }, { height: 30 })).map(([{ top, bottom }, change]) => ({
      kind: "set_lines",
      sheet: "S",
      axis: "rows",
      first: top,
      last: bottom,
      change,
    })),
  );
  const property = fc.asyncProperty(fc.array(edits, { maxLength: 8 }), async (drawn) => {
    const { workbook, excel } = await startExcel(applyAll(snapshotOf({ S: { B2: ["a", 1, "=C2"] } }), drawn));
    const read = await workbook.read({ formats: [{ ...WINDOW, sheet: "S" }] });
    expect([stateOf(read), excel.writes]).toEqual([stateOf(excel.snapshot), 0]);
  });
  await fc.assert(property, { seed: seed(5), numRuns: 15, endOnFailure: true });
});

test("the most varied sheet is left unread when the questions run out, and is not tried again", async () => {
  const varied = Array.from({ length: 300 }, (_, row) =>
    Array.from({ length: 100 }, (_, column) => ({ value: 1, style: { fontSize: 8 + ((row + column) % 2) } })),
  );
  const plain = { A1: [{ value: 1, style: { bold: true } }, 2] };
  const { workbook, excel } = await startExcel(snapshotOf({ Varied: { A1: varied }, Plain: plain }));
  const snapshot = await workbook.read({ everySheet: true });
  expect(snapshot.sheets.map(({ formatsRead }) => formatsRead.length)).toEqual([0, 1]);
  excel.roundTrips = 0;
  expect([await workbook.read({ everySheet: true }), excel.roundTrips]).toEqual([snapshot, 1]);
});

test("merges are read when looking only where Excel keeps its undo history", async () => {
  const merged = applyAll(snapshotOf({ S: { A1: 1 } }), [{ kind: "set_merge", area: area("S!A1:B1"), merged: true }]);
  const found = [];
  for (const excelApi of ["1.14", "1.20"]) {
    const { tool } = await inExcel(merged, { excelApi });
    found.push((await tool("inspect_workbook", { scope: "range", range: "S!A1:B2" })).text);
  }
  expect(found).toEqual([
    expect.stringMatching(/Merged cells were not read/),
    expect.stringMatching(/Merged A1:B1\nA1/),
  ]);
});

describe("the date system", () => {
  const date = { value: 43_830, style: { numberFormat: "d mmm yyyy" } };

  test.each([false, true])("shows in a date (1904: %s)", async (date1904) => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: date } }, { date1904 }));
    expect([(await workbook.read()).date1904, excel.writes]).toEqual([date1904, 0]);
  });

  test("is otherwise asked for once, before the first change, which is sent back if it was made for the other", async () => {
    const { workbook, excel } = await startExcel(snapshotOf({ S: { A1: 1 } }, { date1904: true }));
    await workbook.read();
    const edit = setCells("S!A1", [[43_830]]);
    await expect(readTargets(workbook, [edit])).rejects.toThrow("counts its dates from 1904");
    excel.refuse("Workbook.functions");
    await change(workbook, edit);
    expect([(await workbook.read()).date1904, excel.failuresMade]).toEqual([true, 0]);
  });
});

test("opening with a stored journal finds its changes, and sends no write", async () => {
  const { tool, excel, workbook, storage, assistant } = await inExcel(furnishedWorkbook(), { url: "C:\\Plan.xlsx" });
  await tool("write_range", { range: "Model!H9", cells: [[1]] });
  await tool("format_range", { range: "Model!B2:C3", fill_color: "#FFFF00" });
  await assistant.close();
  excel.writes = 0;
  const reopened = await harness({}, { workbook, storage });
  const states = reopened.assistant.changes.journal.get().map(({ state }) => state);
  expect([states, excel.writes]).toEqual([["applied", "applied"], 0]);
});
